"""How many decimals the vertices of a shape need."""

import numpy as np

from engine.kernels import inner, kernel

DECIMALS, MOST_DECIMALS = 8, 15
# Rounding cannot carry a vertex over an edge that is further away than this.
CLEARANCE = 2 * 10.0**-DECIMALS


@kernel
def needed_decimals(starts: np.ndarray, firsts: np.ndarray, vertices: np.ndarray) -> np.ndarray:
    """For each shape, so many that no vertex can cross an edge. GEOS takes far longer to tell whether one has.

    The arrays are those of `FlatShapes`.
    """
    decimals = np.full(len(firsts) - 1, DECIMALS)
    # The vertices in each square of a grid over the shape, as a chain.
    latest, before = np.empty(4 * len(vertices) + 1, np.int32), np.empty(len(vertices), np.int32)
    for shape in range(len(decimals)):
        clearance = CLEARANCE
        own = range(starts[firsts[shape]], starts[firsts[shape + 1]])
        left, right, bottom, top = np.inf, -np.inf, np.inf, -np.inf
        for n in own:
            x, y = vertices[n, 0], vertices[n, 1]
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
        side, left, bottom = int(2 * np.sqrt(len(own))), left - 2 * CLEARANCE, bottom - 2 * CLEARANCE
        across, up = side / (right - left + 2 * CLEARANCE), side / (top - bottom + 2 * CLEARANCE)
        latest[: side * side] = -1
        for n in own:
            row = min(int((vertices[n, 1] - bottom) * up), side - 1)
            square = row * side + min(int((vertices[n, 0] - left) * across), side - 1)
            before[n], latest[square] = latest[square], n
        for step in range(firsts[shape], firsts[shape + 1]):
            for n in range(starts[step], starts[step + 1] - 1):
                ax, ay, bx, by = vertices[n, 0], vertices[n, 1], vertices[n + 1, 0], vertices[n + 1, 1]
                for row in _squares(ay - bottom, by - bottom, up, side):
                    for column in _squares(ax - left, bx - left, across, side):
                        other = latest[row * side + column]
                        while other >= 0:
                            x, y = vertices[other, 0] - ax, vertices[other, 1] - ay
                            while (
                                _grazes(x, y, bx - ax, by - ay, clearance) and decimals[shape] < MOST_DECIMALS
                            ):
                                decimals[shape], clearance = decimals[shape] + 1, clearance / 10
                            other = before[other]
    return decimals


@inner
def _squares(start: float, end: float, scale: float, side: int) -> range:
    low, high = min(start, end) - CLEARANCE, max(start, end) + CLEARANCE
    return range(int(low * scale), min(int(high * scale) + 1, side))


@inner
def _grazes(x: float, y: float, to_x: float, to_y: float, clearance: float) -> bool:
    """Whether a point is near the edge from the origin, without being one of its ends."""
    squared, along, off = to_x * to_x + to_y * to_y, x * to_x + y * to_y, x * to_y - y * to_x
    is_beside = (off * off < (clearance * clearance) * squared) & (along > 0) & (along < squared)
    from_start, from_end = x * x + y * y, (x - to_x) ** 2 + (y - to_y) ** 2
    return is_beside | (0 < from_start < (clearance * clearance)) | (0 < from_end < (clearance * clearance))
