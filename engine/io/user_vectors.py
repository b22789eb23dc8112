"""A file of shapes as a user brought it: its layers, its encoding and the quirks of its format."""

import json
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.io.balloons import with_balloon_fields
from engine.io.chunks import read_in_chunks
from engine.io.crs import earthly
from engine.io.datums import datums_agree
from engine.io.files import ARCHIVES, IN_ARCHIVES, TABLE_SUFFIXES, require_file
from engine.io.gdal_file import GdalFile, GdalLayer, open_gdal_file
from engine.io.place_columns import find_places, with_places
from engine.io.tables import read_table_file
from engine.io.text import encoding_errors
from engine.io.vector import read_errors, require_few_fields
from engine.io.vector_checks import require_readable
from engine.limits import require_features
from engine.progress import SILENT, Progress
from engine.text import tr
from engine.text.phrases import imports as words

ALL_LAYERS = "*"
KML_DISPLAY = ["altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"]
# GDAL drops the bytes that it cannot convert; this encoding hands over every one.
BYTEWISE = "ISO-8859-1"
SHAPEFILE = "ESRI Shapefile"
Source = tuple[str, GdalFile, GdalLayer]
"""A layer, with its open file and the address of that."""


def read_user_vectors(
    path: Path, layer: str | None = None, encoding: str | None = None, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    """As `read_user_file`, where there is no DEM by which to judge a table's columns."""
    found = read_user_file(path, layer, encoding, progress)
    if isinstance(found, gpd.GeoDataFrame):
        return found
    return with_places(found, find_places(found, path, None), path, progress)


def read_user_file(
    path: Path, layer: str | None = None, encoding: str | None = None, progress: Progress = SILENT
) -> pd.DataFrame:
    """A layer with its shapes, or a table of text. The index counts its features, or its rows, from 1."""
    path = require_file(path)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return read_table_file(path, layer, encoding, progress)
    with (
        read_errors(path),
        encoding_errors(path, encoding),
        warnings.catch_warnings(action="ignore"),
        ExitStack() as stack,
    ):
        require_readable(path)
        layers = _layers(path, stack, progress)
        chosen = choose_layers(path, list(layers), layer)
        with _date_errors(path):
            frames = [_read_layer(*layers[name], encoding, progress) for name in chosen]
        drivers = {layers[name][1].driver for name in chosen}
    if len(frames) > 1:
        crs = frames[0].crs
        if not all(datums_agree(crs, frame.crs) for frame in frames if earthly(crs) and earthly(frame.crs)):
            raise InputError(
                tr("The layers of {path} are on different datums.", path=path),
                tr("Add them one at a time."),
                field="layer",
                choices=tuple(chosen),
            )
        frames = [frame.to_crs(crs) if crs and frame.crs else frame for frame in frames]
        frames = [frame.assign(layer_name=name) for frame, name in zip(frames, chosen, strict=True)]
    features = joined(frames)
    require_features(
        path.name, len(features), int(shapely.get_num_coordinates(features.geometry.array).sum())
    )
    if drivers & {"GPX", "KML", "LIBKML"}:
        if "icon" in features:  # GDAL gives the frame of a picture laid on the ground as a polygon.
            features = features[features["icon"].isna() | (features.count_coordinates() != 5)]
        features = features.dropna(axis="columns", how="all").drop(columns=KML_DISPLAY, errors="ignore")
        features = with_balloon_fields(features, progress)
    for field in features.columns[features.dtypes == "object"]:
        features[field] = pd.Series(map(_flat, features[field]), features.index, object)
    return features


def joined(frames: list[gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    """Numbered from 1. Whole numbers and yes or no keep their type where another frame lacks their field."""
    if len(frames) > 1:
        frames = [
            frame.assign(**frame.select_dtypes(["integer", "bool"]).convert_dtypes()) for frame in frames
        ]
    features = pd.concat(frames, ignore_index=True)
    return features.set_axis(features.index + 1)


def _flat(value: object) -> object:
    """The lists and objects that GeoJSON and GML allow in a field, as text.

    So too the times of a field with several offsets from UTC, since as one type some would change their day.
    """
    if isinstance(value, datetime) and value is not pd.NaT:
        return value.isoformat()
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else value


def choose_layers(path: Path, names: list[str], wanted: str | None) -> list[str]:
    if not names:
        raise InputError(
            tr("{path} holds no points, lines or polygons.", path=path),
            tr("Choose another file."),
            field="file",
        )
    if wanted == ALL_LAYERS or (wanted is None and len(names) == 1):
        return names
    if matching := [name for name in names if name.casefold() == (wanted or "").casefold()]:
        return matching[:1]
    if wanted is None:
        cause = tr("{path} holds several layers.", path=path)
    else:
        cause = tr("{path} has no layer '{layer}'.", path=path, layer=wanted)
    raise InputError(
        cause,
        tr("Choose one of: {names}; or {all} for all of them.", names=", ".join(names), all=ALL_LAYERS),
        field="layer",
        choices=(*names, ALL_LAYERS),
    )


def _layers(path: Path, stack: ExitStack, progress: Progress) -> dict[str, Source]:
    """Each layer that holds shapes. The files stay open, since GDAL parses a text file whenever it opens it."""
    found: dict[str, Source] = {}
    for address in _addresses(path):
        file = stack.enter_context(open_gdal_file(address))
        for layer in file.layers():
            progress.check()
            require_features(path.name, layer.count, 0)
            # A GPX file lists the vertices of its tracks and routes again, as points.
            if layer.name not in ("track_points", "route_points"):
                name = layer.name if layer.name not in found else f"{layer.name} {len(found) + 1}"
                found[name] = address, file, layer
    return found


def _addresses(path: Path) -> list[str]:
    """GDAL can open a KMZ itself, but then drops the fields that its schema declares."""
    if path.suffix.lower() not in ARCHIVES:
        return [str(path)]
    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
    # A geodatabase is a folder.
    inside = [re.sub(r"(?i)(?<=\.gdb)/.*", "", name) for name in members]
    inside = [name for name in dict.fromkeys(inside) if name.lower().endswith((*IN_ARCHIVES, ".gdb"))]
    return [f"/vsizip/{{{path.as_posix()}}}/{name}" for name in inside]


def _read_layer(
    address: str, file: GdalFile, layer: GdalLayer, encoding: str | None, progress: Progress
) -> gpd.GeoDataFrame:
    options = {"force_2d": True, "on_invalid": "fix", "mixed_offsets_as_utc": False}
    if file.driver == SHAPEFILE:
        if layer.encoding and not encoding:
            features = _read(address, layer, progress, layer=layer.name, **options)
            _note_encoding(features, layer, progress)
            return features
        features = _read(address, layer, progress, layer=layer.name, encoding=BYTEWISE, **options)
        return _decoded(features, encoding or "utf-8")
    if file.driver == "GPKG":
        features = _read(address, layer, progress, layer=layer.name, **options)
    else:
        # Other formats cannot be read in chunks, and one long call would freeze the window.
        require_few_fields(len(layer.fields))
        with tempfile.TemporaryDirectory(prefix="scarpline-") as folder:
            file.copy_layer(layer.name, copy := Path(folder, "copy.gpkg"), progress)
            features = _read(copy, layer, progress, encoding=encoding, **options)
        if len(features.columns) == len(layer.fields) + 1 and "geometry" not in layer.fields and not encoding:
            features.columns = [*layer.fields, "geometry"]
    for index, labels in layer.labels.items():
        field = features.columns[index]
        codes = features[field].convert_dtypes().astype("string")
        features[field] = codes.map(labels).fillna(codes).astype("str").where(codes.notna())
    return _with_closed_lines_filled(features) if file.driver == "DXF" else features


def _read(address: str | Path, source: GdalLayer, progress: Progress, **options: Any) -> gpd.GeoDataFrame:
    """pyogrio puts the shapes in the place of a field called `geometry`, so that one is read again."""
    features = read_in_chunks(address, progress, **options)
    if "geometry" in source.fields:
        name, shapes = "geometry_text", features.geometry
        while name in features:
            name += "_input"
        alone = read_in_chunks(address, progress, columns=["geometry"], read_geometry=False, **options)
        fields = pd.DataFrame(features).assign(geometry=alone["geometry"]).rename(columns={"geometry": name})
        return gpd.GeoDataFrame(fields, geometry=shapes)
    return features


def _decoded(features: gpd.GeoDataFrame, encoding: str) -> gpd.GeoDataFrame:
    def decoded(value: object) -> object:
        return value.encode(BYTEWISE).decode(encoding) if isinstance(value, str) else value

    for column in features.select_dtypes(["object", "string"]):
        features[column] = features[column].map(decoded)
    return features.rename(columns=decoded)


def _note_encoding(features: gpd.GeoDataFrame, layer: GdalLayer, progress: Progress) -> None:
    """Many programs state a Western encoding whatever they write, so the user should check it."""
    texts = features.select_dtypes(["object", "string"])
    odd = (text for field in texts for text in texts[field].dropna().unique() if not str(text).isascii())
    if layer.encoding != "UTF-8" and (example := next(odd, None)):
        progress.notice(words.STATED_ENCODING(encoding=layer.encoding, example=str(example)[:40]))


def _with_closed_lines_filled(features: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """CAD has no polygons: an outline is a closed line."""
    shapes = features.geometry.to_numpy().copy()
    closed = (shapely.get_type_id(shapes) == 1) & shapely.is_closed(shapes)
    closed &= shapely.get_num_coordinates(shapes) > 3
    shapes[closed] = [shapely.Polygon(line) for line in shapes[closed]]
    return features.set_geometry(gpd.GeoSeries(shapes, features.index, features.crs))


@contextmanager
def _date_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if not str(error).startswith(("day ", "month ", "year ")):
            raise
        raise InputError(
            tr(
                "A date field of {path} holds a date that does not exist ({reason}).",
                path=path,
                reason=str(error),
            ),
            tr("Correct or empty it, or change the field to text."),
            field="file",
        ) from error
