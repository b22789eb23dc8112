"""Shapes from a user's file, of whatever format, in the project's coordinates."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from pyproj import CRS

from engine.errors import InputError
from engine.grid import Grid
from engine.imports.absences import presence_filter
from engine.imports.columns import chosen_columns, imports_with_columns, same_form
from engine.imports.placer import Placer
from engine.imports.request import OnFilter, Request
from engine.imports.utm_zones import in_their_zones
from engine.inventory.cleaning import LINE, POINT, SHAPE_NAMES, Duplicates, clean, keep_clear_of
from engine.io.crs import could_be_degrees, earthly, parse_crs, require_local_metres, same_crs
from engine.io.datums import shifted_crs
from engine.io.file_kinds import is_vector
from engine.io.geopackage import ROW_FIELD
from engine.io.place_columns import DemExtent, PlaceColumns, find_places, with_places
from engine.io.row_filter import filter_rows
from engine.io.user_vectors import joined, read_user_file
from engine.io.vector import write_vectors
from engine.progress import Progress
from engine.project import Item, Layer, Style
from engine.text import listed_ids, sentences, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.shapes import CleaningRecord, ColumnRecord

ANY_SHAPE = tuple(SHAPE_NAMES)
NO_COLUMNS = ColumnRecord()


def read_shapes(path: Path, placer: Placer, margin: float = 0) -> gpd.GeoDataFrame:
    return Reading(placer, margin=margin).shapes(path)


@dataclass
class Reading:
    """One import's way from files to shapes on the grid. It notes what it takes each column for."""

    placer: Placer
    earlier: Sequence[Item] = ()
    """The items whose choices of columns may be used again."""
    margin: float = 0
    on_filter: OnFilter | None = None
    columns: ColumnRecord = NO_COLUMNS

    def shapes(self, path: Path) -> gpd.GeoDataFrame:
        options, progress = self.placer.options, self.placer.progress
        if is_vector(path):
            return self.placed(path, self.rows(path, progress))
        from engine.imports.patches import read_patches  # loads numba

        return self.placed(path, read_patches(path, options.band, progress.part(0, 0.2), options.layer))

    def rows(self, path: Path, progress: Progress) -> pd.DataFrame:
        options = self.placer.options
        try:
            return read_user_file(path, options.layer, options.encoding, progress)
        except InputError as error:
            used = [record.encoding for _, record in imports_with_columns(self.earlier) if record.encoding]
            if error.field != "encoding" or not used:
                raise
            cause = sentences(error.cause, tr("An earlier file was read as {encoding}.", encoding=used[0]))
            choices = tuple(dict.fromkeys((*used, *error.choices)))
            raise InputError(cause, error.remedy, field="encoding", choices=choices) from error

    def placed(self, path: Path, rows: pd.DataFrame) -> gpd.GeoDataFrame:
        """`rows` is left as it is, so that a preview can place it again."""
        options, progress = self.placer.options, self.placer.progress
        self.columns = chosen_columns(path.name, rows, options, self.earlier, progress)
        stated, is_table = parse_crs(options.crs), not isinstance(rows, gpd.GeoDataFrame)
        features = self._from_table(path, rows, stated) if is_table else rows
        progress.update(0.2)
        features = self._filtered(path.name, features)
        if not len(features) or not np.isfinite(features.total_bounds).all():
            raise InputError(
                tr("{path} holds no points, lines or polygons.", path=path),
                tr("Choose another file."),
                field="file",
            )
        require_local_metres(path.name, features.crs, stated)
        if is_table and (zone := self.columns.zone) != "":
            features, zone = in_their_zones(path.name, features, zone, stated, self.placer.grid, progress)
            self.note(zone=zone)
            stated = None if features.crs else stated
        return on_grid(features, self._system(path.name, features, stated), self.placer.grid)

    def note(self, **taken: str | None) -> None:
        self.columns = self.columns.model_copy(update=taken)

    def _from_table(self, path: Path, table: pd.DataFrame, stated: CRS | None) -> gpd.GeoDataFrame:
        given = PlaceColumns(self.columns.x, self.columns.y, self.columns.shape)
        found = find_places(table, path, DemExtent(self.placer.grid, stated), given)
        self.note(x=found.x or given.x, y=found.y or given.y, shape=found.shape or given.shape)
        self.placer.progress.notice(words.COORDINATE_COLUMNS(columns=found.name))
        return with_places(table, found, path, self.placer.progress)

    def _filtered(self, name: str, features: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        marked = self.columns.presence_field
        present = presence_filter(name, features[marked]) if marked else None
        for where in filter(None, (present, self.placer.options.where)):
            whole, features = features, filter_rows(features, where, name)
            if self.on_filter and where is not present:
                self.on_filter(whole, features)
            self.placer.progress.notice(words.FILTERED(where=where, kept=len(features), count=len(whole)))
        return features

    def _system(self, name: str, features: gpd.GeoDataFrame, stated: CRS | None) -> CRS | None:
        own, bounds = earthly(features.crs), _bulk_bounds(features)
        # GeoJSON claims degrees whatever its coordinates are.
        own = None if own and own.is_geographic and not could_be_degrees(bounds) else own
        try:
            return self.placer.locate(name, bounds, own, stated, self.margin)
        except InputError as error:
            if error.field != "crs":
                raise
            columns = self.columns.shape or ", ".join(filter(None, (self.columns.x, self.columns.y)))
            taken = str(words.COORDINATE_COLUMNS(columns=columns)) if columns else None
            before = same_form(self.earlier, self.columns.headings)
            choices = (before[1].crs,) if before and before[1].crs and not stated else ()
            raise InputError(
                sentences(error.cause, taken), error.remedy, field="crs", choices=choices
            ) from error


def on_grid(features: gpd.GeoDataFrame, crs: CRS | None, grid: Grid) -> gpd.GeoDataFrame:
    if not same_crs(crs, target := shifted_crs(grid)):
        features = features.set_crs(crs, allow_override=True).to_crs(target)
    return features.set_crs(grid.crs, allow_override=True)


def requested_shapes(
    request: Request, margin: float = 0, on_filter: OnFilter | None = None
) -> gpd.GeoDataFrame:
    """It also fills in `request.columns`, from the first file."""
    frames = []
    for path in request.paths:
        reading = Reading(request.placer, request.project.items, margin, on_filter)
        frames.append(reading.shapes(path))
        request.columns = request.columns or reading.columns
    return frames[0] if len(frames) == 1 else joined(frames)


def usable_shapes(
    request: Request,
    features: gpd.GeoDataFrame,
    dimensions: Collection[int],
    *,
    duplicates: Duplicates | None = None,
) -> tuple[gpd.GeoDataFrame, CleaningRecord]:
    """Repair what can be repaired, keep the rest beside the item, and say which is which."""
    cleaned = clean(features, dimensions, duplicates, request.columns.date_field if request.columns else None)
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
    return cleaned.kept, CleaningRecord(
        columns=request.columns, repaired=cleaned.repaired.tolist(), set_aside=set_aside
    )


def with_clear_fields(
    request: Request, features: gpd.GeoDataFrame, ours: Iterable[str] = ()
) -> gpd.GeoDataFrame:
    features, renamed = keep_clear_of(features, ("geometry", ROW_FIELD, *ours))
    for old, new in renamed.items():
        request.progress.notice(words.FIELD_RENAMED(old=old, new=new))
    return features


def store_shapes(request: Request, file: str, shapes: gpd.GeoDataFrame, colour: str, fill: float) -> None:
    """As the item's one layer."""
    write_vectors(request.draft.path(file), with_clear_fields(request, shapes), request.progress.part(0.6, 1))
    request.draft.layers = [Layer(file=file, style=Style(kind="shapes", colour=colour, fill=fill))]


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
