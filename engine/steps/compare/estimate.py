"""Before a study: how long it will take."""

from engine.modelling.options import SAMPLINGS
from engine.modelling.sampling import GRID_SPACING
from engine.modelling.study import cost
from engine.modelling.study.design import MOST_POINTS, VALIDATIONS
from engine.project import Project
from engine.steps.compare.settings import CompareSettings
from engine.training.edited import FACTOR_KINDS
from engine.training.inputs import STUDY_FACTORS, learned_inventories, terrain_name
from engine.workflow.kinds import INVENTORY

USUAL_SOURCE_SHARE = 0.35


def expected_seconds(project: Project, settings: CompareSettings) -> float | None:
    """From what the project records about its items, without reading them. None without an inventory."""
    found = [INVENTORY.read(item) for item in learned_inventories(project, settings)]
    if not found:
        return None
    polygons, points = sum(record.polygons for record in found), sum(record.points for record in found)
    area = (
        1e6
        * sum(record.area_km2 for record in found)
        * (USUAL_SOURCE_SHARE if settings.part == "source" else 1)
    )
    in_outlines = [
        max(polygons, area / GRID_SPACING**2)
        if sampling == "grid"
        else polygons * int(sampling.partition("-")[2] or 1)
        for sampling in SAMPLINGS
    ]
    added = sum(not terrain_name(item) for item in project.of_kind(*FACTOR_KINDS))
    factors = len(settings.factors) or len(STUDY_FACTORS) + added
    sizes = [min(2 * int(count + points), MOST_POINTS) for count in (in_outlines if polygons else [0])]
    return cost.seconds_for(
        [
            cost.expected_work(validation, settings.search, size, factors, settings.folds, project.grid.size)
            for size in sizes
            for validation in VALIDATIONS
        ]
    )
