"""The compare-maps step: any two maps, by their zones, their ranks and their scores on the same ground."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.compare_maps import wording
from engine.steps.compare_maps.settings import CompareMapsSettings, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[CompareMapsSettings]) -> None:
    from engine.steps.compare_maps.run import compare_maps  # loads numba and geopandas

    compare_maps(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.compare_maps.content import content  # loads matplotlib

    return content(project, item)


STEP = Step(
    "compare-maps",
    msg("Compare two maps"),
    msg("Shows where two maps disagree, and scores both on the same landslides and the same area."),
    "comparison",
    CompareMapsSettings,
    inputs,
    _run,
    _present,
    wording.method,
    describe=wording.describe,
)
