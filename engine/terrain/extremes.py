"""The lowest or highest value in a moving square window that skips empty cells."""

import numpy as np

from engine.kernels import inner, kernel

_INFINITY = np.float32(np.inf)


def extremes(values: np.ndarray, radius: int, *, lowest: bool, known: int = 0) -> np.ndarray:
    """For each cell at least `radius` from the edge; infinite where the window is empty.

    `values` may be the result for a smaller radius, which is then `known`.
    """
    values = np.ascontiguousarray(values, np.float32)
    while known < radius:
        # Three squares side by side, which touch or overlap, make one up to three times as wide.
        step = min(2 * known + 1, radius - known)
        values, known = _widened(values, step, lowest), known + step
    return values


def relief(values: np.ndarray, radius: int) -> np.ndarray:
    return extremes(values, radius, lowest=False) - extremes(values, radius, lowest=True)


@inner
def _beyond(one: np.float32, other: np.float32, lowest: bool) -> np.float32:
    """`other` unless `one` lies beyond it, and so never an empty `one`."""
    return one if (one < other if lowest else one > other) else other


@kernel
def _widened(values: np.ndarray, step: int, lowest: bool) -> np.ndarray:
    """The lowest or highest of nine cells `step` apart. The result is smaller by `step` on each side."""
    found = np.empty((values.shape[0] - 2 * step, values.shape[1] - 2 * step), np.float32)
    line, none = np.empty(values.shape[1], np.float32), _INFINITY if lowest else -_INFINITY
    middle, right = line[step:], line[2 * step :]
    for row in range(len(found)):
        above, level, below, own = values[row], values[row + step], values[row + 2 * step], found[row]
        for i in range(len(line)):
            line[i] = _beyond(above[i], _beyond(level[i], _beyond(below[i], none, lowest), lowest), lowest)
        for i in range(len(own)):
            own[i] = _beyond(line[i], _beyond(middle[i], right[i], lowest), lowest)
    return found
