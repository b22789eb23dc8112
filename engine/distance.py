"""The distance from every cell to the nearest of some shapes, including shapes beyond the grid."""

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import inner, kernel
from engine.rasterise import burn

# Squares of cells, each within the one before. Each keeps only the segments that can be nearest somewhere in it.
LARGE, MEDIUM, SMALL = 128, 32, 8
# In cells. Lines traced from images have far more vertices than a distance needs.
TOLERANCE = 0.05


class DistanceField:
    def __init__(self, shapes: np.ndarray, cell: float) -> None:
        shapes = shapely.get_parts(shapes)
        are_polygons = shapely.get_dimensions(shapes) == 2
        self._polygons = shapely.STRtree(shapes[are_polygons])
        lines = shapely.get_parts(np.where(are_polygons, shapely.boundary(shapes), shapes))
        lines = shapely.simplify(lines, TOLERANCE * cell, preserve_topology=False)
        points, owners = shapely.get_coordinates(lines, return_index=True)
        # A line's last vertex, like a point, is a segment of no length.
        steps = np.diff(points, axis=0, append=0) * (np.diff(owners, append=-1) == 0)[:, None]
        squared = (steps**2).sum(axis=1)
        inverse = np.divide(1, squared, out=np.zeros_like(squared), where=squared > 0)
        self._segments = np.ascontiguousarray(np.column_stack([points, steps, inverse]))

    def on(self, grid: Grid) -> np.ndarray:
        """Metres from each cell's centre; 0 inside a polygon."""
        metres = np.empty(grid.shape, np.float32)
        # Any array that a kernel makes would have numba load its array library and SciPy, which is slow.
        kept, squared = np.empty((4, *self._segments.shape)), np.empty(max(len(self._segments), SMALL**2))
        _measure(self._segments, float(grid.left), float(grid.top), float(grid.cell), kept, squared, metres)
        if len(near := self._polygons.query(shapely.box(*grid.bounds))):
            metres[burn(self._polygons.geometries[near], grid)] = 0
        return metres


def warm_up() -> None:
    DistanceField(np.array([shapely.Point(0, 0)]), 1).on(Grid(0, 0, 1, 1, 1))


@inner
def _squared_distance(segments: np.ndarray, n: int, x: float, y: float) -> float:
    x, y = x - segments[n, 0], y - segments[n, 1]
    along = min(max((x * segments[n, 2] + y * segments[n, 3]) * segments[n, 4], 0.0), 1.0)
    return (x - along * segments[n, 2]) ** 2 + (y - along * segments[n, 3]) ** 2


@inner
def _keep_near(
    segments: np.ndarray, left: float, top: float, side: float, kept: np.ndarray, squared: np.ndarray
) -> int:
    """How many it has put in `kept`.

    No place in the square is nearer to a segment that is a diagonal further from its middle than another.
    """
    least, count = np.inf, 0
    for n in range(len(segments)):
        squared[n] = _squared_distance(segments, n, left + side / 2, top - side / 2)
        least = min(least, squared[n])
    most = (np.sqrt(least) + 1.415 * side) ** 2
    for n in range(len(segments)):
        if squared[n] <= most:
            for part in range(5):
                kept[count, part] = segments[n, part]
            count += 1
    return count


@kernel
def _measure(
    segments: np.ndarray,
    left: float,
    top: float,
    cell: float,
    kept: np.ndarray,
    squared: np.ndarray,
    metres: np.ndarray,
) -> None:
    """`kept` and `squared` are room to work in."""
    height, width = metres.shape
    in_grid = kept[0][: _keep_near(segments, left, top, max(height, width) * cell, kept[0], squared)]
    across = LARGE // MEDIUM
    for large_row in range(0, height, LARGE):
        for large_column in range(0, width, LARGE):
            x, y = left + large_column * cell, top - large_row * cell
            in_large = kept[1][: _keep_near(in_grid, x, y, LARGE * cell, kept[1], squared)]
            for medium in range(across * across):
                first_row = large_row + medium // across * MEDIUM
                first_column = large_column + medium % across * MEDIUM
                x, y = left + first_column * cell, top - first_row * cell
                in_medium = kept[2][: _keep_near(in_large, x, y, MEDIUM * cell, kept[2], squared)]
                for row in range(first_row, min(first_row + MEDIUM, height), SMALL):
                    for column in range(first_column, min(first_column + MEDIUM, width), SMALL):
                        x, y = left + column * cell, top - row * cell
                        in_small = kept[3][: _keep_near(in_medium, x, y, SMALL * cell, kept[3], squared)]
                        _nearest(in_small, x, y, cell, squared)
                        for down in range(min(SMALL, height - row)):
                            for right in range(min(SMALL, width - column)):
                                metres[row + down, column + right] = np.sqrt(squared[down * SMALL + right])


@inner
def _nearest(segments: np.ndarray, left: float, top: float, cell: float, squared: np.ndarray) -> None:
    for place in range(SMALL * SMALL):
        squared[place] = np.inf
    for n in range(len(segments)):
        for place in range(SMALL * SMALL):
            x, y = left + (place % SMALL + 0.5) * cell, top - (place // SMALL + 0.5) * cell
            squared[place] = min(squared[place], _squared_distance(segments, n, x, y))
