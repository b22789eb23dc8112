"""Make one inventory of several, or of some rows of one."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.combine.settings import CombineSettings, inputs
from engine.steps.combine.wording import describe, method
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[CombineSettings]) -> None:
    from engine.steps.combine.run import combine_inventories  # loads geopandas

    combine_inventories(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.combine.content import present  # loads pandas

    return present(project, item)


STEP = Step(
    "combine",
    msg("Combine or filter inventories"),
    msg(
        "Combines several inventories into one, with each landslide once. It can also keep only the "
        "landslides whose fields meet a condition. The originals are not changed."
    ),
    "combined",
    CombineSettings,
    inputs,
    _run,
    _present,
    method,
    describe=describe,
)
