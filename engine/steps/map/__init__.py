"""The map step: a model's susceptibility in every cell, with its spread and area of applicability."""

from engine.figures.content import Plot, Table
from engine.maps.step import map_inputs, present_map
from engine.progress import Progress
from engine.project import Item, Need, Project
from engine.steps.map import wording
from engine.steps.map.settings import MapSettings
from engine.text import msg
from engine.training.inputs import model_need
from engine.workflow.kinds import INVENTORY
from engine.workflow.kinds.models import learned_from
from engine.workflow.step import Drivers, Run, Step


def _inputs(project: Project, settings: MapSettings) -> dict[str, Need]:
    wanted = {"model": model_need(project, settings.model)} | map_inputs()
    mapped = wanted["mapped"].find(project.items)
    for model in wanted["model"].find(project.items):
        # Detections that a model was told to learn from count as mapped landslides too.
        for item in INVENTORY.items(project):
            if item.name in learned_from(model.recipe) and item not in mapped:
                wanted[f"learned {item.name}"] = Need(kinds=(item.kind,), name=item.name)
        if not model.recipe:
            from engine.steps.map.factors import factor_needs  # loads NumPy
            from engine.training.saved import read_description

            wanted |= factor_needs(project, read_description(project, model))
    return wanted


def _run(run: Run[MapSettings]) -> None:
    from engine.steps.map.run import make_map  # loads numba and geopandas

    make_map(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.map.content import search_tables  # loads pandas

    return [*present_map(project, item), *search_tables(item)]


def _explain(project: Project, item: Item, progress: Progress) -> Drivers:
    from engine.steps.map.drivers import model_drivers  # loads numba

    return model_drivers(project, item, progress)


STEP = Step(
    "map",
    msg("Susceptibility map"),
    msg(
        "Applies the model to every slope, and divides the result into zones. Ground that differs from all "
        "the training data is marked as unreliable."
    ),
    "susceptibility",
    MapSettings,
    _inputs,
    _run,
    _present,
    wording.method,
    (
        "Meyer, H. and Pebesma, E. (2021). Predicting into unknown space? Estimating the area of applicability of "
        "spatial prediction models. Methods in Ecology and Evolution 12, 1620–1633.",
    ),
    wording.describe,
    _explain,
)
