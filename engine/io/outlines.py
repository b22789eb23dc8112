"""Patches of equal cells as polygons. GDAL's own routine is many times slower, and keeps the GIL."""

from typing import NamedTuple

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import kernel
from engine.terrain.runs import patch_runs

# A cell within the mask is 1 until a ring has passed its west side.
_MASKED, _WALKED = 0, 2


class Rings(NamedTuple):
    corners: np.ndarray
    """(row, column) of the cell below and to the right of each. A ring ends with its first corner."""
    ring_starts: np.ndarray
    patch_starts: np.ndarray
    """Among the rings. A patch's first ring is its outer one."""
    codes: np.ndarray
    runs: np.ndarray
    """A row for each run of a patch's cells from west to east: its row, first column, length and patch."""


def traced(codes: np.ndarray, mask: np.ndarray) -> Rings:
    """The patches within `mask`. Cells that meet only at a corner stay apart."""
    state, width = np.pad(mask, 1).view(np.uint8).ravel(), mask.shape[1] + 2
    codes = np.pad(codes if codes.dtype == np.uint8 else codes.astype(np.int32, copy=False), 1).ravel()
    runs, patches = patch_runs(codes, state, width)
    starts = runs[:, 0].astype(np.int32)
    corners, ring_ends, patch_ends, firsts = _trace(codes, state, width, starts, patches)

    def places(cells: np.ndarray) -> np.ndarray:
        return np.column_stack(np.divmod(cells.astype(np.int32, copy=False), width)) - 1

    return Rings(
        places(corners),
        np.append(0, ring_ends),
        np.append(0, patch_ends),
        codes[starts[firsts]].astype(np.int32),
        np.column_stack([places(starts), runs[:, 1].astype(np.int32) - starts, patches]),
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
def _trace(
    codes: np.ndarray, state: np.ndarray, width: int, starts: np.ndarray, patches: np.ndarray
) -> tuple[np.ndarray, ...]:
    """A corner is numbered as the cell below and to the right of it."""
    following, firsts = np.empty_like(patches), np.zeros(patches.max() + 1 if len(patches) else 0, np.int64)
    for run in range(len(patches) - 1, -1, -1):
        following[run], firsts[patches[run]] = firsts[patches[run]], run
    corners, ring_ends, patch_ends = [np.int32(0)][:0], [0][:0], [0][:0]
    # Walking south, east, north and west with the patch on the left: the step, and where each side begins.
    steps, sides = np.array([width, 1, -width, -1]), np.array([0, width, width + 1, 1])
    for patch, first in enumerate(firsts):
        run, code = first, codes[starts[first]]
        # Every ring passes the west end of some run, and the outer ring that of the first.
        while True:
            cell, heading, begun = np.int64(starts[run]), 0, len(corners)
            while heading or state[cell] != _WALKED:
                if heading == 0:
                    state[cell] = _WALKED
                ahead, right, was = cell + steps[heading], (heading + 3) % 4, heading
                across = ahead + steps[right]
                goes_on = state[ahead] != _MASKED and codes[ahead] == code
                if (
                    state[across] != _MASKED
                    and codes[across] == code
                    and (goes_on or patches[np.searchsorted(starts, across, "right") - 1] == patch)
                ):
                    cell, heading = across, right
                elif goes_on:
                    cell = ahead
                else:
                    heading = (heading + 1) % 4
                if heading != was:
                    corners.append(np.int32(cell + sides[heading]))
            if len(corners) > begun:
                corners.append(corners[begun])
                ring_ends.append(len(corners))
            run = following[run] + 0
            if not run:
                break
        patch_ends.append(len(ring_ends))
    return np.array(corners), np.array(ring_ends), np.array(patch_ends), firsts
