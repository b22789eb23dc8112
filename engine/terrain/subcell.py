"""What lies between the centres of cells: how much of each an outline covers, and interpolated heights."""

import math

import numpy as np

from engine.kernels import kernel


@kernel
def coverage(xy: np.ndarray, ring_starts: np.ndarray, height: int, width: int) -> np.ndarray:
    """The share of each cell that the rings cover. `xy` is in cells; holes run against their shells."""
    change = np.zeros((height, width))
    for ring in range(len(ring_starts) - 1):
        for vertex in range(ring_starts[ring], ring_starts[ring + 1] - 1):
            x, y = xy[vertex, 0], xy[vertex, 1]
            dx, dy = xy[vertex + 1, 0] - x, xy[vertex + 1, 1] - y
            # Pieces of a quarter cell: each adds its height to everything on its right.
            segments = 1 + int(4 * max(abs(dx), abs(dy)))
            for segment in range(segments):
                first, last = y + dy * segment / segments, y + dy * (segment + 1) / segments
                middle = x + dx * (segment + 0.5) / segments
                column = int(middle)
                for row in range(int(min(first, last)), int(max(first, last)) + 1):
                    rise = min(max(last, row), row + 1) - min(max(first, row), row + 1)
                    change[row, column] += rise * (column + 1 - middle)
                    change[row, column + 1] += rise * (middle - column)
    for row in range(height):
        total = 0.0
        for column in range(width):
            total += change[row, column]
            change[row, column] = abs(total)
    return change


@kernel
def interpolate(heights: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Bilinear values at places given in cells from the corner. NaN where no cell around has one."""
    values = np.full(len(rows), np.nan)
    for point in range(len(rows)):
        y, x = rows[point] - 0.5, columns[point] - 0.5
        top, left = math.floor(y), math.floor(x)
        total = weights = 0.0
        for row in range(max(top, 0), min(top + 2, heights.shape[0])):
            for column in range(max(left, 0), min(left + 2, heights.shape[1])):
                if not math.isnan(heights[row, column]):
                    weight = (1 - abs(y - row)) * (1 - abs(x - column))
                    total += weight * heights[row, column]
                    weights += weight
        if weights > 1e-9:
            values[point] = total / weights
    return values
