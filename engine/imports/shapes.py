"""Shapes from a user's file, of whatever format, in the project's coordinates."""

from collections.abc import Collection, Iterable
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from pyproj import CRS

from engine.errors import InputError
from engine.grid import Grid
from engine.imports.placer import Placer
from engine.imports.request import OnFilter, Request
from engine.imports.utm_zones import in_their_zones
from engine.inventory.cleaning import LINE, POINT, SHAPE_NAMES, Duplicates, clean, keep_clear_of
from engine.io.crs import could_be_degrees, earthly, parse_crs, require_local_metres, same_crs
from engine.io.datums import shifted_crs
from engine.io.files import TABLE_SUFFIXES, is_vector
from engine.io.row_filter import filter_rows
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import ROW_FIELD, write_vectors
from engine.text import listed_ids, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.shapes import CleaningRecord

ANY_SHAPE = tuple(SHAPE_NAMES)


def read_shapes(
    path: Path, placer: Placer, margin: float = 0, on_filter: OnFilter | None = None
) -> gpd.GeoDataFrame:
    options, progress = placer.options, placer.progress
    if is_vector(path):
        features = read_user_vectors(path, options.layer, options.encoding, progress)
    else:
        from engine.imports.patches import read_patches  # loads numba

        features = read_patches(path, options.band, progress.part(0, 0.2))
    progress.update(0.2)
    if options.where:
        whole, features = features, filter_rows(features, options.where, path.name)
        if on_filter:
            on_filter(whole, features)
        progress.notice(words.FILTERED(where=options.where, kept=len(features), count=len(whole)))
    if not len(features) or not np.isfinite(features.total_bounds).all():
        raise InputError(
            tr("{path} holds no points, lines or polygons.", path=path),
            tr("Choose another file."),
            field="file",
        )
    require_local_metres(path.name, features.crs, stated := parse_crs(options.crs))
    if path.suffix.lower() in TABLE_SUFFIXES:
        features = in_their_zones(path.name, features, stated, placer.grid, progress)
        stated = None if features.crs else stated
    own = earthly(features.crs)
    bounds = _bulk_bounds(features)
    # GeoJSON claims degrees whatever its coordinates are.
    own = None if own and own.is_geographic and not could_be_degrees(bounds) else own
    return on_grid(features, placer.locate(path.name, bounds, own, stated, margin), placer.grid)


def on_grid(features: gpd.GeoDataFrame, crs: CRS | None, grid: Grid) -> gpd.GeoDataFrame:
    if not same_crs(crs, target := shifted_crs(grid)):
        features = features.set_crs(crs, allow_override=True).to_crs(target)
    return features.set_crs(grid.crs, allow_override=True)


def requested_shapes(
    request: Request, margin: float = 0, on_filter: OnFilter | None = None
) -> gpd.GeoDataFrame:
    frames = [read_shapes(path, request.placer, margin, on_filter) for path in request.paths]
    if len(frames) == 1:
        return frames[0]
    joined = pd.concat(frames, ignore_index=True)
    return joined.set_axis(joined.index + 1)


def usable_shapes(
    request: Request,
    features: gpd.GeoDataFrame,
    dimensions: Collection[int],
    *,
    duplicates: Duplicates | None = None,
) -> tuple[gpd.GeoDataFrame, CleaningRecord]:
    """Repair what can be repaired, keep the rest beside the item, and say which is which."""
    cleaned = clean(features, dimensions, duplicates)
    notice, set_aside = request.progress.notice, {}
    if cleaned.kept.empty:
        if POINT not in dimensions:
            cause = tr("{name} holds no polygons.", name=request.file_name)
        elif LINE not in dimensions:
            cause = tr("{name} holds no polygons or points.", name=request.file_name)
        else:
            cause = tr("{name} holds no points, lines or polygons.", name=request.file_name)
        raise InputError(cause, tr("Choose another file, layer or role."), field="file")
    if len(cleaned.repaired):
        notice(words.REPAIRED(ids=listed_ids(cleaned.repaired)))
    for reason, rows in cleaned.set_aside.groupby(cleaned.set_aside):
        notice(words.SET_ASIDE[reason](ids=listed_ids(rows.index)))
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
        request.progress.notice(words.FIELD_RENAMED(old=old, new=new))
    return features


def named_field(
    request: Request, features: gpd.GeoDataFrame, candidates: Collection[str], unclear: str
) -> str:
    """The field that the user named, or the only one of `candidates`. `unclear` is the cause if it is neither."""
    wanted = request.options.field
    fields = list(features.columns.drop("geometry"))
    if wanted is None and len(candidates) == 1:
        return next(iter(candidates))
    if matching := [field for field in fields if field.casefold() == (wanted or "").casefold()]:
        return next((field for field in matching if field == wanted), matching[0])
    offered = list(candidates) or fields
    if not offered:
        raise InputError(
            tr("{name} has no fields.", name=request.file_name),
            tr("A shapefile needs its .dbf file beside it."),
            field="file",
        )
    examples = (
        f"{field} ({', '.join(str(v)[:20] for v in features[field].dropna().unique()[:2])})"
        for field in offered
    )
    raise InputError(
        tr("{name} has no field '{field}'.", name=request.file_name, field=wanted) if wanted else unclear,
        tr("Choose one of: {choices}.", choices="; ".join(examples)),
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
