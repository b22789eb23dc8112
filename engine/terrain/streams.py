"""Where streams start, and how far away they are. Level ground beside the hills has no say in either."""

import math

import numpy as np

from engine.errors import InputError
from engine.grid import Grid
from engine.progress import Progress
from engine.terrain.distance import distance_to
from engine.terrain.extremes import relief
from engine.terrain.frame import framed
from engine.terrain.landmasses import Landmasses
from engine.text import tr

STREAM_AREA = 250_000.0
STREAM_CELLS = 100
SMALL_HILLS_SHARE = 0.25
"""Of the hills' largest catchment: streams start no later than this."""
HILL_GRADIENT, HILL_WINDOW = math.tan(math.radians(5)), 90.0
"""A cell is in the hills if the ground within so many metres around it spans this gradient."""


def find_streams(
    dem: np.ndarray, cell: float, channel_cells: np.ndarray, wanted: float | None, progress: Progress
) -> tuple[np.ndarray, float]:
    """The cells of the streams, and the catchment in m² at which one starts."""
    valid = ~np.isnan(dem)
    largest = float(channel_cells.max(where=valid, initial=1))
    if wanted is None:
        usual = max(STREAM_AREA, STREAM_CELLS * cell**2)
        in_hills = _largest_in_hills(dem, cell, channel_cells, usual / SMALL_HILLS_SHARE / cell**2, progress)
        wanted = min(usual, SMALL_HILLS_SHARE * (in_hills or largest) * cell**2)
    elif wanted > largest * cell**2:
        raise InputError(
            tr(
                "No stream would start: the largest catchment of this DEM is {area:.3g} km².",
                area=largest * cell**2 / 1e6,
            ),
            tr("Choose a smaller catchment for streams, or leave it empty."),
            field="stream_area",
        )
    return valid & (channel_cells >= min(wanted / cell**2, largest)), wanted


def distance_to_streams(streams: np.ndarray, land: Landmasses, cell: float, progress: Progress) -> np.ndarray:
    """Where empty cells cut the DEM apart, each part that has streams looks only to its own."""
    distance = distance_to(streams, cell, progress)
    rows, firsts, lasts, parts = land.rows, land.firsts, land.lasts, land.numbers
    width = streams.shape[1]
    watered = np.unique(parts[np.searchsorted(rows * width + firsts, np.flatnonzero(streams), "right") - 1])
    for part in watered if len(watered) > 1 else ():
        own = np.flatnonzero(parts == part)
        top, left = rows[own[0]], firsts[own].min()
        block = np.s_[top : rows[own[-1]] + 1, left : lasts[own].max()]
        inside = np.zeros(streams[block].shape, bool)
        for row, first, last in zip(rows[own] - top, firsts[own] - left, lasts[own] - left, strict=True):
            inside[row, first:last] = True
        if (streams[block] & ~inside).any() or inside.shape != streams.shape:
            np.copyto(
                distance[block], distance_to(streams[block] & inside, cell, progress.quiet()), where=inside
            )
    return distance


def _largest_in_hills(
    dem: np.ndarray, cell: float, channel_cells: np.ndarray, enough: float, progress: Progress
) -> float:
    """In cells, or 0 without hills. The search ends at `enough`, which most DEMs reach in their first block."""
    radius, largest = min(max(int(HILL_WINDOW / 2 / cell), 1), 250), 0.0
    for block in progress.quiet().each(Grid(0, 0, cell, dem.shape[1], dem.shape[0]).blocks(512, 512)):
        is_steep = relief(framed(dem, block, radius), radius) >= HILL_GRADIENT * 2 * radius * cell
        hills = is_steep & ~np.isnan(dem[block])
        largest = float(channel_cells[block].max(where=hills, initial=largest))
        if largest >= enough:
            break
    return largest
