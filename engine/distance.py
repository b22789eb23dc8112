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
        _measure(self._segments, float(grid.left), float(grid.top), float(grid.cell), metres)
        polygons = self._polygons.geometries[self._polygons.query(shapely.box(*grid.bounds))]
        metres[burn(polygons, grid)] = 0
        return metres


def warm_up() -> None:
    DistanceField(np.array([shapely.Point(0, 0)]), 1).on(Grid(0, 0, 1, 1, 1))


@inner
def _squared_distance(segments: np.ndarray, n: int, x: float, y: float) -> float:
    x, y = x - segments[n, 0], y - segments[n, 1]
    along = min(max((x * segments[n, 2] + y * segments[n, 3]) * segments[n, 4], 0.0), 1.0)
    return (x - along * segments[n, 2]) ** 2 + (y - along * segments[n, 3]) ** 2


@kernel
def _candidates(segments: np.ndarray, left: float, top: float, side: float) -> np.ndarray:
    """No place in the square is nearer to a segment that is a diagonal further from its middle than another."""
    squared = np.empty(len(segments))
    for n in range(len(segments)):
        squared[n] = _squared_distance(segments, n, left + side / 2, top - side / 2)
    return segments[squared <= (np.sqrt(squared.min()) + 1.415 * side) ** 2]


@kernel
def _measure(segments: np.ndarray, left: float, top: float, cell: float, metres: np.ndarray) -> None:
    height, width = metres.shape
    in_grid = _candidates(segments, left, top, max(height, width) * cell)
    across, nearest = LARGE // MEDIUM, np.empty(SMALL * SMALL)
    for large_row in range(0, height, LARGE):
        for large_column in range(0, width, LARGE):
            in_large = _candidates(in_grid, left + large_column * cell, top - large_row * cell, LARGE * cell)
            for medium in range(across * across):
                first_row = large_row + medium // across * MEDIUM
                first_column = large_column + medium % across * MEDIUM
                in_medium = _candidates(
                    in_large, left + first_column * cell, top - first_row * cell, MEDIUM * cell
                )
                for row in range(first_row, min(first_row + MEDIUM, height), SMALL):
                    for column in range(first_column, min(first_column + MEDIUM, width), SMALL):
                        x, y = left + column * cell, top - row * cell
                        _nearest(_candidates(in_medium, x, y, SMALL * cell), x, y, cell, nearest)
                        for down in range(min(SMALL, height - row)):
                            for right in range(min(SMALL, width - column)):
                                metres[row + down, column + right] = np.sqrt(nearest[down * SMALL + right])


@inner
def _nearest(segments: np.ndarray, left: float, top: float, cell: float, squared: np.ndarray) -> None:
    squared[:] = np.inf
    for n in range(len(segments)):
        for place in range(SMALL * SMALL):
            x, y = left + (place % SMALL + 0.5) * cell, top - (place // SMALL + 0.5) * cell
            squared[place] = min(squared[place], _squared_distance(segments, n, x, y))
