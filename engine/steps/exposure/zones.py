"""The zones of a zoning, a susceptibility map or a reach, and which of them count as exposed."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.io.raster import Raster
from engine.modelling.zone_rules import first_high_zone, first_highest_zone
from engine.progress import Progress
from engine.project import Item, Project
from engine.reach.exposure import UNMAPPED
from engine.reach.rule import HIGH, LOW
from engine.text import Stored
from engine.text.phrases.maps import NOT_MAPPED, OUT_OF_REACH
from engine.workflow.kinds import MAP, REACH, ZONING
from engine.workflow.kinds.maps import ZONES_FILE
from engine.workflow.kinds.runout import REACH_FILE
from engine.workflow.kinds.zoning import ZONING_CELLS_FILE
from engine.zoning.rules import NOT_ASSESSED, SEVERITY, debris_zone


@dataclass(frozen=True)
class GradedCells:
    cells: np.ndarray
    labels: dict[int, Stored]
    """The worst zone first."""
    exposed_from: int
    highly_from: int
    unknown: tuple[int, ...] = (UNMAPPED,)

    def level(self, zones: np.ndarray) -> np.ndarray:
        """2 where highly exposed, 1 where exposed, 0 where neither, and `UNMAPPED`."""
        return np.where(
            np.isin(zones, self.unknown),
            UNMAPPED,
            1 * (zones >= self.exposed_from) + (zones >= self.highly_from),
        )

    def named_from(self, zone: int) -> tuple[Stored, ...]:
        return tuple(label for value, label in self.labels.items() if value >= zone)


def read_zoning(project: Project, item: Item, progress: Progress) -> GradedCells:
    """Graded by `SEVERITY`."""
    record, zones = ZONING.read(item), _read_cells(project, item, ZONING_CELLS_FILE, progress)
    shown = sorted(
        (one for one in record.classes if one.area_km2 or one in record.ranked),
        key=lambda one: -SEVERITY[one.zone],
    )
    labels, count = {SEVERITY[one.zone]: one.label for one in shown}, len(record.ranked)
    return GradedCells(
        np.array([*SEVERITY, UNMAPPED], np.int8)[zones],
        labels | {UNMAPPED: NOT_MAPPED},
        SEVERITY[debris_zone(count)],
        SEVERITY[count],
        (UNMAPPED, SEVERITY[NOT_ASSESSED]),
    )


def worst_with_outlines(placed: pd.DataFrame, polygons: gpd.GeoDataFrame) -> np.ndarray:
    """Smooth outlines cut across cells, and no house may be counted lower than the signed map shows it."""
    grades, whole = placed["zoning"].to_numpy().copy(), np.flatnonzero(placed["km"].isna())
    zone, asset = shapely.STRtree(placed["geometry"].to_numpy()[whole]).query(
        polygons.geometry.to_numpy(), "intersects"
    )
    np.maximum.at(grades, whole[asset], np.take(SEVERITY, polygons["zone"].to_numpy()[zone]))
    return grades


def _read_cells(project: Project, item: Item, file: str, progress: Progress) -> np.ndarray:
    cells = np.empty(project.grid.shape, np.int8)
    with Raster(project.path(item, file)) as raster:
        for block in progress.each(project.grid.blocks()):
            # `fmax` passes over NaN.
            cells[block] = np.fmax(raster.read(block), UNMAPPED)
    return cells


def read_zones(project: Project, item: Item, progress: Progress) -> GradedCells:
    if ZONING.holds(item):
        return read_zoning(project, item, progress)
    layer = next(
        layer for layer in item.layers if layer.file == (REACH_FILE if REACH.holds(item) else ZONES_FILE)
    )
    labels = {
        int(zone.value): zone.label for zone in sorted(layer.style.classes, key=lambda zone: -int(zone.value))
    }
    cells = _read_cells(project, item, layer.file, progress)
    if REACH.holds(item):
        return GradedCells(cells, labels | {0: OUT_OF_REACH, UNMAPPED: NOT_MAPPED}, LOW, HIGH)
    count = len(MAP.read(item).zones)
    return GradedCells(
        cells, labels | {UNMAPPED: NOT_MAPPED}, first_high_zone(count), first_highest_zone(count)
    )
