"""Measure each landslide, and sum up the inventory."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.describe.settings import DescribeSettings, inputs
from engine.steps.describe.wording import REFERENCES, describe, method
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[DescribeSettings]) -> None:
    from engine.steps.describe.run import describe_inventory  # loads geopandas

    describe_inventory(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.describe.content import present  # loads matplotlib

    return present(project, item)


STEP = Step(
    "describe",
    msg("Describe the inventory"),
    msg(
        "Measures each landslide, counts them by type and year, maps their density, and compares their sizes with "
        "those of complete inventories."
    ),
    "description",
    DescribeSettings,
    inputs,
    _run,
    _present,
    method,
    REFERENCES,
    describe=describe,
)
