"""The train step: a susceptibility model, and a score from ground that it has not seen."""

from engine.figures.content import Plot, Table
from engine.project import Item, Need, Project
from engine.steps.train import wording
from engine.steps.train.run import train
from engine.training.data import needs
from engine.training.settings import TrainSettings
from engine.workflow.step import Step


def inputs(project: Project, settings: TrainSettings) -> dict[str, Need]:
    return needs(project, settings) | {"slope": Need(kinds=("factor",), output="slope", made_by="terrain")}


def present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.train.content import content  # loads matplotlib

    return content(project, item)


STEP = Step(
    "train",
    "Susceptibility model",
    "Learns which ground fails, and scores itself on regions that it was not shown. "
    "That score says what the map is worth where no landslide has been mapped yet.",
    "model",
    TrainSettings,
    inputs,
    train,
    present,
    wording.method,
    (
        "Brenning, A. (2005). Spatial prediction models for landslide hazards: review, comparison and evaluation. "
        "Natural Hazards and Earth System Sciences 5, 853–862.",
        "Chung, C.-J. F. and Fabbri, A. G. (2003). Validation of spatial prediction models for landslide hazard "
        "mapping. Natural Hazards 30, 451–472.",
    ),
)
