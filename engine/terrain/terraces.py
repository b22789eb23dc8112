"""Heights in whole metres turn a gentle slope into steps, whose ragged edges gather water into streaks."""

import numpy as np

from engine.grid import Block, Grid
from engine.parallel import in_threads
from engine.progress import Progress
from engine.terrain.frame import framed
from engine.terrain.squares import over_squares

RADIUS = 5
GENTLE_RELIEF = 15
"""Metres within the window. Steeper ground has no treads."""


def without_terraces(dem: np.ndarray, progress: Progress) -> np.ndarray:
    """Smooth gentle ground in whole metres by under half a metre, so that no two heights swap.

    Each cell is judged by the heights around it, so the rest of the DEM has no say.
    """

    def blurred(values: np.ndarray) -> np.ndarray:
        return over_squares(over_squares(values, RADIUS, np.add), RADIUS, np.add)

    def smoothed(block: Block) -> np.ndarray | None:
        heights = framed(dem, block, 2 * RADIUS)
        near, valid = heights[RADIUS:-RADIUS, RADIUS:-RADIUS], ~np.isnan(heights)
        whole = ~over_squares(np.abs(near - np.rint(near)) > 0, RADIUS, np.logical_or)
        if not (whole & ~np.isnan(dem[block])).any():
            return None
        gentle = over_squares(near, RADIUS, np.fmax) - over_squares(near, RADIUS, np.fmin) <= GENTLE_RELIEF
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
