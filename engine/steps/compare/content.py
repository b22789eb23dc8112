"""A study's tables and plots."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from engine.figures import study as figures
from engine.figures.content import Plot, Table
from engine.figures.map_layers import MapLayer
from engine.figures.models import draw_roc
from engine.grid import Bounds
from engine.io.raster import Raster
from engine.modelling.credibility import kappa_band
from engine.modelling.options import SAMPLINGS
from engine.modelling.study.design import VALIDATIONS, Workflow
from engine.project import Item, Project, Style
from engine.steps.compare.saved import Outcome, Study, map_file
from engine.steps.compare.style import OPACITY, map_style

PAIR_VIEWS = ("Maps", "ROC curves", "Importance", "Confusion")
CONFUSION_HEADINGS = ("found", "missed", "false alarms", "rightly stable")
IN_BRIEF = ["Sampling", "Validation", "AUROC", "Against the best", "AUROC as published"]
OUTLINES = Style(kind="shapes", colour="#22262b", fill=0)


def content(project: Project, item: Item) -> list[Table | Plot]:
    study = Study.of(project, item)
    return [*_plots(study, project.grid.width / project.grid.height), *_tables(study)]


def overview(study: Study) -> pd.DataFrame:
    """A row for each finished workflow, in the study's order."""
    best = study.best

    def standing(outcome: Outcome) -> str:
        return "best" if outcome is best else "within the noise" if study.ties_with_best(outcome) else "worse"

    return pd.DataFrame(
        {
            **_names(outcome),
            "AUROC": round(outcome.auroc, 3),
            "Against the best": standing(outcome),
            "AUROC as published": round(scores.published.auroc, 3),
            "AUROC from": round(scores.interval[0], 3),
            "AUROC to": round(scores.interval[1], 3),
            "Accuracy": round(scores.spatial.accuracy, 2),
            "Accuracy as published": round(scores.published.accuracy, 2),
            "Kappa": round(scores.spatial.kappa, 2),
            "Agreement": kappa_band(scores.spatial.kappa),
            "Kappa as published": round(scores.published.kappa, 2),
            "Agreement as published": kappa_band(scores.published.kappa),
            "Cells near 0.5 (%)": round(100 * outcome.near_half, 1),
            "Landslide area at 0.8 or more (%)": round(100 * outcome.landslides_high, 1),
            "Points": outcome.points,
            "mtry": scores.choice.mtry,
            "Trees": scores.choice.trees,
            "Factors": "all" if len(chosen) == len(outcome.labels) else "; ".join(chosen),
        }
        for outcome in study.outcomes
        for scores, chosen in [(outcome.scores, outcome.chosen(outcome.labels))]
    )


def pair_plot(
    project: Project, study: Study, pair: Sequence[Outcome], view: str, bounds: Bounds, inventory: Item | None
) -> Plot:
    """Two workflows side by side, in one of the `PAIR_VIEWS`."""
    scores = [outcome.scores for outcome in pair]

    def maps(figure: Figure) -> None:
        style, outlines = map_style(), [MapLayer(project.path(inventory), OUTLINES)] if inventory else []
        layers = [[MapLayer(study.map_path(outcome), style, opacity=OPACITY), *outlines] for outcome in pair]
        figures.draw_map_pair(figure, layers, bounds, project.path(project["dem"]), style)

    curves = {
        f"{side}, {protocol}: {score.auroc:.2f}": (np.array(score.roc[0]), np.array(score.roc[1]))
        for protocol, found in (
            ("unseen ground", [s.spatial for s in scores]),
            ("as published", [s.published for s in scores]),
        )
        for side, score in zip(figures.SIDES, found, strict=True)
    }
    drawings = (
        maps,
        lambda figure: draw_roc(figure, curves),
        lambda figure: figures.draw_importance_pair(figure, scores, pair[0].labels),
        lambda figure: figures.draw_confusion_pair(figure, scores),
    )
    return Plot("pair", view, drawings[PAIR_VIEWS.index(view)], size=(7.0, 2.8))


def _names(outcome: Outcome) -> dict[str, str]:
    workflow = outcome.workflow
    return {"Sampling": str(SAMPLINGS[workflow.sampling]), "Validation": VALIDATIONS[workflow.validation]}


def _plots(study: Study, shape: float) -> Iterator[Plot]:
    results = {outcome.workflow: outcome.scores for outcome in study.outcomes}

    def read(workflow: Workflow, side: int) -> np.ndarray:
        with Raster(study.folder / map_file(workflow)) as raster:
            return raster.preview(side=side)

    yield Plot(
        "scores",
        "Scores of the 24 workflows",
        lambda figure: figures.draw_scores(figure, results, study.best.workflow),
        "Trust the dots. A diamond far to the right of its dot is the published protocol's flattery.",
        (6.4, 3.2),
    )
    yield Plot(
        "maps",
        "The 24 maps",
        lambda figure: figures.draw_map_sheet(figure, results, read, shape, map_style()),
        "By sampling and validation, with the AUROC on unseen ground where there is room.",
        (6.4, 5.0),
    )
    yield Plot(
        "roc",
        "ROC curves",
        lambda figure: figures.draw_all_roc(figure, results),
        "A curve for each workflow, coloured by its sampling.",
        (6.4, 3.0),
        in_report=False,
    )
    yield Plot(
        "importance",
        "Importance of the factors",
        lambda figure: figures.draw_all_importance(figure, results, study.best.labels),
        "For each sampling: random tuning, spatial tuning, selection. A blank is a factor that was not selected.",
        in_report=False,
    )


def _tables(study: Study) -> Iterator[Table]:
    frame = overview(study)
    yield Table(
        "ranking",
        "The workflows, best first",
        frame.iloc[np.argsort([-outcome.auroc for outcome in study.outcomes], kind="stable")][
            IN_BRIEF
        ].rename(columns={"AUROC as published": "As published"}),
        "The first AUROC is from the same unseen ground for all; the published one from each one's own points.",
    )
    yield Table(
        "workflows", "All measures", frame, "On unseen ground, unless marked as published.", in_report=False
    )
    confusion = [
        _names(outcome)
        | {
            f"{protocol}: {heading}": round(count)
            for protocol, score in (
                ("Unseen", outcome.scores.spatial),
                ("Published", outcome.scores.published),
            )
            for heading, count in zip(CONFUSION_HEADINGS, score.confusion, strict=True)
        }
        for outcome in study.outcomes
    ]
    caption = "At half of the votes. Unseen ground counts each landslide once, and as much stable ground."
    yield Table("confusion", "Confusion matrices", pd.DataFrame(confusion), caption, in_report=False)
    names = pd.DataFrame(map(_names, study.outcomes))
    importance = pd.DataFrame(
        [outcome.scores.importance for outcome in study.outcomes], columns=study.best.labels
    )
    yield Table("gini", "Gini importance", pd.concat([names, importance], axis=1), in_report=False)
    shares = pd.DataFrame(
        [outcome.area_shares for outcome in study.outcomes],
        columns=[f"{category.label} (%)" for category in map_style().classes],
    )
    classes = pd.concat([names, (100 * shares).round(1)], axis=1)
    yield Table("classes", "Area in each class", classes, in_report=False)
