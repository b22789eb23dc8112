"""Split every landslide of an inventory into its source and its runout."""

from engine.figures.content import Plot, Table
from engine.project import Item, Need, Project
from engine.separation.methods import LAI_2020
from engine.steps.separate.settings import SeparateSettings
from engine.steps.separate.wording import describe, method
from engine.text import msg
from engine.workflow.given_sources import example_needs
from engine.workflow.movements import movement_needs
from engine.workflow.step import Run, Step


def _inputs(project: Project, settings: SeparateSettings) -> dict[str, Need]:
    needs = example_needs(project, settings.inventory)
    return needs | movement_needs(project, [item.name for item in needs["inventory"].find(project.items)])


def _run(run: Run[SeparateSettings]) -> None:
    from engine.steps.separate.run import split_inventory

    split_inventory(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.separate.content import present

    return present(project, item)


STEP = Step(
    "separate",
    msg("Source and runout"),
    msg(
        "Splits each landslide into the source, where the ground failed, and the runout, where the debris "
        "travelled. A model that is trained on the sources finds where landslides start."
    ),
    "parts",
    SeparateSettings,
    _inputs,
    _run,
    _present,
    method,
    references=(LAI_2020,),
    describe=describe,
)
