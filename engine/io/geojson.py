"""GeoJSON after RFC 7946. GEOS writes the shapes, several times as fast as GDAL and without the GIL."""

import json
from collections.abc import Iterable
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

DECIMALS = 8
_as_json = json.JSONEncoder(
    ensure_ascii=False, default=lambda value: getattr(value, "isoformat", value.__str__)()
).encode


def write_geojson(path: Path, tables: Iterable[gpd.GeoDataFrame]) -> None:
    """The tables are in degrees, or have no coordinate system."""
    separator = ""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('{"type": "FeatureCollection", "features": [\n')
        for table in filter(len, tables):
            shapes = np.array(table.geometry.array)
            texts = shapely.to_geojson(shapely.orient_polygons(_in_degrees(shapes) if table.crs else shapes))
            fields = table.drop(columns="geometry")
            known = fields.notna() & ~fields.isin([np.inf, -np.inf])
            names, rows = list(fields), fields.astype(object).where(known, None).to_numpy().tolist()
            features = (
                f'{{"type": "Feature", "properties": {_as_json(dict(zip(names, row, strict=True)))}, '
                f'"geometry": {text or "null"}}}'
                for row, text in zip(rows, texts, strict=True)
            )
            file.write(separator + ",\n".join(features))
            separator = ",\n"
        file.write("\n]}\n")


def _in_degrees(shapes: np.ndarray) -> np.ndarray:
    west, _, east, _ = shapely.bounds(shapes).T
    for index in np.flatnonzero(east - west > 180):
        shapes[index] = _cut_at_antimeridian(shapes[index])
    rounded = shapely.transform(shapes, lambda places: places.round(DECIMALS))
    return np.where(shapely.is_valid(rounded), rounded, shapes)


def _cut_at_antimeridian(shape: shapely.Geometry) -> shapely.Geometry:
    whole = shapely.transform(shape, lambda places: np.column_stack([places[:, 0] % 360, places[:, 1]]))
    west, east = shapely.intersection(shapely.make_valid(whole), shapely.box([0, 180], -90, [180, 360], 90))
    return shapely.union(west, shapely.transform(east, lambda places: places - (360, 0)))
