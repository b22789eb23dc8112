"""A study's tables and plots."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from engine.figures import study as figures
from engine.figures.content import Plot, Table
from engine.figures.map_layers import MapLayer
from engine.figures.models import draw_roc
from engine.grid import Bounds
from engine.io.raster import Raster
from engine.maps.scores import AGREEMENTS
from engine.modelling.credibility import kappa_band
from engine.modelling.options import SAMPLINGS
from engine.modelling.study.design import VALIDATIONS, Workflow
from engine.project import Item, Project, Style
from engine.steps.compare.maps import CLASSES
from engine.steps.compare.saved import SavedStudy, WorkflowResult, map_file
from engine.steps.compare.style import OPACITY, map_style
from engine.text import msg, tr

PAIR_VIEWS = {
    "maps": msg("Maps"),
    "roc": msg("ROC curves"),
    "importance": msg("Importance"),
    "confusion": msg("Confusion"),
}
AUROC_COLUMN = 2
"""In the overview, whose first `BRIEF_COLUMNS` are the ranking."""
BRIEF_COLUMNS = 5
OUTLINES = Style(kind="shapes", colour="#22262b", fill=0)


def content(project: Project, item: Item) -> list[Table | Plot]:
    study = SavedStudy.of(project, item)
    return [*_plots(study, project.grid.width / project.grid.height), *_tables(study)]


def overview(study: SavedStudy) -> pd.DataFrame:
    """A row for each finished workflow, in the study's order."""

    def standing(result: WorkflowResult) -> str:
        if result is study.best:
            return tr("best")
        return tr("within the uncertainty") if study.ties_with_best(result) else tr("worse")

    def cells(result: WorkflowResult) -> list[tuple[str, object]]:
        scores, chosen = result.scores, result.chosen(result.labels)
        return [
            (tr("AUROC"), round(result.auroc, 3)),
            (tr("Compared with the best"), standing(result)),
            (tr("AUROC as published"), round(scores.published.auroc, 3)),
            (tr("AUROC, lower limit"), round(scores.interval[0], 3)),
            (tr("AUROC, upper limit"), round(scores.interval[1], 3)),
            (tr("Accuracy"), round(scores.spatial.accuracy, 2)),
            (tr("Accuracy as published"), round(scores.published.accuracy, 2)),
            (tr("Kappa"), round(scores.spatial.kappa, 2)),
            (tr("Agreement"), str(AGREEMENTS[kappa_band(scores.spatial.kappa)])),
            (tr("Kappa as published"), round(scores.published.kappa, 2)),
            (tr("Agreement as published"), str(AGREEMENTS[kappa_band(scores.published.kappa)])),
            (tr("Cells near 0.5 (%)"), round(100 * result.near_half, 1)),
            (tr("Landslide area at 0.8 or more (%)"), round(100 * result.landslides_high, 1)),
            (tr("Points"), result.points),
            (tr("mtry"), scores.choice.mtry),
            (tr("Trees"), scores.choice.trees),
            (tr("Factors"), tr("all") if len(chosen) == len(result.factors) else "; ".join(chosen)),
        ]

    return _frame(study, cells)


def pair_plot(
    project: Project,
    study: SavedStudy,
    pair: Sequence[WorkflowResult],
    view: str,
    bounds: Bounds,
    inventories: Sequence[Item],
) -> Plot:
    """Two workflows side by side, in one of the `PAIR_VIEWS`."""
    scores = [result.scores for result in pair]

    def maps(figure: Figure) -> None:
        style, outlines = map_style(), [MapLayer(project.path(item), OUTLINES) for item in inventories]
        layers = [[MapLayer(study.map_path(result), style, opacity=OPACITY), *outlines] for result in pair]
        figures.draw_map_pair(figure, layers, bounds, project.path(project["dem"]), style)

    left, right = scores
    rated = {
        tr("Left, kept aside: {auroc:.2f}", auroc=left.spatial.auroc): left.spatial,
        tr("Right, kept aside: {auroc:.2f}", auroc=right.spatial.auroc): right.spatial,
        tr("Left, as published: {auroc:.2f}", auroc=left.published.auroc): left.published,
        tr("Right, as published: {auroc:.2f}", auroc=right.published.auroc): right.published,
    }
    curves = {label: (np.array(score.roc[0]), np.array(score.roc[1])) for label, score in rated.items()}
    drawings: dict[str, Callable[[Figure], None]] = {
        "maps": maps,
        "roc": lambda figure: draw_roc(figure, curves),
        "importance": lambda figure: figures.draw_importance_pair(figure, scores, pair[0].labels),
        "confusion": lambda figure: figures.draw_confusion_pair(figure, scores),
    }
    return Plot("pair", str(PAIR_VIEWS[view]), drawings[view], size=(7.0, 2.8))


def _frame(
    study: SavedStudy, cells: Callable[[WorkflowResult], Iterable[tuple[str, object]]]
) -> pd.DataFrame:
    """A row for each workflow: its sampling and validation, then its `cells`, each with its heading."""
    rows = [
        [
            (tr("Sampling"), str(SAMPLINGS[result.workflow.sampling])),
            (tr("Validation"), str(VALIDATIONS[result.workflow.validation])),
            *cells(result),
        ]
        for result in study.results
    ]
    return pd.DataFrame(
        [[value for _, value in row] for row in rows], columns=[heading for heading, _ in rows[0]]
    )


def _plots(study: SavedStudy, shape: float) -> Iterator[Plot]:
    results = {result.workflow: result.scores for result in study.results}

    def read(workflow: Workflow, side: int) -> np.ndarray:
        with Raster(study.folder / map_file(workflow)) as raster:
            return raster.preview(side=side)

    yield Plot(
        "scores",
        tr("Scores of the 24 workflows"),
        lambda figure: figures.draw_scores(figure, results, study.best.workflow),
        tr(
            "Trust the dots. Where a diamond is far to the right of its dot, the published method gives too "
            "high a score."
        ),
        (6.4, 3.2),
    )
    yield Plot(
        "maps",
        tr("The 24 maps"),
        lambda figure: figures.draw_map_sheet(figure, results, read, shape, map_style()),
        tr("By sampling and validation. The AUROC on regions kept aside is shown where it fits."),
        (6.4, 5.0),
    )
    yield Plot(
        "roc",
        tr("ROC curves"),
        lambda figure: figures.draw_all_roc(figure, results),
        tr("A curve for each workflow, coloured by its sampling."),
        (6.4, 3.0),
        in_report=False,
    )
    yield Plot(
        "importance",
        tr("Importance of the factors"),
        lambda figure: figures.draw_all_importance(figure, results, study.best.labels),
        tr(
            "For each sampling: random tuning, spatial tuning, selection. A blank is a factor that was not selected."
        ),
        in_report=False,
    )


def _tables(study: SavedStudy) -> Iterator[Table]:
    frame = overview(study)
    order = np.argsort([-result.auroc for result in study.results], kind="stable")
    ranking = frame.iloc[order, :BRIEF_COLUMNS]
    yield Table(
        "ranking",
        tr("The workflows, best first"),
        ranking.set_axis([*ranking.columns[:-1], tr("As published")], axis="columns"),
        tr(
            "The first AUROC uses the same regions kept aside for all workflows. The published AUROC uses "
            "each workflow's own points."
        ),
    )
    yield Table(
        "workflows",
        tr("All scores"),
        frame,
        tr("On regions kept aside, unless marked as published."),
        in_report=False,
    )
    yield Table(
        "confusion",
        tr("Confusion matrices"),
        _frame(study, _confusion),
        tr(
            "The threshold is half of the votes. On regions kept aside, each landslide counts once, and "
            "stable ground has the same total weight."
        ),
        in_report=False,
    )
    yield Table(
        "gini",
        tr("Gini importance"),
        _frame(study, _importance),
        tr(
            "From 0 for a forest's least important factor to 100 for its most important. "
            "A blank is a factor that was not selected."
        ),
        in_report=False,
    )
    yield Table(
        "classes",
        tr("Area in each class"),
        _frame(study, _class_shares),
        tr("As shares of the mapped area."),
        in_report=False,
    )


def _confusion(result: WorkflowResult) -> Iterable[tuple[str, object]]:
    headings = (
        tr("Kept aside: found"),
        tr("Kept aside: missed"),
        tr("Kept aside: false alarms"),
        tr("Kept aside: correctly stable"),
        tr("Published: found"),
        tr("Published: missed"),
        tr("Published: false alarms"),
        tr("Published: correctly stable"),
    )
    counts = *result.scores.spatial.confusion, *result.scores.published.confusion
    return zip(headings, map(round, counts), strict=True)


def _importance(result: WorkflowResult) -> Iterator[tuple[str, object]]:
    for column, label in enumerate(result.labels):
        yield label, result.scores.importance[column] if column in result.scores.choice.columns else np.nan


def _class_shares(result: WorkflowResult) -> Iterator[tuple[str, object]]:
    for index, share in enumerate(result.area_shares):
        yield (
            tr("{low:.1f} to {high:.1f} (%)", low=index / CLASSES, high=(index + 1) / CLASSES),
            round(100 * share, 1),
        )
