"""Traced patches of cells as a GeoPackage holds them, with no shapes made in between."""

from itertools import pairwise

import numpy as np

from engine.grid import Grid
from engine.io.outlines import Rings, traced
from engine.kernels import kernel

# "GP", version 0, and the flags of a little-endian header with bounds. The system's number follows.
MAGIC = int.from_bytes(b"GP\x00\x03", "little")
HEADER_BYTES, POLYGON = 40, 3


def patch_blobs(rings: Rings, grid: Grid, system: int) -> tuple[list[memoryview], np.ndarray]:
    """Each patch's polygon, and its area. `system` is the file's number for the coordinate system."""
    offsets = rings.ring_starts, rings.patch_starts
    text, ends, cells = _pack(
        np.ascontiguousarray(rings.corners, np.int32),
        *offsets,
        float(grid.left),
        float(grid.top),
        float(grid.cell),
        system,
    )
    whole = text.data
    return [whole[start:end] for start, end in pairwise(ends.tolist())], cells * grid.cell**2


def warm_up() -> None:
    patch_blobs(traced(np.ones((1, 1), np.uint8), np.ones((1, 1), bool)), Grid(0, 0, 1, 1, 1), 0)


@kernel
def _pack(
    corners: np.ndarray,
    ring_starts: np.ndarray,
    patch_starts: np.ndarray,
    left: float,
    top: float,
    cell: float,
    system: int,
) -> tuple[np.ndarray, ...]:
    """The bytes of all, where each begins and the last ends, and how many cells each has."""
    count = len(patch_starts) - 1
    text = np.empty((HEADER_BYTES + 9) * count + 4 * len(ring_starts) + 16 * len(corners), np.uint8)
    ends, cells, at = np.zeros(count + 1, np.int64), np.zeros(count), 0
    for patch in range(count):
        outer = corners[ring_starts[patch_starts[patch]] : ring_starts[patch_starts[patch] + 1]]
        rows, columns = outer[:, 0], outer[:, 1]
        words, bounds = text[at : at + 8].view(np.int32), text[at + 8 : at + HEADER_BYTES].view(np.float64)
        words[0], words[1] = MAGIC, system
        bounds[0], bounds[1] = left + columns.min() * cell, left + columns.max() * cell
        bounds[2], bounds[3] = top - rows.max() * cell, top - rows.min() * cell
        text[at + HEADER_BYTES] = 1
        words = text[at + HEADER_BYTES + 1 : at + HEADER_BYTES + 9].view(np.int32)
        words[0], words[1] = POLYGON, patch_starts[patch + 1] - patch_starts[patch]
        at += HEADER_BYTES + 9
        for number in range(patch_starts[patch], patch_starts[patch + 1]):
            ring = corners[ring_starts[number] : ring_starts[number + 1]]
            text[at : at + 4].view(np.int32)[0] = len(ring)
            places = text[at + 4 : at + 4 + 16 * len(ring)].view(np.float64)
            for n in range(len(ring)):
                places[2 * n], places[2 * n + 1] = left + ring[n, 1] * cell, top - ring[n, 0] * cell
                cells[patch] += ring[n, 1] * (ring[n - 1, 0] - ring[n, 0])  # Holes run the other way round.
            at += 4 + 16 * len(ring)
        ends[patch + 1] = at
    return text, ends, cells
