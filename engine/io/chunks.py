"""Shapes to and from GDAL in chunks. It holds the GIL, so one long call would freeze the window and delay Cancel."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

from engine.io.geopackage import quoted
from engine.progress import SILENT, Progress

# The size of a chunk, in vertices: some 25 ms of writing, or 15 of reading.
# A shape and a field each cost as much as several.
CHUNK_VERTICES, SHAPE_COST, FIELD_COST = 400_000, 80, 10
FIRST_ROWS = 500
# Odd, so that where sources and runouts take turns, either kind meets it.
FREED_AT_ONCE = 4999


def chunks(
    features: gpd.GeoDataFrame, progress: Progress = SILENT, cost: int = 1
) -> Iterator[gpd.GeoDataFrame]:
    """At least one chunk, even of nothing. `cost` is that of the work on them, against writing a GeoPackage."""
    numbers = cost * np.cumsum(_sizes(features)) // CHUNK_VERTICES
    starts = [0, *(np.flatnonzero(np.diff(numbers)) + 1)]
    # A field's type is taken from the first chunk, and that of Python objects from their values.
    features = features.copy(deep=False)
    for name in features.columns[features.dtypes == "object"]:
        kind = pd.api.types.infer_dtype(features[name])
        if kind == "datetime":
            features[name] = features[name].infer_objects()
        elif kind.startswith("mixed"):
            features[name] = features[name].map(str, na_action="ignore")
    if isinstance(features, gpd.GeoDataFrame):
        free_in_chunks(features.geometry.array)
    for start, end in progress.each(list(zip(starts, [*starts[1:], len(features)], strict=True))):
        yield features.iloc[start:end]


def read_in_chunks(
    address: str | Path,
    progress: Progress = SILENT,
    *,
    is_table: bool = False,
    take_shapes: Callable[[np.ndarray], object] | None = None,
    **options: Any,
) -> gpd.GeoDataFrame:
    """As `pyogrio.read_dataframe`, for a GeoPackage or a shapefile, in which GDAL can skip to a row.

    It skips by counting from the start. So where it `is_table`, all of a GeoPackage's first, rows go by their numbers.
    """
    found: list[gpd.GeoDataFrame] = []
    rows: dict[str, Any] = {"max_features": FIRST_ROWS}
    wanted, info = FIRST_ROWS, None
    while True:
        progress.check()
        found.append(chunk := pyogrio.read_dataframe(address, fid_as_index=True, **rows, **options))
        if take_shapes:
            take_shapes(chunk.geometry.to_numpy())
            found[-1] = chunk.drop(columns=chunk.geometry.name)
        if len(chunk) < wanted:
            break
        last, wanted = int(chunk.index[-1]), max(1, int(CHUNK_VERTICES / _sizes(chunk).mean()))
        if is_table:
            info = info or pyogrio.read_info(address)
            key, table = quoted(info["fid_column"]), quoted(info["layer_name"])
            rows = {
                "where": f"{key} IN (SELECT {key} FROM {table} WHERE {key} > {last} ORDER BY 1 LIMIT {wanted})"
            }
        else:
            # In a shapefile, deleted records count among those to skip.
            skip = last + 1 if str(address).lower().endswith(".shp") else sum(map(len, found))
            rows = {"skip_features": skip, "max_features": wanted}
    if len(found) == 1:
        return _with_own_types(found[0].reset_index(drop=True), address, options)
    found = [chunk for chunk in found if len(chunk)]
    features = pd.concat(found, ignore_index=True)
    if isinstance(features, gpd.GeoDataFrame):
        free_in_chunks(features.geometry.array)
    for name in features.columns[features.dtypes == "object"]:
        # Empty values change the type of some fields, and only in the chunks that hold them.
        if any(chunk[name].dtype != "object" for chunk in found):
            features[name] = features[name].infer_objects()
            if features[name].dtype == "object":
                alone = options | {"columns": [name], "read_geometry": False}
                features[name] = pyogrio.read_dataframe(address, **alone)[name]
    return _with_own_types(features, address, options)


def _with_own_types(features: pd.DataFrame, address: str | Path, options: dict[str, Any]) -> Any:
    """pyogrio gives whole numbers, and yes or no, as decimals once a row is empty."""
    if gapped := {name for name in features.select_dtypes("floating") if features[name].hasnans}:
        info = pyogrio.read_info(address, options.get("layer"), options.get("encoding"))
        for name, kind in zip(info["fields"], info["dtypes"], strict=True):
            if name in gapped and kind.startswith(("int", "bool")):
                features[name] = features[name].astype("boolean" if kind == "bool" else kind.capitalize())
    return features


def free_in_chunks(shapes: Sequence[shapely.Geometry | None]) -> None:
    """Freeing an array of shapes is one long call too, unless Python code runs now and then as they go."""
    for shape in shapes[FREED_AT_ONCE::FREED_AT_ONCE]:
        if shape is not None:
            weakref.finalize(shape, lambda: None).atexit = False


def _sizes(features: pd.DataFrame) -> np.ndarray:
    sizes = np.full(len(features), SHAPE_COST + FIELD_COST * features.shape[1])
    if isinstance(features, gpd.GeoDataFrame):
        sizes += shapely.get_num_coordinates(features.geometry.array)
    return sizes
