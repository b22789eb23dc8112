"""Answers about one place: the scar under a click, and where a stroke would teach the most."""

from dataclasses import replace

import numpy as np
import shapely

from engine.detection.change import VegetationChange
from engine.detection.filters import box_mean
from engine.detection.patches import find_patches
from engine.rasterise import burn

DOUBT_SIDE = 41
"""Cells across a place that is offered."""
_DOUBTFUL = 8
_FAINTEST = 25
"""Hundredths of score: either side of the threshold, and below it for a scar that a person points at."""


def scar_at(
    change: VegetationChange, scores: np.ndarray, level: int, x: float, y: float
) -> shapely.Polygon | None:
    """The patch under a point, without holes. The click vouches for a scar that is fainter than `level`."""
    point, cell = shapely.Point(x, y), change.grid.cell
    here = int(scores[change.grid.block_around(point.bounds, margin=1)].max(initial=-127))
    if here < level - _FAINTEST:
        return None
    outlines = find_patches(replace(change, loss=scores), min(level, here - 5), 0, 3).outlines
    filled = shapely.polygons(shapely.get_exterior_ring(outlines[shapely.dwithin(outlines, point, 2 * cell)]))
    # Few vertices are easier to edit.
    return (
        shapely.simplify(filled[shapely.distance(filled, point).argmin()], 0.4 * cell)
        if len(filled)
        else None
    )


def most_doubtful(
    change: VegetationChange, scores: np.ndarray, level: int, settled: np.ndarray
) -> tuple[float, float, float]:
    """The share of cells near `level` where it is highest, and that place's x and y. It avoids `settled` shapes."""
    grid = change.grid
    doubtful = (np.abs(scores.astype("int16") - level) <= _DOUBTFUL) & (change.flags == 0)
    share = box_mean(doubtful.astype("float32"), DOUBT_SIDE)
    near = settled[shapely.dwithin(settled, shapely.box(*grid.bounds), DOUBT_SIDE * grid.cell)]
    share[burn(shapely.buffer(near, DOUBT_SIDE / 2 * grid.cell, quad_segs=2), grid) | ~doubtful] = 0
    row, column = np.unravel_index(share.argmax(), share.shape)
    x, y = grid.centres(np.array(row), np.array(column))
    return float(share[row, column]), float(x), float(y)
