"""The map step: susceptibility in every cell, with its zones, spread and area of applicability."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.map import wording
from engine.steps.map.run import make_map
from engine.steps.map.settings import MapSettings
from engine.steps.map.sources import inputs
from engine.workflow.step import Step


def present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.figures.zones import zone_content  # loads matplotlib

    return zone_content(item.summary, item.layers[1].style)


STEP = Step(
    "map",
    "Susceptibility map",
    "Applies the model to every cell and cuts the result into zones. "
    "Ground unlike any that the model learned from is hatched.",
    "susceptibility",
    MapSettings,
    inputs,
    make_map,
    present,
    wording.method,
    (
        "Meyer, H. and Pebesma, E. (2021). Predicting into unknown space? Estimating the area of applicability of "
        "spatial prediction models. Methods in Ecology and Evolution 12, 1620–1633.",
    ),
)
