"""Turn shapes as they were mapped into shapes that can be measured."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.inventory.date_fields import record_date_fields
from engine.parallel import in_batches

POINT, LINE, POLYGON = 0, 1, 2
SHAPE_NAMES = {POINT: "points", LINE: "lines", POLYGON: "polygons"}
ROW_NUMBER = re.compile(
    r"(object|global|uu|gu|[fog])?id_?\d*|.*[_ ]id"
    r"|n[or°º]?\.?|num(ber|ero)?|s\.?no?\.?|serial|index|row|cat|#|layer_name",
    re.IGNORECASE,
)

Duplicates = Literal["shape", "shape and facts"]
"""What two rows must share to be one. A slope can fail again, and a catalogue gives a whole village one point."""


@dataclass(frozen=True)
class Cleaned:
    kept: gpd.GeoDataFrame
    repaired: pd.Index
    set_aside: pd.Series
    """The reason for each feature that was not kept."""


def clean(
    features: gpd.GeoDataFrame,
    dimensions: Collection[int],
    duplicates: Duplicates | None,
    date_field: str | None = None,
) -> Cleaned:
    shapes = features.geometry.to_numpy().copy()
    have_heights = shapely.get_coordinate_dimension(shapes) > 2
    shapes[have_heights] = shapely.force_2d(shapes[have_heights])
    shapes[~np.isfinite(shapely.bounds(shapes)).all(axis=1)] = None
    invalid = ~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)
    shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure", keep_collapsed=False)
    for index in np.flatnonzero(shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION):
        shapes[index] = _main_parts(shapes[index])
    reasons = pd.Series(None, features.index, object)
    found = shapely.get_dimensions(shapes)
    for dimension in set(SHAPE_NAMES) - set(dimensions):
        reasons[found == dimension] = SHAPE_NAMES[dimension]
    reasons[shapely.is_missing(shapes) | shapely.is_empty(shapes)] = "no shape"
    if duplicates:
        facts = _facts(features, date_field) if duplicates == "shape and facts" else []
        repeats = pd.DataFrame(dict(enumerate([_spellings(shapes), *facts])), features.index).duplicated()
        reasons[repeats & reasons.isna()] = "duplicates"
    usable = reasons.isna().to_numpy()
    kept = features.set_geometry(gpd.GeoSeries(shapes, features.index, features.crs))[usable]
    return Cleaned(kept, features.index[invalid & usable], reasons.dropna())


def keep_clear_of(features: gpd.GeoDataFrame, ours: Iterable[str]) -> tuple[gpd.GeoDataFrame, dict[str, str]]:
    """Rename the user's fields that clash with `ours`, or with each other, in a file that ignores case."""
    taken = {name.casefold() for name in ours}
    present = {str(name).casefold() for name in features.columns}
    renamed = {}
    for field in features.columns.drop("geometry"):
        name = field
        while name.casefold() in taken or (name != field and name.casefold() in present):
            name += "_input"
        taken.add(name.casefold())
        if name != field:
            renamed[field] = name
    return features.rename(columns=renamed), renamed


def _spellings(shapes: np.ndarray) -> np.ndarray:
    """The same for equal shapes, and for no others. Most differ even in their bounds, and just get a number."""
    spellings = np.arange(len(shapes)).astype(object)
    alike = pd.DataFrame(shapely.bounds(shapes)).duplicated(keep=False)
    for rows in in_batches(np.flatnonzero(alike)):  # to_wkb holds the GIL
        spellings[rows] = shapely.to_wkb(shapely.normalize(shapes[rows]))
    return spellings


def _facts(features: gpd.GeoDataFrame, date_field: str | None) -> list[pd.Series]:
    """The fields that tell of the landslide, and not of the row that records it."""
    fields = features.columns.drop(["geometry", *(set(record_date_fields(features)) - {date_field})])
    return [features[field] for field in fields if not ROW_NUMBER.fullmatch(str(field))]


def _main_parts(collection: shapely.Geometry) -> shapely.Geometry:
    parts = shapely.get_parts(collection)
    return shapely.union_all(parts[shapely.get_dimensions(parts) == shapely.get_dimensions(collection)])
