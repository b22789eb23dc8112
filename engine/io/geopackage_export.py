"""A GeoPackage for other programs. GDAL lays it out and indexes it, and SQLite fills it, in a third of GDAL's time."""

import sqlite3
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import geopandas as gpd
import pyogrio

from engine.grid import Bounds, Grid
from engine.io.databases import scratch_database
from engine.io.geopackage import FeatureTable, quoted, settled, wkb_start
from engine.io.vector import add_index, read_errors, require_geopackage, write_vectors
from engine.progress import Progress

KINDS = {1: "Point", 2: "LineString", 3: "Polygon", 4: "MultiPoint", 5: "MultiLineString", 6: "MultiPolygon"}
"""By their numbers in WKB."""
TO_MULTI = 3


def copy_layer(source: Path, path: Path, name: str, progress: Progress) -> int:
    """Copy the shapes of a project's own file, and return their highest dimension.

    Many programs need one kind of shape in a layer, so single shapes are promoted where others have several parts.
    """
    with settled(source):
        with read_errors(source):
            require_geopackage(source)
            info = pyogrio.read_info(source, force_total_bounds=True)
            table, shape = quoted(info["layer_name"]), quoted(info["geometry_name"])
            with closing(sqlite3.connect(source)) as old:
                types = dict(
                    old.execute("SELECT name, type FROM pragma_table_info(?)", (info["layer_name"],))
                )
                kinds = {_kind(blob) for (blob,) in old.execute(f"SELECT {shape} FROM {table}") if blob}
        dimensions = {(kind - 1) % TO_MULTI if kind in KINDS else 2 for kind in kinds}
        is_one_kind = len(dimensions) == 1 and kinds <= KINDS.keys()
        kind = KINDS[max(kinds)] if is_one_kind else "Unknown"
        fields = {field: types[field] for field in info["fields"]}
        columns = [f"promoted({shape})" if is_one_kind and len(kinds) > 1 else shape, *map(quoted, fields)]
        with _new_layer(path, name, kind, info["crs"], info["total_bounds"], fields, progress) as database:
            database.create_function("promoted", 1, _promoted)
            database.execute("ATTACH ? AS old", (str(source),))
            database.execute(
                f"INSERT INTO main.{quoted(name)} SELECT NULL, {', '.join(columns)} FROM old.{table}"
            )
    return max(dimensions, default=2)


def write_polygons(
    path: Path,
    name: str,
    grid: Grid,
    fields: Mapping[str, str],
    rows: Callable[[int], Iterable[Sequence[object]]],
    progress: Progress,
) -> None:
    """`rows` takes the file's number for the coordinate system. Each is a stored shape, and then the `fields`."""
    with _new_layer(path, name, "Polygon", grid.crs, grid.bounds, fields, progress) as database:
        [system] = database.execute("SELECT srs_id FROM gpkg_geometry_columns").fetchone()
        database.executemany(
            f"INSERT INTO {quoted(name)} VALUES (NULL, ?{', ?' * len(fields)})", rows(system)
        )


@contextmanager
def _new_layer(
    path: Path,
    name: str,
    kind: str,
    crs: str | None,
    bounds: Bounds | None,
    fields: Mapping[str, str],
    progress: Progress,
) -> Iterator[sqlite3.Connection]:
    """Its columns are the row's number, the shape and the `fields`, which come with their SQL types."""
    empty = gpd.GeoDataFrame(geometry=[], crs=crs)
    write_vectors(path, empty, layer=name, geometry_type=kind, indexed=False)
    with scratch_database(path, progress) as database:
        table = FeatureTable(database)
        for field, sql_type in fields.items():
            table.add_field(field, sql_type)
        # These count the rows, one at a time.
        triggers = database.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?", (name,)
        ).fetchall()
        for trigger, _ in triggers:
            database.execute(f"DROP TRIGGER {quoted(trigger)}")
        yield database
        for _, command in triggers:
            database.execute(command)
        database.execute(
            f"UPDATE main.gpkg_ogr_contents SET feature_count = (SELECT count(*) FROM main.{quoted(name)})"
        )
        database.execute(
            "UPDATE main.gpkg_contents SET (min_x, min_y, max_x, max_y) = (?, ?, ?, ?)", bounds or [None] * 4
        )
    add_index(path)


def _kind(blob: bytes) -> int:
    """As in `KINDS`, if it is one of those and little-endian."""
    return struct.unpack_from("<I", blob, wkb_start(blob) + 1)[0]


def _promoted(blob: bytes | None) -> bytes | None:
    if not blob or _kind(blob) > TO_MULTI:
        return blob
    start = wkb_start(blob)
    return blob[:start] + struct.pack("<BII", 1, _kind(blob) + TO_MULTI, 1) + blob[start:]
