"""MBTiles: a pyramid of Web Mercator tiles in one SQLite file."""

import math
from collections.abc import Callable, Mapping
from itertools import product
from pathlib import Path

import numpy as np

from engine.grid import Bounds, Grid
from engine.io.databases import scratch_database
from engine.io.pictures import halved, is_clear, png_bytes
from engine.parallel import in_threads
from engine.progress import SILENT, Progress

TILE = 256
EQUATOR = 2 * math.pi * 6_378_137
HIGHEST_LATITUDE = 85.05
# Tiles are drawn four by four, which gives two more zoom levels at once.
LEVELS_AT_ONCE = 2
MBTILES_ID = 0x4D504258

Tile = tuple[int, int, int, bytes]


def zoom_for(metres: float, latitude: float) -> int:
    """The first zoom level whose pixels are no larger than `metres` on the ground."""
    wanted = math.log2(EQUATOR * math.cos(math.radians(latitude)) / (TILE * metres))
    return min(max(math.ceil(wanted - 0.05), LEVELS_AT_ONCE), 22)


def write_mbtiles(
    path: Path,
    degrees: Bounds,
    zoom: int,
    picture: Callable[[Grid], np.ndarray],
    about: Mapping[str, str],
    progress: Progress = SILENT,
) -> None:
    """`picture` gives the pixels of a frame in Web Mercator, from any thread."""
    west, south, east, north = degrees
    level = zoom - LEVELS_AT_ONCE
    (first_x, first_y), (last_x, last_y) = _tile_at(west, north, level), _tile_at(east, south, level)
    places = [(x % 2**level, y) for x, y in product(range(first_x, last_x + 1), range(first_y, last_y + 1))]

    def draw(place: tuple[int, int]) -> tuple[list[Tile], np.ndarray]:
        x, y = place
        span, side = EQUATOR / 2**level, TILE << LEVELS_AT_ONCE
        image = picture(
            Grid(x * span - EQUATOR / 2, EQUATOR / 2 - y * span, span / side, side, side, "EPSG:3857")
        )
        tiles = []
        for depth in range(LEVELS_AT_ONCE, 0, -1):
            for across, down in product(range(2**depth), repeat=2):
                tile = image[down * TILE :, across * TILE :][:TILE, :TILE]
                tiles += _encoded(level + depth, (x << depth) + across, (y << depth) + down, tile)
            image = halved(image)
        return tiles, image

    # Zoom out until the whole area is a speck on a tile.
    lowest = min(level, max(0, math.floor(math.log2(360 / max(east - west, north - south))) - 2))
    centre = f"{((west + east) / 2 + 180) % 360 - 180:.6f},{(south + north) / 2:.6f},{level}"
    metadata = {"format": "png", "type": "overlay", "version": "1", "center": centre, **about}
    metadata |= {
        "bounds": ",".join(f"{n:.6f}" for n in degrees),
        "minzoom": str(lowest),
        "maxzoom": str(zoom),
    }
    with scratch_database(path, progress) as database:
        database.executescript(
            f"PRAGMA application_id = {MBTILES_ID};"
            "CREATE TABLE metadata (name TEXT, value TEXT);"
            "CREATE TABLE tiles (zoom_level INTEGER, tile_column INTEGER, tile_row INTEGER, tile_data BLOB);"
            "CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row);"
        )
        database.executemany("INSERT INTO metadata VALUES (?, ?)", metadata.items())
        images = {}
        for place, (tiles, image) in zip(places, in_threads(draw, places, progress), strict=True):
            database.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", tiles)
            images[place] = image
        for coarser in range(level, lowest - 1, -1):
            for (x, y), image in images.items():
                progress.check()
                database.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", _encoded(coarser, x, y, image))
            images = _parents(images)


def _tile_at(longitude: float, latitude: float, zoom: int) -> tuple[int, int]:
    northing = math.asinh(math.tan(math.radians(latitude)))
    return int((longitude + 180) / 360 * 2**zoom), int((1 - northing / math.pi) / 2 * 2**zoom)


def _encoded(zoom: int, x: int, y: int, image: np.ndarray) -> list[Tile]:
    """Nothing for a clear tile. MBTiles counts its rows from the south."""
    return [] if is_clear(image) else [(zoom, x, 2**zoom - 1 - y, png_bytes(image))]


def _parents(images: Mapping[tuple[int, int], np.ndarray]) -> dict[tuple[int, int], np.ndarray]:
    parents = {(x // 2, y // 2): np.zeros((TILE, TILE), np.uint32) for x, y in images}
    for (x, y), image in images.items():
        parents[x // 2, y // 2].reshape(2, TILE // 2, 2, TILE // 2)[y % 2, :, x % 2] = halved(image)
    return parents
