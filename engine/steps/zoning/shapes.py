"""The zoning as polygons: smooth patches, and over them the exact landslides, parcels and overrides."""

from collections.abc import Iterable

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.grid import Grid
from engine.inventory.groups import linked_groups, united
from engine.io.outlines import polygons, traced
from engine.modelling.study_area import touching_pairs
from engine.parallel import side_by_side
from engine.progress import Progress
from engine.reach.exposure import UNMAPPED, place_assets
from engine.steps.zoning.cells import ZonedCells
from engine.zoning.cutting import without
from engine.zoning.outlines import smooth_outlines
from engine.zoning.reasons import REASON_VALUES
from engine.zoning.rules import EMPTY, NOT_ASSESSED, SEVERITY, WORTH_NAMING, Reason
from engine.zoning.tally import tally


def patches(cells: ZonedCells, grid: Grid, progress: Progress) -> pd.DataFrame:
    rings = traced(cells.zones, cells.zones != EMPTY)
    (places, ring_starts), (shares, stability) = side_by_side(
        lambda: smooth_outlines(cells.zones, rings.corners, rings.ring_starts, progress.part(0.3, 0.8)),
        lambda: tally(rings.runs, len(rings.codes), cells.reasons, cells.stability),
    )
    order = np.argsort(-shares, kind="stable")
    named = np.where(np.take_along_axis(shares, order, 1) >= WORTH_NAMING, order, -1)
    kinds, kind = np.unique(named, axis=0, return_inverse=True)
    return pd.DataFrame(
        {
            "zone": rings.codes,
            "reason": np.array([_named(row[row >= 0]) for row in kinds], object)[kind],
            "stability": stability.round(2),
            "geometry": polygons(rings._replace(corners=places, ring_starts=ring_starts), grid),
        }
    )


def landslide_shapes(outlines: np.ndarray, grid: Grid, progress: Progress) -> np.ndarray:
    """Those that touch as one. A point stands for the cell's width around it."""
    shapes, points = outlines.copy(), shapely.area(outlines) == 0
    shapes[points] = shapely.buffer(outlines[points], grid.cell / 2, quad_segs=3)
    if not len(shapes):
        return shapes
    groups = linked_groups(len(shapes), *touching_pairs(shapes, shapes, grid.cell, progress))
    return united(shapes, groups, progress.quiet())[0]


def parcel_zones(
    parcels: gpd.GeoDataFrame, zones: np.ndarray, reasons: np.ndarray, grid: Grid, progress: Progress
) -> pd.DataFrame:
    """The worst zone that each touches. Ground that is not assessed keeps a parcel from being called lowest."""
    width = len(Reason) + 1
    ranks = np.take(np.array(SEVERITY, np.int16) * np.int16(width), zones, mode="clip") + reasons
    ranks[zones == EMPTY] = UNMAPPED
    placed = place_assets(
        parcels.geometry.to_numpy(), grid, [ranks], np.empty(0, object), progress
    ).sort_values("asset")
    rank, reason = np.divmod(placed[0].to_numpy(), width)
    unknown = rank % 2 == 1
    found = {
        "zone": np.where(unknown, NOT_ASSESSED, rank // 2),
        "reason": [_named([code]) for code in np.where(unknown, Reason.UNFAMILIAR, reason)],
    }
    return pd.DataFrame(parcels.reset_index(drop=True)).assign(**found)


def laid_over(table: pd.DataFrame, top: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    left = without(table["geometry"].to_numpy(), top["geometry"].to_numpy(), progress)
    return pd.concat([table.assign(geometry=left)[shapely.area(left) > 0], top], ignore_index=True)


def _named(reasons: Iterable[int]) -> str:
    return "; ".join(REASON_VALUES[Reason(code)] for code in reasons)
