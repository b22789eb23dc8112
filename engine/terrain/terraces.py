"""Heights in whole metres turn a gentle slope into steps, whose ragged edges gather water into streaks."""

import numpy as np

from engine.grid import Block, Grid
from engine.parallel import in_threads
from engine.progress import Progress
from engine.terrain.extremes import relief
from engine.terrain.frame import framed

RADIUS = 5
GENTLE_RELIEF = 15
"""Metres within the window. Steeper ground has no treads."""


def without_terraces(dem: np.ndarray, progress: Progress) -> np.ndarray:
    """Smooth gentle ground in whole metres by under half a metre, so that no two heights swap.

    Each cell is judged by the heights around it, so the rest of the DEM has no say.
    """

    def blurred(values: np.ndarray) -> np.ndarray:
        return _window_sums(_window_sums(values))

    def smoothed(block: Block) -> np.ndarray | None:
        heights = framed(dem, block, 2 * RADIUS)
        near, valid = heights[RADIUS:-RADIUS, RADIUS:-RADIUS], ~np.isnan(heights)
        whole = ~_window_sums(np.abs(near - np.rint(near)) > 0)
        if not (whole & ~np.isnan(dem[block])).any():
            return None
        gentle = relief(near, RADIUS) <= GENTLE_RELIEF
        # In float64 these sums are exact, which keeps a lake level.
        mean = blurred(np.where(valid, heights, np.float64(0))) / np.maximum(
            blurred(valid.astype(np.float32)), 1
        )
        return dem[block] + np.where(whole & gentle, np.clip(mean - dem[block], -0.49, 0.49), 0)

    blocks, smooth = Grid(0, 0, 1, dem.shape[1], dem.shape[0]).blocks(512, 512), dem
    for block, heights in zip(blocks, in_threads(smoothed, blocks, progress), strict=True):
        if heights is not None:
            smooth = dem.copy() if smooth is dem else smooth
            smooth[block] = heights
    return smooth


def _window_sums(values: np.ndarray) -> np.ndarray:
    """Around each cell that lies at least `RADIUS` from the edge. For a mask, whether any is marked."""
    return _row_sums(_row_sums(values).T).T


def _row_sums(values: np.ndarray) -> np.ndarray:
    """Of each run of as many rows as the window is wide, in about log2 of that many passes."""
    sums, length = values, 1
    for bit in f"{2 * RADIUS + 1:b}"[1:]:
        sums, length = sums[:-length] + sums[length:], 2 * length
        if bit == "1":
            sums, length = sums[:-1] + values[length:], length + 1
    return sums
