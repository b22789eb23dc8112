"""The map's values at which the classes begin, so that each holds its share of new landslides."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.maps.ground import values_at
from engine.modelling.zone_rules import first_high_zone
from engine.progress import Progress
from engine.project import Item, Project
from engine.training.saved import load_model
from engine.workflow.kinds import MAP
from engine.workflow.kinds.zoning import Basis
from engine.zoning.rules import FEWEST_LANDSLIDES


def first_values(
    project: Project, ranking: Item, outlines: np.ndarray, shares: Sequence[float], progress: Progress
) -> tuple[np.ndarray, Basis]:
    """For each class but the lowest. `shares` are percentages, from the lowest class up."""
    record, above = MAP.read(ranking), 1 - np.cumsum(shares)[:-1] / sum(shares)
    if not record.inventories and len(outlines):
        # The map was not fitted to the landslides, so all of them are held out.
        x, y = shapely.get_coordinates(shapely.point_on_surface(outlines)).T
        values = values_at(project.path(ranking), x, y, progress)
        if np.count_nonzero(known := ~np.isnan(values)) >= FEWEST_LANDSLIDES:
            return np.quantile(values[known], 1 - above), "mapped"
    if record.model:
        return load_model(project, project[record.model]).values_holding(
            above.tolist()
        ), "held-out" if record.score else "elsewhere"
    # Nothing can be promised: the highest class is the map's high zones, and the others share the rest.
    breaks = np.array([0, *record.breaks])
    return np.interp(
        np.linspace(0, first_high_zone(len(breaks)) - 1, len(shares))[1:], range(len(breaks)), breaks
    ), "map-zones"
