"""What looks wrong in an inventory, and the edit that mends it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import TYPE_CHECKING, Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.inventory import ID, edits, outlines
from engine.inventory.doubt_types import Doubt, Evidence
from engine.inventory.pairs import Likeness, find_pairs
from engine.progress import SILENT, Progress
from engine.text import tr

if TYPE_CHECKING:
    from engine.terrain.dem_reader import DemReader


RIDGE_DEGREES = 90.0
LEAST_ON_DEM = 0.5
FIELDS = {
    "doubt": "str",
    ID: "int64",
    "other_id": "int64",
    "finding": "str",
    "amount": "float64",
    "mark": "str",
}


@dataclass(frozen=True)
class Tolerances:
    likeness: Likeness = Likeness()  # noqa: RUF009 - it is frozen
    overlap: float = 0.1
    """As a share of the smaller outline."""
    sliver_metres: float = 1.0
    flat_degrees: float = 5.0


def find_doubts(
    landslides: gpd.GeoDataFrame,
    years: np.ndarray,
    ground: DemReader,
    tolerances: Tolerances,
    progress: Progress = SILENT,
    repaired: Collection[int] = (),
) -> gpd.GeoDataFrame:
    """A point for each doubt, with its kind, its landslide and any `other_id` (else 0), the worst first.

    `finding` is its `Evidence`, with any `amount`.
    `mark` names a doubt for as long as its landslides keep their shapes.
    """
    from engine.inventory.measures import measure  # loads numba

    given, ids = landslides.geometry.to_numpy(), landslides[ID].to_numpy()
    shapes, invalid = given.copy(), ~shapely.is_valid(given) | shapely.is_empty(given)
    shapes[invalid] = [outlines.repaired(shape or shapely.Polygon()) for shape in given[invalid]]
    areas = shapely.area(shapes)
    pairs = find_pairs(
        shapes, years, tolerances.likeness, progress.part(0.1, 0.5, tr("Comparing neighbours"))
    )
    facts = measure(shapes, ground, progress.part(0.5, 1, tr("Reading the terrain")), find_ridges=True)

    def doubts(
        kind: Doubt, rows: np.ndarray, evidence: Any, amounts: Any = np.nan, others: Any = None
    ) -> pd.DataFrame:
        other_ids = np.zeros_like(rows) if others is None else ids[others]
        sizes = np.nan_to_num(
            shapely.area(given[rows]) + (0 if others is None else shapely.area(given[others]))
        )
        marks = [mark(kind, *subject) for subject in zip(ids[rows], other_ids, sizes, strict=True)]
        found = pd.DataFrame({ID: ids[rows], "other_id": other_ids, "row": rows})
        return found.assign(doubt=kind, finding=evidence, amount=amounts, mark=marks)

    def single(kind: Doubt, chosen: Any, evidence: Evidence, values: Any, worst: int = 1) -> pd.DataFrame:
        rows, values = np.flatnonzero(chosen), np.asarray(values)
        rows = rows[np.argsort(worst * values[rows], kind="stable")]
        return doubts(kind, rows, evidence, values[rows])

    def paired(kind: Doubt, chosen: pd.Series, evidence: Evidence, values: pd.Series) -> pd.DataFrame:
        values = values[chosen].sort_values(ascending=False, kind="stable")
        smaller, larger = (pairs.loc[values.index, side].to_numpy() for side in ("smaller", "larger"))
        return doubts(kind, smaller, evidence, values.to_numpy(), larger)

    share = pairs["shared"] / areas[pairs["smaller"]]
    width = 2 * pd.Series(areas) / shapely.length(shapes)
    sliver, outside = width < tolerances.sliver_metres, facts["on_dem"] < LEAST_ON_DEM
    flat = (facts["steepest_deg"] < tolerances.flat_degrees) & ~outside
    mended = np.flatnonzero(np.isin(ids, list(repaired)) & ~invalid)
    crossing, overlapping = facts["divergence_deg"], ~pairs["duplicate"] & (share >= tolerances.overlap)
    found = pd.concat(
        [
            doubts(Doubt.INVALID, np.flatnonzero(invalid), list(map(_defect, given[invalid]))),
            doubts(Doubt.INVALID, mended, Evidence.REPAIRED),
            paired(Doubt.DUPLICATE, pairs["duplicate"] & share.notna(), Evidence.SHARED, share),
            paired(Doubt.DUPLICATE, share.isna(), Evidence.NEAR, pairs["distance"]),
            paired(Doubt.OVERLAP, overlapping, Evidence.SHARED, share),
            single(Doubt.RIDGE, crossing > RIDGE_DEGREES, Evidence.DIVERGENCE, crossing, -1),
            single(Doubt.SLIVER, sliver, Evidence.WIDTH, width),
            single(Doubt.FLAT, flat & ~sliver, Evidence.STEEPEST, facts["steepest_deg"]),
            single(Doubt.OUTSIDE, outside, Evidence.OFF_DEM, 1 - facts["on_dem"], -1),
        ],
        ignore_index=True,
    )
    places = shapely.point_on_surface(shapes[found["row"].to_numpy(int)])
    return gpd.GeoDataFrame(found[list(FIELDS)].astype(FIELDS), geometry=places, crs=landslides.crs)


def _defect(shape: shapely.Geometry | None) -> Evidence:
    if not shape:
        return Evidence.NO_SHAPE
    reason = shapely.is_valid_reason(shape)  # GEOS gives no code, only words
    if "Self-intersection" in reason:
        return Evidence.SELF_INTERSECTION
    return Evidence.TOO_FEW_CORNERS if "Too few points" in reason else Evidence.BAD_RINGS


def mark(kind: Doubt, id_: int, other: int, area: float) -> str:
    return f"{kind} {id_} {other} {area:.2f}"


def marked_areas(marks: pd.Series) -> np.ndarray:
    return np.array([float(text.rpartition(" ")[2]) for text in marks])


def still_standing(doubts: pd.DataFrame, features: edits.Features, areas: Mapping[int, float]) -> np.ndarray:
    """Which doubts are as the check left them, by their `marked_areas` in `area`, or still overlap."""
    ids, others = doubts[ID].to_numpy(), doubts["other_id"].to_numpy()
    own, other = (np.fromiter(map(areas.get, of.tolist(), repeat(np.nan)), float) for of in (ids, others))
    now = own + np.where(others == 0, 0, other)
    stands = np.abs(now - doubts["area"].to_numpy()) < 0.006
    for row in np.flatnonzero(~stands & ~np.isnan(now)):
        if doubts["doubt"].iloc[row] == Doubt.OVERLAP:
            shapes = (outlines.repaired(features[id_].shape) for id_ in (ids[row], others[row]))
            stands[row] = shapely.intersection(*shapes).area > outlines.SPECK * 1e3
    return stands


def can_mend(kind: Doubt, shape: shapely.Geometry) -> bool:
    """A shape that was repaired on import can only be looked at."""
    return kind != Doubt.INVALID or shape.is_empty or not shape.is_valid


def mend(kind: Doubt, id_: int, other: int, features: edits.Features, ground: DemReader) -> edits.Edit:
    shape = features[id_].shape
    if kind == Doubt.DUPLICATE:
        return edits.merge(features, (id_, other))
    if kind == Doubt.OVERLAP:
        trimmed = outlines.polygons_of(outlines.repaired(features[other].shape) - outlines.repaired(shape))
        return (
            edits.set_shape(features, other, trimmed, tr("Trim")) if trimmed.area else edits.delete([other])
        )
    if kind == Doubt.RIDGE:
        from engine.inventory.measures import split_at_ridge  # loads numba

        return edits.divide(features, {id_: split_at_ridge(outlines.repaired(shape), ground)})
    if not can_mend(kind, shape):
        raise InputError(tr("This shape has been repaired already."), tr("Keep it, or edit it by hand."))
    if kind == Doubt.INVALID and outlines.repaired(shape).area:
        return edits.set_shape(features, id_, outlines.repaired(shape), tr("Repair"))
    return edits.delete([id_])
