"""Shapes from a user's file, of whatever format, in the project's coordinates."""

from collections.abc import Collection, Iterable
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.grid import Grid
from engine.imports.options import AddOptions
from engine.imports.request import Request
from engine.inventory.cleaning import SHAPE_NAMES, clean, keep_clear_of
from engine.io.crs import could_be_degrees, earthly, locate, parse_crs, require_local_metres, same_crs
from engine.io.files import is_vector
from engine.io.row_filter import filter_rows
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import ROW_FIELD, write_vectors
from engine.progress import Progress
from engine.text import listed_ids
from engine.workflow.kinds.shapes import CleaningRecord

ANY_SHAPE = tuple(SHAPE_NAMES)


def read_shapes(
    path: Path, options: AddOptions, grid: Grid, progress: Progress, margin: float = 0
) -> gpd.GeoDataFrame:
    if is_vector(path):
        features = read_user_vectors(path, options.layer, options.encoding, progress)
    else:
        from engine.imports.patches import read_patches  # loads numba

        features = read_patches(path, options.band, progress.part(0, 0.2))
    progress.update(0.2)
    if options.where:
        total, features = len(features), filter_rows(features, options.where, path.name)
        progress.notice(f"The filter {options.where} kept {len(features):,} of {total:,} rows.")
    if not len(features) or not np.isfinite(features.total_bounds).all():
        raise InputError(f"{path} holds no points, lines or polygons.", "Choose another file.", field="file")
    require_local_metres(path.name, features.crs, stated := parse_crs(options.crs))
    own = earthly(features.crs)
    bounds = _bulk_bounds(features)
    # GeoJSON claims degrees whatever its coordinates are.
    own = None if own and own.is_geographic and not could_be_degrees(bounds) else own
    crs = locate(path.name, bounds, own, stated, grid, progress.notice, margin)
    if not same_crs(crs, earthly(grid.crs)):
        features = features.set_crs(crs, allow_override=True).to_crs(grid.crs)
    return features.set_crs(grid.crs, allow_override=True)


def requested_shapes(request: Request, margin: float = 0) -> gpd.GeoDataFrame:
    frames = [
        read_shapes(path, request.options, request.grid, request.progress, margin) for path in request.paths
    ]
    if len(frames) == 1:
        return frames[0]
    joined = pd.concat(frames, ignore_index=True)
    return joined.set_axis(joined.index + 1)


def usable_shapes(
    request: Request,
    features: gpd.GeoDataFrame,
    dimensions: Collection[int],
    *,
    drop_duplicates: bool = False,
) -> tuple[gpd.GeoDataFrame, CleaningRecord]:
    """Repair what can be repaired, keep the rest beside the item, and say which is which."""
    cleaned = clean(features, dimensions, drop_duplicates=drop_duplicates)
    notice, set_aside = request.progress.notice, {}
    if cleaned.kept.empty:
        wanted = " or ".join(SHAPE_NAMES[dimension] for dimension in dimensions)
        raise InputError(
            f"{request.file_name} holds no {wanted}.", "Choose another file, layer or role.", field="file"
        )
    if len(cleaned.repaired):
        notice(f"Invalid shapes were repaired: {listed_ids(cleaned.repaired)}.")
    for reason, rows in cleaned.set_aside.groupby(cleaned.set_aside):
        notice(f"Set aside ({reason}): {listed_ids(rows.index)}.")
        set_aside[reason] = rows.index.tolist()
    if len(cleaned.set_aside):
        aside, _ = keep_clear_of(features.loc[cleaned.set_aside.index], ["reason", ROW_FIELD])
        write_vectors(request.draft.path("set-aside.gpkg"), aside.assign(reason=cleaned.set_aside))
    request.progress.update(0.4)
    return cleaned.kept, CleaningRecord(repaired=cleaned.repaired.tolist(), set_aside=set_aside)


def with_clear_fields(
    request: Request, features: gpd.GeoDataFrame, ours: Iterable[str] = ()
) -> gpd.GeoDataFrame:
    features, renamed = keep_clear_of(features, ("geometry", ROW_FIELD, *ours))
    for old, new in renamed.items():
        request.progress.notice(f"The field {old} is kept as {new}, since its name is taken.")
    return features


def named_field(
    request: Request, features: gpd.GeoDataFrame, candidates: Collection[str], holding: str
) -> str:
    """The field that the user named, or the only one of `candidates`."""
    wanted = request.options.field
    fields = list(features.columns.drop("geometry"))
    if wanted is None and len(candidates) == 1:
        return next(iter(candidates))
    if matching := [field for field in fields if field.casefold() == (wanted or "").casefold()]:
        return next((field for field in matching if field == wanted), matching[0])
    offered = list(candidates) or fields
    if not offered:
        raise InputError(
            f"{request.file_name} has no fields.", "A shapefile needs its .dbf file beside it.", field="file"
        )
    examples = (
        f"{field} ({', '.join(str(v)[:20] for v in features[field].dropna().unique()[:2])})"
        for field in offered
    )
    cause = f"has no field '{wanted}'" if wanted else f"does not show which field holds {holding}"
    raise InputError(
        f"{request.file_name} {cause}.",
        f"Choose one of: {'; '.join(examples)}.",
        field="field",
        choices=tuple(offered),
    )


def _bulk_bounds(features: gpd.GeoDataFrame) -> tuple[float, float, float, float]:
    """The extent, leaving out points at 0, 0: a receiver's way to say that it had no position."""
    bounds = features.bounds.dropna()
    placed = bounds[(bounds != 0).any(axis=1)]
    bounds = bounds if placed.empty else placed
    # One lost decimal point must not make a table of degrees pass for metres.
    in_degrees = (bounds[["miny", "maxy"]].abs() <= 90).all(axis=1) & (bounds.abs() <= 360).all(axis=1)
    bounds = bounds[in_degrees] if in_degrees.mean() > 0.5 else bounds
    return bounds.minx.min(), bounds.miny.min(), bounds.maxx.max(), bounds.maxy.max()
