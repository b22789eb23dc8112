"""A file of shapes as a user brought it: its layers, its encoding and the quirks of its format."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

from engine.errors import InputError
from engine.io.chunks import read_in_chunks
from engine.io.crs import earthly
from engine.io.datums import datums_agree
from engine.io.files import TABLE_SUFFIXES, require_file
from engine.io.point_table import read_point_table
from engine.io.text import encoding_errors
from engine.io.vector import read_errors
from engine.io.vector_checks import ARCHIVES, IN_ARCHIVES, require_readable
from engine.limits import require_features
from engine.progress import SILENT, Progress
from engine.text import tr

ALL_LAYERS = "*"
KML_DISPLAY = ["altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"]
# GDAL drops the bytes that it cannot convert; this encoding hands over every one.
BYTEWISE = "ISO-8859-1"


def read_user_vectors(
    path: Path, layer: str | None = None, encoding: str | None = None, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    """Read a file as a user brought it. The index counts its features, or its table's rows, from 1."""
    path = require_file(path)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return read_point_table(path, layer, encoding, progress)
    with read_errors(path), encoding_errors(path, encoding), warnings.catch_warnings(action="ignore"):
        require_readable(path)
        layers = _layers(path, progress)
        chosen = choose_layers(path, list(layers), layer)
        with _date_errors(path):
            frames = [_read_layer(path, *layers[name], encoding, progress) for name in chosen]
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
    features = pd.concat(frames, ignore_index=True)
    features.index += 1
    require_features(
        path.name, len(features), int(shapely.get_num_coordinates(features.geometry.array).sum())
    )
    if path.suffix.lower() in (".gpx", ".kml", ".kmz"):
        if "icon" in features:  # GDAL gives the frame of a picture laid on the ground as a polygon.
            features = features[features["icon"].isna() | (features.count_coordinates() != 5)]
        features = features.dropna(axis="columns", how="all").drop(columns=KML_DISPLAY, errors="ignore")
    for field in features.columns[features.dtypes == "object"]:
        features[field] = pd.Series(map(_flat, features[field]), features.index, object)
    return features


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


def _layers(path: Path, progress: Progress) -> dict[str, tuple[str, str]]:
    """Each layer that holds shapes, with the address and the name by which GDAL opens it."""
    addresses = [str(path)]
    if path.suffix.lower() in ARCHIVES:
        members = [name for name in _files_with(path) if not name.startswith("__MACOSX")]
        inside = [name for name in members if name.lower().endswith(IN_ARCHIVES)]
        addresses = [f"/vsizip/{{{path.as_posix()}}}/{name}" for name in inside]
    found: dict[str, tuple[str, str]] = {}
    for address in addresses:
        for name, geometry in pyogrio.list_layers(address):
            progress.check()
            encoding = BYTEWISE if address.lower().endswith(".shp") else None
            count = pyogrio.read_info(address, name, encoding, force_feature_count=True)["features"]
            require_features(path.name, count, 0)
            # A GPX file lists the vertices of its tracks and routes again, as points.
            if geometry and count and name not in ("track_points", "route_points"):
                found[name if name not in found else f"{name} {len(found) + 1}"] = address, name
    return found


def _files_with(path: Path) -> list[str]:
    if path.suffix.lower() not in ARCHIVES:
        return [sibling.name for sibling in path.parent.iterdir()]
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


def _read_layer(
    path: Path, address: str, layer: str, encoding: str | None, progress: Progress
) -> gpd.GeoDataFrame:
    def read(encoding: str | None) -> gpd.GeoDataFrame:
        options = {"layer": layer, "encoding": encoding, "force_2d": True, "on_invalid": "fix"}
        options["mixed_offsets_as_utc"] = False
        if address.lower().endswith((".shp", ".gpkg")):
            return read_in_chunks(address, progress, **options)
        progress.check()
        return pyogrio.read_dataframe(address, **options)  # a text file would be parsed anew for each chunk

    if not address.lower().endswith(".shp"):
        return read(encoding if address.lower().endswith("json") else None)
    declared = any(Path(name).name in (f"{layer}.cpg", f"{layer}.CPG") for name in _files_with(path))
    # ArcGIS also writes names that GDAL does not know, such as System and OEM.
    if declared and not encoding and pyogrio.read_info(address, layer)["encoding"] == "UTF-8":
        return read(None)
    features = read(BYTEWISE)

    def decoded(value: object) -> object:
        return value.encode(BYTEWISE).decode(encoding or "utf-8") if isinstance(value, str) else value

    for column in features.select_dtypes(["object", "string"]):
        features[column] = features[column].map(decoded)
    return features.rename(columns=decoded)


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
