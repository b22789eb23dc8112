"""The one vector reader and writer. `user_vectors` adds what users' own files need."""

import errno
import sqlite3
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from engine.errors import InputError, LimitError
from engine.grid import Bounds
from engine.io.chunks import chunks, read_in_chunks
from engine.io.files import NEVER_EDITED
from engine.io.gdal_file import open_gdal_file  # It also unloads the drivers that are not allowed.
from engine.io.geopackage import ROW_FIELD, SHAPE_FIELD, settled
from engine.progress import SILENT, Progress
from engine.text import tr, trn

# SQLite allows 2,000 columns, and the row's number and its shape take two.
MAX_FIELDS = 1998

# Without the time of writing in it, the same content gives the same file and so the same identity.
pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": NEVER_EDITED})
# Whoever moves a file into place flushes it. GDAL would wait for the disk at each chunk, holding the GIL.
pyogrio.set_gdal_config_options({"OGR_SQLITE_SYNCHRONOUS": "OFF"})
# Our paths are never URIs. pyogrio would cut one at a ! or a ;, and then read or write another file.
pyogrio.util._parse_uri = lambda path: (path, "", "")


def read_vectors(
    path: Path,
    *,
    bounds: Bounds | None = None,
    columns: Sequence[str] | None = None,
    progress: Progress = SILENT,
) -> gpd.GeoDataFrame:
    """Read a project's own file; `bounds` keeps to the features that touch it."""
    with read_errors(path), settled(path):
        require_geopackage(path)
        return read_in_chunks(path, progress, is_table=bounds is None, bbox=bounds, columns=columns)


def read_fields(
    path: Path,
    columns: Sequence[str] | None = None,
    progress: Progress = SILENT,
    take_shapes: Callable[[np.ndarray], object] | None = None,
) -> pd.DataFrame:
    """As `read_vectors`, without the shapes. `take_shapes` gets those chunk by chunk, so that none need be kept."""
    with read_errors(path), settled(path):
        require_geopackage(path)
        return read_in_chunks(
            path,
            progress,
            is_table=True,
            columns=columns,
            read_geometry=bool(take_shapes),
            take_shapes=take_shapes,
        )


def field_names(path: Path) -> list[str]:
    return list(read_vectors(path, bounds=(0, 0, 0, 0)).columns.drop("geometry"))


def write_vectors(
    path: Path,
    features: gpd.GeoDataFrame,
    progress: Progress = SILENT,
    *,
    indexed: bool = True,
    **options: object,
) -> None:
    """Write a file whose extension picks the format. `options` go to pyogrio."""
    if path.suffix.lower() == ".gpkg":
        require_few_fields(len(features.columns.drop("geometry", errors="ignore")))
        names = {"FID": ROW_FIELD, "GEOMETRY_NAME": SHAPE_FIELD, "SPATIAL_INDEX": "NO"}
        options = {"layer_options": names, "dataset_options": {"VERSION": "1.2"}} | options
    if isinstance(features, gpd.GeoDataFrame) and "geometry_type" not in options:
        kinds = set(features.geom_type.dropna())
        options["geometry_type"] = kinds.pop() if len(kinds) == 1 else "Unknown"
    with _write_errors(path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        for chunk in chunks(features, progress):
            pyogrio.write_dataframe(chunk, path, **options)
            options["append"] = True
    if indexed and path.suffix.lower() == ".gpkg":
        add_index(path, options.get("layer"))


def require_geopackage(path: Path) -> None:
    """GDAL goes by content, not by name, and other formats can name further files."""
    with Path(path).open("rb") as file:
        head = file.read(72)
    if not (head.startswith(b"SQLite format 3\0") and head[68:70] == b"GP"):
        raise DataSourceError("it is no GeoPackage")


def require_few_fields(count: int) -> None:
    if count > MAX_FIELDS:
        raise LimitError(
            trn(
                "The table would have {count:,} field, and a GeoPackage holds at most {most:,}.",
                "The table would have {count:,} fields, and a GeoPackage holds at most {most:,}.",
                count,
                most=MAX_FIELDS,
            ),
            tr("Use a copy of the file with only the fields that you need."),
            field="file",
        )


def add_index(path: Path, layer: object = None) -> None:
    with _write_errors(path):
        info = pyogrio.read_info(path, layer)
        if not info["geometry_type"] or info["capabilities"]["fast_spatial_filter"]:
            return
        with open_gdal_file(str(path.absolute()), write=True) as file:
            file.index_shapes(info["layer_name"])
        # GDAL keeps quiet if it fails, as on a full disk.
        if not pyogrio.read_info(path, layer)["capabilities"]["fast_spatial_filter"]:
            raise DataLayerError("it was cut short")


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (DataSourceError, DataLayerError) as error:
        raise OSError(errno.EIO, f"{path.name} could not be written: {error}") from error


@contextmanager
def read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (DataSourceError, DataLayerError, sqlite3.Error, zipfile.BadZipFile, OSError) as error:
        remedy = tr(
            "Copy it again, or choose a shapefile, GeoPackage, GeoJSON, KML, GPX, MapInfo, DXF, CSV or XLSX file."
        )
        if path.suffix.lower() == ".shp":
            remedy = tr("A shapefile is several files: copy its .shp, .shx, .dbf and .prj into one folder.")
        raise InputError(
            tr("{path} cannot be read as shapes: it is damaged, incomplete or of another kind.", path=path),
            remedy,
            field="file",
        ) from error
