"""What a shapefile cannot hold, dealt with in the open."""

import errno
import re
import struct
from collections.abc import Callable, Iterable
from pathlib import Path

import geopandas as gpd
import shapely

from engine.io.column_texts import column_texts
from engine.io.printable import distinct
from engine.io.vector import write_vectors
from engine.progress import Progress
from engine.text import Phrase
from engine.text.phrases.files import FIELD_RENAMED, FIELDS_RENAMED, NUMBERS_AS_TEXT, TEXT_CUT

NAME_BYTES, TEXT_BYTES = 10, 254
NOT_IN_NAMES = re.compile(r"[\s,:;()]+")
LARGEST = 1e22
KINDS = ("points", "lines", "polygons")


def fit_for_shapefile(features: gpd.GeoDataFrame, notice: Callable[[Phrase], None]) -> gpd.GeoDataFrame:
    features = features.copy()
    fields = list(features.columns.drop("geometry"))
    for field in fields:
        column = features[field]
        if column.dtype.kind == "M":
            timed = (column.dropna() != column.dropna().dt.normalize()).any()
            features[field] = column.dt.strftime("%Y-%m-%dT%H:%M:%S%z" if timed else "%Y-%m-%d")
        elif column.dtype.kind == "f" and (column.abs() >= LARGEST).any():
            notice(NUMBERS_AS_TEXT(field=field))
            features[field] = column.map(str, na_action="ignore")
        elif column.dtype.kind == "O" and (long := int(column_texts(column, _is_long, False).sum())):
            notice(TEXT_CUT(most=TEXT_BYTES, field=field, count=long))
            features[field] = column_texts(column, _cut, None)
    names = dict(
        zip(fields, distinct([NOT_IN_NAMES.sub("_", field) for field in fields], NAME_BYTES), strict=True)
    )
    if changed := [FIELD_RENAMED(field=field, name=name) for field, name in names.items() if field != name]:
        notice(FIELDS_RENAMED(most=NAME_BYTES, changes=changed))
    return features.rename(columns=names)


def _is_long(value: object) -> bool:
    return _cut(value) != value


def _cut(value: object) -> object:
    return value.encode()[:TEXT_BYTES].decode(errors="ignore") if isinstance(value, str) else value


def by_kind(features: gpd.GeoDataFrame) -> dict[str, gpd.GeoDataFrame]:
    """Polygons, lines and points apart, in that order: a shapefile holds one kind."""
    dimensions = shapely.get_dimensions(features.geometry.array).clip(0)
    return {KINDS[n]: features[dimensions == n] for n in (2, 1, 0) if (dimensions == n).any()}


def write_shapefile(path: Path, tables: Iterable[gpd.GeoDataFrame], kind: str, progress: Progress) -> None:
    """`kind` is that of the shapes, such as `MultiPolygon`."""
    count = 0
    for n, table in enumerate(tables):
        write_vectors(
            path, table, progress, append=n > 0, geometry_type=kind, promote_to_multi=kind == "MultiPoint"
        )
        count += len(table)
    _verify(path, count)


def _verify(path: Path, count: int) -> None:
    """GDAL only logs a write that fails while the files close, as on a full disk."""

    def header(suffix: str) -> bytes:
        with path.with_suffix(suffix).open("rb") as file:
            return file.read(100).ljust(100)

    records, start, length = struct.unpack_from("<IHH", header(".dbf"), 4)
    [words] = struct.unpack_from(">I", header(".shp"), 24)
    least = {
        ".shp": max(2 * words, 100 + 12 * count),
        ".shx": 100 + 8 * count,
        ".dbf": start + count * length,
    }
    sizes = {file.suffix: file.stat().st_size for file in path.parent.iterdir() if file.stem == path.stem}
    if records != count or any(size < least.get(suffix, 1) for suffix, size in sizes.items()):
        raise OSError(errno.EIO, f"{path.name} was cut short")
