"""Detect landslides in images."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.detect.settings import DetectSettings, inputs
from engine.steps.detect.wording import REFERENCES, describe, method
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[DetectSettings]) -> None:
    from engine.steps.detect.run import detect  # loads numba

    detect(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.detect.content import present  # loads matplotlib

    return present(project, item)


STEP = Step(
    name="detect",
    title=msg("Detect landslides in images"),
    about=msg(
        "Outlines landslides in one image, or between two, and learns from your examples. "
        "Felled forest and quarries can look the same, so review what it finds."
    ),
    result="detected",
    settings=DetectSettings,
    inputs=inputs,
    run=_run,
    present=_present,
    method=method,
    references=REFERENCES,
    describe=describe,
)
