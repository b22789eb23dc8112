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
from engine.inventory.pairs import Likeness, find_pairs
from engine.progress import SILENT, Progress

if TYPE_CHECKING:
    from engine.terrain.dem_reader import DemReader


@dataclass(frozen=True)
class Kind:
    label: str
    why: str
    fix: str
    done: str = "deleted"


KINDS = {
    "invalid": Kind(
        "Invalid shape", "An outline that crosses itself has no clear inside.", "Repair", "repaired"
    ),
    "duplicate": Kind("Duplicate", "A landslide recorded twice counts twice.", "Merge the two", "merged"),
    "overlap": Kind(
        "Overlap", "Ground under two outlines counts twice.", "Trim the larger", "its neighbour was trimmed"
    ),
    "ridge": Kind("Crosses a ridge", "It is probably several landslides.", "Split at the ridge", "split"),
    "sliver": Kind("Sliver", "It is probably left over from drawing or cutting.", "Delete"),
    "flat": Kind("On flat ground", "It is misplaced, only a deposit, or no landslide.", "Delete"),
    "outside": Kind("Outside the DEM", "Models cannot use ground without heights.", "Delete"),
}
RIDGE_DEGREES = 90.0
LEAST_ON_DEM = 0.5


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

    `mark` names a doubt for as long as its landslides keep their shapes.
    """
    from engine.inventory.measures import measure

    given, ids = landslides.geometry.to_numpy(), landslides[ID].to_numpy()
    shapes, invalid = given.copy(), ~shapely.is_valid(given) | shapely.is_empty(given)
    shapes[invalid] = [outlines.repaired(shape or shapely.Polygon()) for shape in given[invalid]]
    areas = shapely.area(shapes)
    pairs = find_pairs(shapes, years, tolerances.likeness, progress.part(0.1, 0.5, "Comparing neighbours"))
    facts = measure(shapes, ground, progress.part(0.5, 1, "Reading the ground"), find_ridges=True)

    def doubts(kind: str, rows: np.ndarray, wording: str, values: Any, others: Any = None) -> pd.DataFrame:
        other_ids = np.zeros_like(rows) if others is None else ids[others]
        sizes = np.nan_to_num(
            shapely.area(given[rows]) + (0 if others is None else shapely.area(given[others]))
        )
        columns = zip(ids[rows], other_ids, values, sizes, strict=True)
        texts = [(wording.format(v, other=o), mark(kind, i, o, size)) for i, o, v, size in columns]
        found = pd.DataFrame(texts, columns=["finding", "mark"])
        return found.assign(doubt=kind, other_id=other_ids, **{ID: ids[rows]}, row=rows)

    def single(kind: str, chosen: Any, wording: str, values: Any, worst: int = 1) -> pd.DataFrame:
        rows, values = np.flatnonzero(chosen), np.asarray(values)
        rows = rows[np.argsort(worst * values[rows], kind="stable")]
        return doubts(kind, rows, wording, values[rows])

    def paired(kind: str, chosen: pd.Series, wording: str, values: pd.Series) -> pd.DataFrame:
        values = values[chosen].sort_values(ascending=False, kind="stable")
        smaller, larger = (pairs.loc[values.index, side].to_numpy() for side in ("smaller", "larger"))
        return doubts(kind, smaller, wording, values, larger)

    share = pairs["shared"] / areas[pairs["smaller"]]
    width = 2 * pd.Series(areas) / shapely.length(shapes)
    sliver, outside = width < tolerances.sliver_metres, facts["on_dem"] < LEAST_ON_DEM
    flat = (facts["steepest_deg"] < tolerances.flat_degrees) & ~outside
    reasons = [str(text or "No shape").split("[")[0] for text in shapely.is_valid_reason(given[invalid])]
    mended = np.flatnonzero(np.isin(ids, list(repaired)) & ~invalid)
    crossing = facts["divergence_deg"]
    found = pd.concat(
        [
            doubts(
                "invalid",
                np.flatnonzero(invalid),
                "{}.",
                [r.replace("Valid Geometry", "No shape") for r in reasons],
            ),
            doubts("invalid", mended, "Repaired when it was imported; see that it looks right.", mended),
            paired(
                "duplicate",
                pairs["duplicate"] & share.notna(),
                "{:.0%} of it is also landslide {other}.",
                share,
            ),
            paired("duplicate", share.isna(), "A point {:.0f} m from landslide {other}.", pairs["distance"]),
            paired(
                "overlap",
                ~pairs["duplicate"] & (share >= tolerances.overlap),
                "{:.0%} of it is also landslide {other}.",
                share,
            ),
            single(
                "ridge",
                crossing > RIDGE_DEGREES,
                "Two parts face away from each other by {:.0f}°.",
                crossing,
                -1,
            ),
            single("sliver", sliver, "It is {:.2g} m wide on average.", width),
            single("flat", flat & ~sliver, "It is nowhere steeper than {:.1f}°.", facts["steepest_deg"]),
            single("outside", outside, "{:.0%} of it has no heights.", 1 - facts["on_dem"], -1),
        ],
        ignore_index=True,
    )
    places = shapely.point_on_surface(shapes[found["row"].to_numpy(int)])
    columns = found[["doubt", ID, "other_id", "finding", "mark"]].astype({ID: "int64", "other_id": "int64"})
    return gpd.GeoDataFrame(columns, geometry=places, crs=landslides.crs)


def mark(kind: str, id_: int, other: int, area: float) -> str:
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
        if doubts["doubt"].iloc[row] == "overlap":
            shapes = (outlines.repaired(features[id_].shape) for id_ in (ids[row], others[row]))
            stands[row] = shapely.intersection(*shapes).area > outlines.SPECK * 1e3
    return stands


def mend(kind: str, id_: int, other: int, features: edits.Features, ground: DemReader) -> edits.Edit:
    shape = features[id_].shape
    if kind == "duplicate":
        return edits.merge(features, (id_, other))
    if kind == "overlap":
        trimmed = outlines.polygons_of(outlines.repaired(features[other].shape) - outlines.repaired(shape))
        return edits.set_shape(features, other, trimmed, "Trim") if trimmed.area else edits.delete([other])
    if kind == "ridge":
        from engine.inventory.measures import split_at_ridge

        return edits.divide(features, {id_: split_at_ridge(outlines.repaired(shape), ground)})
    if kind == "invalid" and shape.is_valid and not shape.is_empty:
        raise InputError("This shape has been repaired already.", "Keep it, or edit it by hand.")
    if kind == "invalid" and outlines.repaired(shape).area:
        return edits.set_shape(features, id_, outlines.repaired(shape), "Repair")
    return edits.delete([id_])
