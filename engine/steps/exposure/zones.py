"""The zones of a zoning, a susceptibility map or a reach, and which of them count as exposed."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.grid import Block
from engine.io.raster import read_raster
from engine.modelling.zone_rules import first_high_zone, first_highest_zone
from engine.parallel import in_batches, in_threads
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

VERTICES_AT_ONCE = 50_000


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


def _read_zoning(project: Project, item: Item, progress: Progress) -> GradedCells:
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


def worst_with_outlines(placed: pd.DataFrame, polygons: gpd.GeoDataFrame, progress: Progress) -> np.ndarray:
    """Smooth outlines cut across cells, and no house may be counted lower than the signed map shows it."""
    grades, whole = placed["zoning"].to_numpy().copy(), np.flatnonzero(placed["km"].isna())
    assets, outlines = placed["geometry"].to_numpy(), polygons.geometry.to_numpy()
    severity, tree = np.take(SEVERITY, polygons["zone"].to_numpy(int)), shapely.STRtree(assets[whole])
    by_cells = grades[whole]

    def worsened(zones: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        zone, asset = tree.query(outlines[zones])
        worse = severity[zones[zone]] > by_cells[asset]
        zone, asset = zones[zone[worse]], whole[asset[worse]]
        shapely.prepare(outlines[zones])
        runs = in_batches(np.arange(len(zone)), progress.quiet())
        meet = np.concatenate([shapely.intersects(outlines[zone[run]], assets[asset[run]]) for run in runs])
        shapely.destroy_prepared(outlines[zones])
        return asset[meet], severity[zone[meet]]

    turns = np.cumsum(shapely.get_num_coordinates(outlines)) // VERTICES_AT_ONCE
    batches = np.split(np.arange(len(outlines)), np.flatnonzero(np.diff(turns)) + 1)
    for asset, grade in in_threads(worsened, batches, progress):
        np.maximum.at(grades, asset, grade)
    return grades


def _read_cells(project: Project, item: Item, file: str, progress: Progress) -> np.ndarray:
    cells, path = np.empty(project.grid.shape, np.int8), project.path(item, file)

    def read(block: Block) -> None:
        cells[block] = np.fmax(read_raster(path, block), UNMAPPED)  # It passes over NaN.

    list(in_threads(read, project.grid.blocks(), progress))
    return cells


def read_zones(project: Project, item: Item, progress: Progress) -> GradedCells:
    if ZONING.holds(item):
        return _read_zoning(project, item, progress)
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
