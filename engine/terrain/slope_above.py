"""The straight section from a place up the slope that stands highest and steepest over it."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from engine.grid import Grid

SEARCH_M, SEARCH_CELLS, BELOW_SHARE = 1500.0, 20, 0.3
DIRECTIONS = 120
DIP_M = 10.0
"""A section ends where the ground has fallen this far again: at a crest, or at a valley that lies between."""
LEAST_RISE_M, LEAST_ANGLE = 5.0, 3.0
STEEPEST_OVER_M = 20.0


@dataclass(frozen=True, eq=False)
class SlopeSection:
    distances: np.ndarray
    """From the place; negative below it."""
    heights: np.ndarray
    x: np.ndarray
    y: np.ndarray
    rise: float
    run: float
    """To the top of the slope."""
    steepest: float
    is_open: bool
    """The ground still rises where the search, or the DEM, ends."""
    meets_edge: bool
    """Some of the ground around has no heights."""

    @property
    def angle(self) -> float:
        return float(np.degrees(np.arctan2(self.rise, self.run)))

    @property
    def has_slope(self) -> bool:
        return self.rise > 0


def search_radius(cell: float) -> float:
    return max(SEARCH_M, SEARCH_CELLS * cell)


def slope_above(dem: np.ndarray, grid: Grid, x: float, y: float, radius: float) -> SlopeSection:
    """With no slope above, the section runs through the lowest ground nearby, which may lie below an edge."""
    step = grid.cell / 2
    along = np.arange(int(radius / step) + 1) * step
    turns = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)[:, None]
    xs, ys = x + np.sin(turns) * along, y + np.cos(turns) * along
    heights = _heights(dem, grid, xs, ys)
    rises = heights - heights[0, 0]
    reached = np.logical_and.accumulate(np.maximum.accumulate(rises, axis=1) - rises <= DIP_M, axis=1)
    counts = reached & (rises >= np.maximum(LEAST_RISE_M, along * np.tan(np.radians(LEAST_ANGLE))))
    # Height times gradient: a mountain outweighs the bank beside the house, and a cliff a distant peak.
    scores = np.where(counts, rises**2 / np.maximum(along, step), 0)
    rise = run = steepest = 0.0
    is_open, last = False, len(along) // 3
    if scores.any():
        ray = int(scores.max(axis=1).argmax())
        line = rises[ray, reached[ray]]
        # A plateau that still rises a little is no part of the slope.
        top = int((line - along[: len(line)] * np.tan(np.radians(LEAST_ANGLE))).argmax())
        rise, run = float(line[top]), float(along[top])
        span = min(top, max(2, round(STEEPEST_OVER_M / step)))
        steepest = float(
            np.degrees(np.arctan((line[span : top + 1] - line[: top + 1 - span]).max() / (span * step)))
        )
        is_open = top + 1 == len(along) or bool(np.isnan(rises[ray, top : top + 4]).any())
        last = max(top + top // 6, 12)
    else:
        ray = (int(np.nan_to_num(rises[:, :last]).sum(axis=1).argmin()) + DIRECTIONS // 2) % DIRECTIONS
    back = (ray + DIRECTIONS // 2) % DIRECTIONS
    below = max(int(last * BELOW_SHARE), 6) if rise else last

    def joined(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values[back, below:0:-1], values[ray, : last + 1]])

    distances = np.concatenate([-along[below:0:-1], along[: last + 1]])
    meets_edge = bool((reached[:, :-1] & np.isnan(heights[:, 1:]))[:, : len(along) // 3].any())
    line_of = joined(heights), joined(xs), joined(ys)
    return SlopeSection(distances, *line_of, rise, run, steepest, is_open, meets_edge)


def _heights(dem: np.ndarray, grid: Grid, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Bilinear, from those of the four cells around that have a height."""
    places = [(grid.top - y) / grid.cell - 0.5, (x - grid.left) / grid.cell - 0.5]
    known = np.isfinite(dem)
    total, weight = (
        map_coordinates(values.astype(float), places, order=1, mode="grid-constant")
        for values in (np.where(known, dem, 0), known)
    )
    return np.divide(total, weight, out=np.full(x.shape, np.nan), where=weight > 0.24)
