"""List what looks wrong in an inventory."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.check.settings import CheckSettings, inputs
from engine.steps.check.wording import describe, method
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[CheckSettings]) -> None:
    from engine.steps.check.run import check_inventory  # loads geopandas

    check_inventory(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.check.content import present  # loads pandas

    return present(project, item)


STEP = Step(
    "check",
    msg("Check the inventory"),
    msg(
        "Lists possible errors: duplicates, overlaps, slivers, invalid shapes, landslides on flat ground or "
        "outside the DEM, and outlines that cross a ridge. It does not change the inventory."
    ),
    "doubts",
    CheckSettings,
    inputs,
    _run,
    _present,
    method,
    describe=describe,
)
