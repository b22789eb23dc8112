"""Patches of equal cells as polygons. GDAL's own routine is many times slower, and keeps the GIL."""

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import kernel

_UNSEEN, _MASKED = -1, -2


def outlines(codes: np.ndarray, mask: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """A valid polygon and its code for each patch within `mask`. Cells that meet only at a corner stay apart."""
    patches = np.pad(np.where(mask, _UNSEEN, _MASKED).astype(np.int32), 1, constant_values=_MASKED)
    codes = np.pad(codes.astype(np.int32), 1).ravel()
    corners, ring_ends, patch_ends, seeds = _trace(codes, patches.ravel(), patches.shape[1])
    rows, columns = np.divmod(corners, patches.shape[1])
    vertices = np.column_stack([grid.left + (columns - 1) * grid.cell, grid.top - (rows - 1) * grid.cell])
    offsets = np.append(0, ring_ends), np.append(0, patch_ends)
    return shapely.from_ragged_array(shapely.GeometryType.POLYGON, vertices, offsets), codes[seeds]


def warm_up() -> None:
    outlines(np.ones((1, 1)), np.ones((1, 1), bool), Grid(0, 0, 1, 1, 1))


@kernel
def _trace(codes: np.ndarray, patches: np.ndarray, width: int) -> tuple[np.ndarray, ...]:
    """A corner is numbered as the cell below and to the right of it, and a patch as its first cell."""
    corners, ring_ends, patch_ends, seeds = [0][:0], [0][:0], [0][:0], [0][:0]
    members, walked = np.empty(codes.size, np.int64), np.zeros(codes.size, np.bool_)
    # Walking south, east, north and west with the patch on the left: the step, and where each side begins.
    steps, starts = (width, 1, -width, -1), (0, width, width + 1, 1)
    for seed in range(codes.size):
        if patches[seed] != _UNSEEN:
            continue
        members[0], patches[seed], count, done = seed, seed, 1, 0
        while done < count:
            for step in steps:
                cell = members[done] + step
                if patches[cell] == _UNSEEN and codes[cell] == codes[seed]:
                    members[count], patches[cell] = cell, seed
                    count += 1
            done += 1
        # Every ring passes some cell's west side, and the outer ring that of the seed.
        for first in members[:count]:
            if walked[first] or patches[first - 1] == seed:
                continue
            cell, heading, begun = first, 0, len(corners)
            while heading or not walked[cell]:
                walked[cell] |= heading == 0
                ahead, right, was = cell + steps[heading], (heading + 3) % 4, heading
                if patches[ahead + steps[right]] == seed:
                    cell, heading = ahead + steps[right], right
                elif patches[ahead] == seed:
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
