"""The figures of a map, and of the mapped landslides, for the whole area or for one place in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from engine.io.raster import read_raster
from engine.maps.ground import without_repeats
from engine.modelling.study_area import ID_BLOCK
from engine.modelling.zone_rules import LEVEL_GROUND
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.rasterise import burn
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import OUTSIDE_FILE, ZONES_FILE


@dataclass(frozen=True)
class ZoneStatistics:
    shares: dict[int, float]
    """Of the slopes, by zone. Empty for a place without slopes."""
    guessed_share: float


def zone_statistics(
    project: Project, item: Item, place: shapely.Geometry | None = None, progress: Progress = SILENT
) -> ZoneStatistics:
    """A cell belongs to the place that holds its centre."""
    record = MAP.read(item)
    if place is None:
        return ZoneStatistics(
            {zone.zone: zone.area_share or 0 for zone in record.zones}, record.outside_share
        )
    grid, cells, guessed = project.grid, np.zeros(len(record.zones) + 1), 0
    near = [
        block for block in grid.blocks(1024, 1024) if shapely.box(*grid.part(block).bounds).intersects(place)
    ]
    for block in progress.each(near):
        zones = read_raster(project.path(item, ZONES_FILE), block)
        slopes = burn(np.array([place]), grid.part(block)).astype(bool) & (zones > LEVEL_GROUND)
        cells += np.bincount(zones[slopes].astype(int), minlength=len(cells))
        if record.outside_share:
            guessed += int((read_raster(project.path(item, OUTSIDE_FILE), block)[slopes] == 1).sum())
    if not (total := float(cells.sum())):
        return ZoneStatistics({}, 0.0)
    return ZoneStatistics(
        {zone.zone: float(cells[zone.zone]) / total for zone in record.zones}, guessed / total
    )


def count_landslides(
    inventories: Sequence[np.ndarray], place: shapely.Geometry | None = None, progress: Progress = SILENT
) -> int:
    """Those that touch the place. One that several inventories record counts once."""
    present = [shapes[~(shapely.is_missing(shapes) | shapely.is_empty(shapes))] for shapes in inventories]
    if place is not None:
        present = [shapes[shapely.intersects(shapes, place)] for shapes in present]
    ids = np.concatenate([np.arange(len(shapes)) + n * ID_BLOCK for n, shapes in enumerate(present)])
    outlines = np.concatenate(present)
    return len(without_repeats((ids, outlines, outlines), progress)[0])
