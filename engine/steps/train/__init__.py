"""The train step: a susceptibility model, and a score from ground that it has not seen."""

from typing import Any

from engine.figures.content import Plot, Table
from engine.project import Item, Need, Project, Recipe
from engine.steps.train import wording
from engine.text import msg
from engine.training.inputs import SLOPE, needs
from engine.training.settings import TrainSettings
from engine.workflow.kinds.models import learned_from
from engine.workflow.step import Run, Step


def _inputs(project: Project, settings: TrainSettings) -> dict[str, Need]:
    return needs(project, settings) | {"slope": SLOPE}


def _run(run: Run[TrainSettings]) -> None:
    from engine.steps.train.run import train  # loads numba and geopandas

    train(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.train.content import content  # loads matplotlib

    return content(project, item)


def _subject(recipe: Recipe) -> dict[str, Any]:
    """A model without landslides is about nothing of the user's, and simply gives way."""
    names = sorted(learned_from(recipe))
    return {"inventory": names[0], "also": names[1:]} if names else {}


STEP = Step(
    "train",
    msg("Susceptibility model"),
    msg(
        "Learns where slopes fail, and is scored on regions kept aside for testing. That score shows how "
        "reliable the map is where no landslide has been mapped yet."
    ),
    "model",
    TrainSettings,
    _inputs,
    _run,
    _present,
    wording.method,
    (
        "Brenning, A. (2005). Spatial prediction models for landslide hazards: review, comparison and evaluation. "
        "Natural Hazards and Earth System Sciences 5, 853–862.",
        "Chung, C.-J. F. and Fabbri, A. G. (2003). Validation of spatial prediction models for landslide hazard "
        "mapping. Natural Hazards 30, 451–472.",
    ),
    wording.describe,
    subject=_subject,
)
