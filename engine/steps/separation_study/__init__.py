"""Repeat the published study of source and runout on the project's own examples."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.separation.methods import LAI_2020
from engine.steps.separation_study.settings import SeparationStudySettings
from engine.steps.separation_study.wording import describe, method
from engine.text import msg
from engine.workflow.given_sources import example_needs
from engine.workflow.step import Run, Step


def _run(run: Run[SeparationStudySettings]) -> None:
    from engine.steps.separation_study.run import repeat_study

    repeat_study(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.separation_study.content import present

    return present(project, item)


STEP = Step(
    "separation-study",
    msg("Published study of source and runout"),
    msg(
        "Repeats the study of Lai (2020) on your mapped and corrected sources, and scores Scarpline's own method "
        "on the same cells. It changes no split."
    ),
    "separation-study",
    SeparationStudySettings,
    lambda project, settings: example_needs(project, settings.inventory),
    _run,
    _present,
    method,
    references=(LAI_2020,),
    describe=describe,
)
