"""Change single rows of a project's own GeoPackage, each time in one SQLite transaction."""

import errno
import sqlite3
import struct
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from engine.errors import ProjectError
from engine.text import tr

ROW_FIELD, SHAPE_FIELD = "scarpline_row", "geometry"
"""The usual names, `fid` and `geom`, often come in as a user's own fields."""
WAIT_SECONDS = 2.0
ROWS_AT_ONCE = 5000
NUMBER_KINDS = {"BOOLEAN", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "FLOAT", "DOUBLE", "REAL"}
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)
_EMPTY = 0x10

_locks: dict[Path, threading.RLock] = {}


@contextmanager
def settled(path: Path) -> Iterator[None]:
    """Hold this while GDAL reads a file that may be edited.

    GDAL brings its own SQLite, and two of them in one process do not see each other's locks. Nor does a
    reader of GDAL's take back the half of an edit that a kill left behind.
    """
    path = Path(path)
    with _locks.setdefault(path.absolute(), threading.RLock()):
        if path.with_name(f"{path.name}-journal").exists():
            with suppress(sqlite3.Error), closing(_connect(path)) as database:
                database.execute("SELECT count(*) FROM sqlite_master")
        yield


class FeatureTable:
    """The features of a file with one layer. Values are as SQLite holds them, so they go back unchanged."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._name, self._geometry, self._system = database.execute(
            "SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns"
        ).fetchone()
        self._table = quoted(self._name)
        columns = database.execute(
            "SELECT name, type, pk FROM pragma_table_info(?)", (self._name,)
        ).fetchall()
        self._key = next(quoted(name) for name, _, is_key in columns if is_key)
        self.fields: dict[str, str] = {
            name: kind for name, kind, is_key in columns if not is_key and name != self._geometry
        }
        """The SQL type of each field."""

    def read(self) -> Iterator[tuple[int, shapely.Geometry | None, dict[str, Any]]]:
        """Each row's number, its shape, and the values that are not empty."""
        rows = self._database.execute(f"SELECT {self._columns()} FROM {self._table} ORDER BY 1")
        while some := rows.fetchmany(ROWS_AT_ONCE):
            shapes = shapely.from_wkb(np.array([_wkb(row[1]) for row in some], object), on_invalid="fix")
            for (number, _, *values), shape in zip(some, shapes, strict=True):
                yield number, shape, {k: v for k, v in zip(self.fields, values, strict=True) if v is not None}

    def insert(self, number: int, shape: shapely.Geometry | None, values: Mapping[str, Any]) -> None:
        row = number, _blob(shape, self._system), *map(values.get, self.fields)
        marks = ", ".join("?" * len(row))
        self._database.execute(f"INSERT INTO {self._table} ({self._columns()}) VALUES ({marks})", row)

    def update(self, field: str, values: Iterable[tuple[Any, int]]) -> None:
        """Each value comes with its row's number."""
        self._database.executemany(
            f"UPDATE {self._table} SET {quoted(field)} = ? WHERE {self._key} = ?", values
        )

    def delete(self, numbers: Iterable[int]) -> None:
        self._database.executemany(f"DELETE FROM {self._table} WHERE {self._key} = ?", zip(numbers))

    def add_field(self, name: str, kind: str) -> None:
        """`kind` may come from a colleague's file. Any but a GeoPackage's own becomes text."""
        kind = kind if kind in NUMBER_KINDS | {"DATE", "DATETIME", "BLOB"} else "TEXT"
        self._database.execute(f"ALTER TABLE {self._table} ADD COLUMN {quoted(name)} {kind}")
        self.fields[name] = kind

    def rename_field(self, old: str, new: str) -> None:
        self._database.execute(f"ALTER TABLE {self._table} RENAME COLUMN {quoted(old)} TO {quoted(new)}")
        self.fields = {new if name == old else name: kind for name, kind in self.fields.items()}

    def drop_field(self, name: str) -> None:
        self._database.execute(f"ALTER TABLE {self._table} DROP COLUMN {quoted(name)}")
        del self.fields[name]

    def update_extent(self, touched: Iterable[shapely.Geometry | None]) -> None:
        """Readers trust the stored extent. Only shapes that reach its edge, added or removed, can move it."""
        where = "WHERE table_name = ?"
        stored = self._database.execute(
            f"SELECT min_x, min_y, max_x, max_y FROM gpkg_contents {where}", (self._name,)
        ).fetchone()
        # The index rounds outwards to single precision, by up to two metres.
        if None not in stored and shapely.contains(shapely.box(*stored).buffer(-4), list(touched)).all():
            return
        index = quoted(f"rtree_{self._name}_{self._geometry}")
        self._database.execute(
            "UPDATE gpkg_contents SET (min_x, min_y, max_x, max_y) = "
            f"(SELECT min(minx), min(miny), max(maxx), max(maxy) FROM {index}) {where}",
            (self._name,),
        )

    def _columns(self) -> str:
        return ", ".join([self._key, *map(quoted, [self._geometry, *self.fields])])


@contextmanager
def open_features(path: Path, *, write: bool = False) -> Iterator[FeatureTable]:
    """What is changed inside the block is on the disk when it ends, or, after any failure, nothing is."""
    try:
        with settled(path), closing(_connect(path)) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            # The triggers that keep the spatial index call these.
            database.create_function("ST_IsEmpty", 1, lambda blob: bool(blob[3] & _EMPTY) if blob else None)
            for side, name in enumerate(("ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY")):
                database.create_function(name, 1, partial(_edge, side))
            database.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
            yield FeatureTable(database)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            raise ProjectError(
                tr("{path} is in use by another program, so nothing was changed.", path=path),
                tr("Close it there, or stop editing it there, and try again."),
            ) from error
        if write:
            raise OSError(errno.EIO, str(error)) from error
        raise ProjectError(
            tr("{path} cannot be read ({reason}).", path=path, reason=str(error)),
            tr("Restore it from a backup."),
        ) from error


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def wkb_start(blob: bytes) -> int:
    return 8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7]


def _wkb(blob: bytes | None) -> bytes | None:
    return blob[wkb_start(blob) :] if blob else None


def _blob(shape: shapely.Geometry | None, system: int) -> bytes | None:
    if shape is None or shape.is_empty:
        return None
    left, bottom, right, top = shape.bounds
    return struct.pack("<2sBBi4d", b"GP", 0, 0b11, system, left, right, bottom, top) + shape.wkb


def _edge(side: int, blob: bytes) -> float:
    if blob[3] >> 1 & 7:  # Its header holds left, right, bottom and top.
        return struct.unpack_from("<4d" if blob[3] & 1 else ">4d", blob, 8)[(0, 2, 1, 3)[side]]
    return shapely.from_wkb(_wkb(blob)).bounds[side]
