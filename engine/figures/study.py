"""Plots of the study of 24 workflows."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.figures.colours import colourise
from engine.figures.map_layers import MapLayer
from engine.figures.maps import add_scale_bar, draw_map
from engine.figures.palette import BLUE, GREY, SERIES, VERMILION
from engine.grid import Bounds
from engine.modelling.metrics import Confusion
from engine.modelling.study.design import VALIDATIONS, Workflow
from engine.modelling.study.scoring import Scores
from engine.project import Style
from engine.text import msg, shortened, tr

Results = Mapping[Workflow, Scores]

SHORT_SAMPLINGS = {
    "toe": msg("Toe"),
    "scarp": msg("Scarp"),
    "centre": msg("Centre"),
    "random-1": msg("Random 1"),
    "random-3": msg("Random 3"),
    "random-5": msg("Random 5"),
    "random-10": msg("Random 10"),
    "grid": msg("Grid"),
}
SHORT_VALIDATIONS = dict(
    zip(VALIDATIONS, (msg("Random tuning"), msg("Spatial tuning"), msg("Spatial selection")), strict=True)
)
SIDES = {msg("Left"): BLUE, msg("Right"): VERMILION}


def draw_scores(figure: Figure, results: Results, best: Workflow) -> None:
    panels = dict(zip(VALIDATIONS, figure.subplots(1, 3, sharex=True, sharey=True), strict=True))
    marks = {}
    for workflow, scores in results.items():
        axes, row = panels[workflow.validation], list(SHORT_SAMPLINGS).index(workflow.sampling)
        axes.plot(scores.interval, [row, row], color=BLUE, alpha=0.35, linewidth=4, solid_capstyle="butt")
        (marks[tr("Regions kept aside, 95% interval")],) = axes.plot(
            scores.spatial.auroc, row, "o", color=BLUE, ms=5
        )
        (marks[tr("As published")],) = axes.plot(
            scores.published.auroc, row, "D", color=VERMILION, mfc="none", ms=5
        )
    for validation, axes in panels.items():
        marks[tr("Best")] = axes.axvline(
            results[best].spatial.auroc, color=GREY, linewidth=0.8, linestyle="--"
        )
        axes.set(
            title=str(VALIDATIONS[validation]), xlabel=tr("AUROC"), ylim=(len(SHORT_SAMPLINGS) - 0.5, -0.5)
        )
        axes.set_yticks(range(len(SHORT_SAMPLINGS)), [str(name) for name in SHORT_SAMPLINGS.values()])
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
    figure.legend(marks.values(), marks.keys(), loc="outside lower center", ncols=3)


def draw_all_roc(figure: Figure, results: Results) -> None:
    panels = figure.subplots(1, 2, sharey=True)
    colours, lines = dict(zip(SHORT_SAMPLINGS, (*SERIES[:-1], rcParams["text.color"]), strict=True)), {}
    for workflow, scores in results.items():
        for axes, score in zip(panels, (scores.published, scores.spatial), strict=True):
            (line,) = axes.plot(*score.roc, color=colours[workflow.sampling], linewidth=0.8)
            lines[str(SHORT_SAMPLINGS[workflow.sampling])] = line
    for axes, title in zip(panels, (tr("As published"), tr("On regions kept aside")), strict=True):
        axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=0.8)
        axes.set(title=title, xlim=(0, 1), ylim=(0, 1.01), xlabel=tr("Stable ground classed as landslide"))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.set_box_aspect(1)
        axes.grid()
    panels[0].set_ylabel(tr("Landslides found"))
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(lines.values(), lines.keys(), loc="outside right center")


def draw_all_importance(figure: Figure, results: Results, labels: Sequence[str]) -> None:
    values = np.full((len(labels), len(results)), np.nan)
    for column, scores in enumerate(results.values()):
        used = list(scores.choice.columns)
        values[used, column] = np.take(scores.importance, used)
    order = _weightiest(figure, np.nansum(values, axis=1))
    axes = figure.subplots()
    cells = axes.imshow(
        values[order], cmap="viridis", vmin=0, vmax=100, aspect="auto", interpolation="nearest"
    )
    axes.set_yticks(range(len(order)), [shortened(labels[index]) for index in order])
    axes.set_xticks(
        range(1, len(results), 3),
        [str(name) for name in SHORT_SAMPLINGS.values()],
        rotation=30,
        ha="right",
        rotation_mode="anchor",
    )
    axes.tick_params(length=0)
    for edge in np.arange(2.5, len(results) - 1, 3):
        axes.axvline(edge, color=rcParams["axes.facecolor"], linewidth=3)
    figure.colorbar(cells, label=tr("Gini importance"))


def draw_map_sheet(
    figure: Figure, results: Results, read: Callable[[Workflow, int], np.ndarray], shape: float, style: Style
) -> None:
    """`read` gives a workflow's classes, so many cells across. `shape` is the maps' width over their height."""
    width, height = figure.get_size_inches()
    rows, columns = max(
        [(3, 8), (4, 6), (6, 4), (8, 3), (12, 2)],
        key=lambda grid: min((width - 0.8) / grid[1] / shape, height / grid[0] - 0.25),
    )
    panels = figure.subplots(rows, columns)
    figure.get_layout_engine().set(h_pad=0.01, w_pad=0.01, hspace=0, wspace=0)  # type: ignore[union-attr, call-arg]
    # A sampling's three maps stay together, in a row or in a column.
    places = (panels if columns % 3 == 0 else panels.T).flat
    for axes, (workflow, scores) in zip(places, results.items(), strict=False):
        classes = read(workflow, int(250 * max(width / columns, height / rows)))
        axes.imshow(colourise(classes, style))
        sampling, validation = (
            str(SHORT_SAMPLINGS[workflow.sampling]),
            str(SHORT_VALIDATIONS[workflow.validation]),
        )
        title = tr(
            "{sampling}: {auroc:.2f}\n{validation}",
            sampling=sampling,
            auroc=scores.spatial.auroc,
            validation=validation,
        )
        if rows == len(VALIDATIONS):
            # A low figure has no room for that over each map, so rows and columns are named once.
            title = sampling.replace(" ", "\n") if axes in panels[0] else ""
            if axes in panels[:, 0]:
                axes.text(
                    -0.1,
                    0.5,
                    validation.replace(" ", "\n"),
                    fontsize=7,
                    ha="right",
                    va="center",
                    transform=axes.transAxes,
                )
        axes.set_title(title, fontsize=6.5, pad=1.5, linespacing=1)
    for axes in panels.flat:
        axes.set_axis_off()
    _add_key(figure, panels, style)


def draw_map_pair(
    figure: Figure, maps: Sequence[Sequence[MapLayer]], bounds: Bounds, dem: Path, style: Style
) -> None:
    panels = figure.subplots(1, 2)
    for axes, layers in zip(panels, maps, strict=True):
        draw_map(axes, layers, bounds, dem, weight=0.5)
    add_scale_bar(panels[0])
    _add_key(figure, panels, style)


def draw_importance_pair(figure: Figure, pair: Sequence[Scores], labels: Sequence[str]) -> None:
    values = np.array([scores.importance for scores in pair])
    order, axes = _weightiest(figure, values.sum(axis=0)), figure.subplots()
    for (side, colour), shift, row in zip(SIDES.items(), (-0.2, 0.2), values, strict=True):
        axes.barh(np.arange(len(order)) + shift, row[order], 0.4, color=colour, label=str(side))
    axes.set_yticks(range(len(order)), [shortened(labels[index]) for index in order])
    axes.set(xlabel=tr("Gini importance"), ylim=(len(order) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.legend(loc="lower right")


def draw_confusion_pair(figure: Figure, pair: Sequence[Scores]) -> None:
    for axes, scores in zip(figure.subplots(1, 2), pair, strict=True):
        counts = Confusion(*scores.spatial.confusion).matrix
        shares = counts / counts.sum(axis=1, keepdims=True)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            ink = "white" if share > 0.55 else "black"
            axes.text(
                column,
                row,
                tr("{points:,.0f} ({share:.0%})", points=counts[row, column], share=share),
                ha="center",
                va="center",
                color=ink,
            )
        axes.set_title(tr("On regions kept aside"))
        axes.set_xticks((0, 1), (tr("Classed as landslide"), tr("Classed as stable")))
        axes.set_yticks((0, 1), (tr("Landslide"), tr("Stable")))
        axes.tick_params(length=0)


def _weightiest(figure: Figure, weights: np.ndarray) -> np.ndarray:
    """As many factors as the figure has room for."""
    return np.argsort(-weights, kind="stable")[: max(4, int((figure.get_figheight() - 0.5) / 0.15))]


def _add_key(figure: Figure, panels: np.ndarray, style: Style) -> None:
    colours = ScalarMappable(cmap=ListedColormap([category.colour for category in style.classes]))
    figure.colorbar(
        colours, ax=panels, label=tr("Share of votes"), shrink=0.8, aspect=30, pad=0.015, fraction=0.04
    )
