"""The exposure step: buildings, roads and other assets by zone and by district."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.exposure import wording
from engine.steps.exposure.settings import ExposureSettings, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[ExposureSettings]) -> None:
    from engine.steps.exposure.run import count_exposure  # loads geopandas

    count_exposure(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.exposure.content import content  # loads matplotlib

    return content(project, item)


STEP = Step(
    "exposure",
    msg("What is at risk"),
    msg(
        "Counts the buildings, roads and other assets in each zone, and lists the villages or districts, "
        "the most exposed first."
    ),
    "exposure",
    ExposureSettings,
    inputs,
    _run,
    _present,
    wording.method,
    describe=wording.describe,
)
