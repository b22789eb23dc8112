"""Patches of equal cells as polygons. GDAL's own routine is many times slower, and keeps the GIL."""

from typing import NamedTuple

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import kernel

_MASKED = -2
_UNSEEN = _MASKED + 1


class Rings(NamedTuple):
    corners: np.ndarray
    """(row, column) of the cell below and to the right of each. A ring ends with its first corner."""
    ring_starts: np.ndarray
    patch_starts: np.ndarray
    """Among the rings. A patch's first ring is its outer one."""
    codes: np.ndarray
    patches: np.ndarray
    """The patch of each cell within the mask."""


def traced(codes: np.ndarray, mask: np.ndarray) -> Rings:
    """The patches within `mask`. Cells that meet only at a corner stay apart."""
    patches = np.full((mask.shape[0] + 2, mask.shape[1] + 2), _MASKED, np.int32)
    patches[1:-1, 1:-1] += mask
    codes = np.pad(codes if codes.dtype == np.uint8 else codes.astype(np.int32), 1).ravel()
    corners, ring_ends, patch_ends, seeds = _trace(codes, patches.ravel(), patches.shape[1])
    places = np.column_stack(np.divmod(corners.astype(np.int32), patches.shape[1])) - 1
    return Rings(
        places,
        np.append(0, ring_ends),
        np.append(0, patch_ends),
        codes[seeds].astype(np.int32),
        patches[1:-1, 1:-1],
    )


def polygons(rings: Rings, grid: Grid) -> np.ndarray:
    rows, columns = rings.corners.T
    vertices = np.column_stack([grid.left + columns * grid.cell, grid.top - rows * grid.cell])
    offsets = rings.ring_starts, rings.patch_starts
    return shapely.from_ragged_array(shapely.GeometryType.POLYGON, vertices, offsets)


def outlines(codes: np.ndarray, mask: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """A valid polygon and its code for each patch."""
    rings = traced(codes, mask)
    return polygons(rings, grid), rings.codes


def warm_up() -> None:
    for dtype in (np.uint8, np.int32):
        outlines(np.ones((1, 1), dtype), np.ones((1, 1), bool), Grid(0, 0, 1, 1, 1))


@kernel
def _trace(codes: np.ndarray, patches: np.ndarray, width: int) -> tuple[np.ndarray, ...]:
    """A corner is numbered as the cell below and to the right of it."""
    corners, ring_ends, patch_ends, seeds = [0][:0], [0][:0], [0][:0], [0][:0]
    members, walked = np.empty(codes.size, np.int32), np.zeros(codes.size, np.bool_)
    # Walking south, east, north and west with the patch on the left: the step, and where each side begins.
    steps, starts = (width, 1, -width, -1), (0, width, width + 1, 1)
    for seed in range(codes.size):
        if patches[seed] != _UNSEEN:
            continue
        patch = len(seeds)
        members[0], patches[seed], count, done = seed, patch, 1, 0
        while done < count:
            for step in steps:
                cell = members[done] + step
                if patches[cell] == _UNSEEN and codes[cell] == codes[seed]:
                    members[count], patches[cell] = cell, patch
                    count += 1
            done += 1
        # Every ring passes some cell's west side, and the outer ring that of the seed.
        for first in members[:count]:
            if walked[first] or patches[first - 1] == patch:
                continue
            cell, heading, begun = first + 0, 0, len(corners)
            while heading or not walked[cell]:
                walked[cell] |= heading == 0
                ahead, right, was = cell + steps[heading], (heading + 3) % 4, heading
                if patches[ahead + steps[right]] == patch:
                    cell, heading = ahead + steps[right], right
                elif patches[ahead] == patch:
                    cell = ahead
                else:
                    heading = (heading + 1) % 4
                if heading != was:
                    corners.append(cell + starts[heading])
            corners.append(corners[begun])
            ring_ends.append(len(corners))
        patch_ends.append(len(ring_ends))
        seeds.append(seed)
    return np.array(corners), np.array(ring_ends), np.array(patch_ends), np.array(seeds)
