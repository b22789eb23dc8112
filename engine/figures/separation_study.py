"""The scores of the published study of source and runout, as tables and plots."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from engine.figures.content import Plot, Table
from engine.figures.palette import BLUE, GREY, RUNOUT, SOURCE
from engine.inventory import ID
from engine.project.earlier_english import as_phrase
from engine.separation.methods import DEFAULT, FALSE, LEARNED, MISSED, REWEIGHTING, THRESHOLD
from engine.separation.scores import at_equal_costs, by_band, largest_tests
from engine.text import msg, number, sentences, tr
from engine.text.phrases.separation import area_band

MEASURES = {
    "oa": msg("OA"),
    "auc": msg("AUC"),
    "ua_source": msg("UA source"),
    "pa_source": msg("PA source"),
    "ua_runout": msg("UA runout"),
    "pa_runout": msg("PA runout"),
}
COUNTS = {
    "tp": msg("Source, correct"),
    "fn": msg("Source missed"),
    "fp": msg("Runout as source"),
    "tn": msg("Runout, correct"),
}
HEADINGS = {
    "method": msg("Method"),
    "trained_on": msg("Trained on No."),
    "tested_on": msg("Tested on"),
    "sweep": msg("By"),
    "error": msg("Costly error"),
    "cost": msg("Cost"),
}
SWEEPS = {THRESHOLD: msg("threshold"), REWEIGHTING: msg("reweighting")}
SWEEP_TITLES = {THRESHOLD: msg("By threshold"), REWEIGHTING: msg("By reweighting")}
ERRORS = {MISSED: msg("missed source"), FALSE: msg("false source")}
COST_LABELS = {MISSED: msg("Cost of a\nmissed source"), FALSE: msg("Cost of a\nfalse source")}
KEY = msg(
    "OA (overall accuracy) is the share of cells classed correctly. UA (user's accuracy) is the share of "
    "the cells given a class that really have it. PA (producer's accuracy) is the share of a class that was "
    "found. AUC is 0.5 for guessing and 1 for a perfect ranking."
)
Names = Mapping[str, str]


def names_of_tests(tests: pd.DataFrame) -> dict[str, str]:
    names = {test: tr("No. {number}", number=n) for n, test in enumerate(largest_tests(tests), 1)}
    for band in tests[tests[ID].isna()].itertuples():
        # Releases up to 1.1.0 kept a band's English name in place of its edges.
        names[band.test] = str(
            area_band(band.low_m2, band.high_m2) if "low_m2" in tests else as_phrase(band.test)
        )
    return names


def tables(scores: pd.DataFrame, tests: pd.DataFrame, names: Names) -> list[Table]:
    words: dict[str, Mapping[str, object]] = {
        "method": names,
        "tested_on": names_of_tests(tests),
        "sweep": SWEEPS,
        "error": ERRORS,
    }

    def shown(frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.assign(**{key: frame[key].map(words[key]).map(str) for key in words if key in frame})
        headings = HEADINGS | MEASURES | COUNTS
        return frame.round(3).rename(columns=lambda key: str(headings[key])).reset_index(drop=True)

    plain, model = at_equal_costs(scores), ["method", "trained_on"]
    among_largest = plain["tested_on"].isin(largest_tests(tests))
    means = by_band(plain, tests).groupby(["tested_on", "method"], sort=False)[list(MEASURES)].mean()
    means = means.loc[means.index.unique("tested_on")].reset_index()
    details = [*model, "tested_on", *MEASURES, *COUNTS]
    listed = pd.DataFrame(
        {
            tr("Test"): tests["test"].map(words["tested_on"]),
            tr("Landslide"): [f"{id_:.0f}" if pd.notna(id_) else "" for id_ in tests[ID]],
            tr("Landslides"): tests["landslides"],
            tr("Source (m²)"): tests["source_m2"].round().astype(int),
            tr("Runout (m²)"): (tests["area_m2"] - tests["source_m2"]).round().astype(int),
            tr("Cells"): tests["cells"],
            tr("Cell size (m)"): tests["cell_m"].round(2),
        }
    )
    counts = tr("The last four columns are the confusion matrix, in cells.")
    swept = scores[scores["sweep"] != ""][["trained_on", "sweep", "error", "cost", *details[2:]]]
    optional = [
        ("largest", tr("Results for each landslide"), shown(plain[among_largest][details]), counts),
        ("bands", tr("Every model by area band"), shown(plain[~among_largest][details]), counts),
        ("costs", tr("The random forest at each cost"), shown(swept), counts),
        ("tests", tr("What was tested"), listed, tr("Small landslides are sampled between the DEM's cells.")),
    ]
    return [
        Table(
            "methods",
            tr("Methods compared"),
            shown(means),
            sentences(tr("Means over the training landslides."), KEY),
        ),
        *(Table(*table, in_report=False) for table in optional if len(table[2])),
    ]


def plots(scores: pd.DataFrame, tests: pd.DataFrame, names: Names) -> list[Plot]:
    swept = scores[scores["sweep"] != ""]
    return [
        _comparison(by_band(at_equal_costs(scores), tests), names),
        _matrix(at_equal_costs(scores), largest_tests(tests), names),
        *(_sweep(rows, trained_on) for trained_on, rows in swept.groupby("trained_on")),
    ]


def _comparison(scores: pd.DataFrame, names: Names) -> Plot:
    def draw(figure: Figure) -> None:
        models = scores.groupby(["method", "trained_on"], sort=False)[list(MEASURES)].mean().reset_index()
        methods = list(models["method"].unique())
        places = models["method"].map(methods.index)
        colours = np.where(models["method"].isin([DEFAULT, LEARNED]), BLUE, GREY)
        titles = {"oa": tr("Overall accuracy"), "auc": tr("AUC"), "pa_source": tr("Source found (PA)")}
        for axes, (measure, title) in zip(figure.subplots(1, 3, sharey=True), titles.items(), strict=True):
            axes.scatter(models[measure], places, 26, colours, alpha=0.75, linewidths=0, clip_on=False)
            axes.set(xlim=(0, 1), xlabel=title, ylim=(len(methods) - 0.5, -0.5), xticks=[0, 0.5, 1])
            axes.set_yticks(range(len(methods)), [names[method] for method in methods])
            axes.grid(True)

    caption = tr(
        "A dot for each training landslide, scored on landslides kept aside. Further right is better."
    )
    return Plot("comparison", tr("Accuracy of each method"), draw, caption, (6.4, 3.0))


def _matrix(scores: pd.DataFrame, largest: list[str], names: Names) -> Plot:
    def draw(figure: Figure) -> None:
        methods, numbers = (scores["method"].iloc[0], LEARNED), range(1, len(largest) + 1)
        panels = [(method, measure) for measure in ("oa", "auc") for method in methods]
        for axes, (method, measure) in zip(figure.subplots(1, 4, sharey=True), panels, strict=True):
            table = scores[scores["method"] == method].pivot(
                index="trained_on", columns="tested_on", values=measure
            )
            values = table[largest].to_numpy()
            axes.imshow(values, cmap="cividis", vmin=0.3, vmax=1, aspect="auto")
            for row, column in np.argwhere(~np.isnan(values)):
                ink = "black" if values[row, column] > 0.7 else "white"
                axes.text(
                    column, row, f"{100 * values[row, column]:.0f}", ha="center", va="center", color=ink
                )
            axes.set(
                title=tr("{method}\n{measure} (%)", method=names[method], measure=MEASURES[measure]),
                xlabel=tr("Tested on No."),
            )
            axes.set_xticks(range(len(largest)), map(str, numbers))
            axes.set_yticks(range(len(largest)), map(str, numbers))
        figure.axes[0].set_ylabel(tr("Trained on No."))

    caption = tr(
        "Each row is trained on one of the largest landslides and tested on the others. Yellow is better."
    )
    return Plot(
        "matrix", tr("Tests between the largest landslides"), draw, caption, (6.8, 2.5), in_report=False
    )


def _sweep(scores: pd.DataFrame, trained_on: int) -> Plot:
    def draw(figure: Figure) -> None:
        lines = {"oa": (GREY, "-"), "pa_source": (SOURCE, "-"), "ua_source": (SOURCE, ":")}
        lines |= {"pa_runout": (RUNOUT, "-"), "ua_runout": (RUNOUT, ":")}
        panels = scores.groupby(["sweep", "error"], sort=False)
        for axes, ((sweep, error), rows) in zip(figure.subplots(1, 4, sharey=True), panels, strict=True):
            means = rows.groupby("cost")[list(lines)].mean()
            for measure, (colour, dashes) in lines.items():
                axes.plot(
                    means[measure], dashes, color=colour, marker=".", ms=3, label=str(MEASURES[measure])
                )
            axes.set(
                xscale="log",
                ylim=(-0.02, 1.02),
                title=str(SWEEP_TITLES[sweep]),
                xlabel=str(COST_LABELS[error]),
            )
            axes.xaxis.set(
                major_formatter=FuncFormatter(lambda cost, _: number(cost, ",.10g")),
                minor_formatter=NullFormatter(),
            )
            axes.locator_params("x", numticks=3)
            axes.grid(True)
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)

    caption = tr(
        "Means over the tests. With 100 trees, every cost above 99 gives the same threshold. Reweighting "
        "trains a new forest for each cost."
    )
    return Plot(
        f"costs-{trained_on}",
        tr("Accuracy against cost, forest No. {number}", number=trained_on),
        draw,
        caption,
        (6.8, 2.9),
        in_report=False,
    )
