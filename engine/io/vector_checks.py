"""What can be told of a user's file of shapes at once, before GDAL reads it."""

import struct
import zipfile
from pathlib import Path

from engine.errors import InputError
from engine.io.files import ARCHIVES, IN_ARCHIVES
from engine.limits import require_bytes
from engine.text import tr


def require_readable(path: Path) -> None:
    size = path.stat().st_size
    if path.is_file() and path.suffix.lower() in ARCHIVES:
        with zipfile.ZipFile(path) as archive:
            size = max(
                (
                    m.file_size
                    for m in archive.infolist()
                    if m.filename.lower().endswith((*IN_ARCHIVES, ".gdbtable"))
                ),
                default=0,
            )
    require_bytes(path.name, size)
    if path.suffix.lower() == ".shp":
        _require_whole_shapefile(path, size)


def _require_whole_shapefile(path: Path, size: int) -> None:
    """GDAL reads what is there, and says nothing of the shapes that are lost."""
    parts = {part.suffix.lower(): part for part in path.parent.iterdir() if part.stem == path.stem}
    if size < 2 * _header_number(path, ">24xI"):
        cause = tr("{path} is cut short.", path=path)
    elif {".dbf", ".shx"} <= parts.keys():
        rows, shapes = _header_number(parts[".dbf"], "<4xI"), (parts[".shx"].stat().st_size - 100) // 8
        if rows == shapes:
            return
        cause = tr(
            "The number of shapes in {path} is {shapes:,}, but the number of rows in its .dbf file is {rows:,}.",
            path=path,
            shapes=max(shapes, 0),
            rows=rows,
        )
    else:
        return
    raise InputError(cause, tr("Copy its .shp, .shx and .dbf files again, together."), field="file")


def _header_number(path: Path, layout: str) -> int:
    size = struct.calcsize(layout)
    with path.open("rb") as file:
        return struct.unpack(layout, file.read(size).ljust(size, b"\0"))[0]
