"""Where a cell lies in the ground around it, measured in square windows that skip empty cells."""

from collections.abc import Mapping

import numpy as np

from engine.kernels import inner, kernel
from engine.terrain.extremes import extremes
from engine.terrain.landmasses import SPECK

MEASURES = ("position", "relief", "relative_height", "mean_slope", "roughness")

# Terms in whole multiples of 1 / _UNITS have exact sums, which so do not depend on where a tile begins.
_UNITS = 2.0**16


def context_by_landmass(
    heights: np.ndarray,
    slope: np.ndarray,
    radii: Mapping[str, int],
    rows: np.ndarray,
    margin: int,
    landmass: np.ndarray | None,
) -> dict[str, np.ndarray]:
    """As `context_factors`, but no window reaches across empty cells to another `landmass`."""
    factors = context_factors(heights, slope, radii, rows, margin)
    if landmass is None or not np.fmax.reduce(landmass, None) > np.fmin.reduce(landmass, None):
        return factors
    centre = landmass[rows, margin:-margin]
    for number in np.unique(centre[centre > SPECK]):
        own = centre == number
        down, across = (np.flatnonzero(own.any(axis=axis)) for axis in (1, 0))
        within = np.s_[down[0] : down[-1] + 1, across[0] : across[-1] + 1]
        top = rows[down[0]] - margin
        bottom, left, right = rows[down[-1]] + margin + 1, across[0], across[-1] + 1 + 2 * margin
        outer = np.s_[top:bottom, left:right]
        alone = np.where(landmass[outer] == number, heights[outer], np.float32(np.nan))
        slopes = slope[top : bottom - 2, left : right - 2].copy()
        found = context_factors(alone, slopes, radii, rows[within[0]] - top, margin)
        for name, values in found.items():
            np.copyto(factors[name][within], values, where=own[within])
    return factors


def context_factors(
    heights: np.ndarray, slope: np.ndarray, radii: Mapping[str, int], rows: np.ndarray, margin: int
) -> dict[str, np.ndarray]:
    """Each of the `MEASURES` at each scale of the rising `radii`, for these rising `rows` less `margin` columns.

    `slope` lacks the outermost cells of `heights`, which no window reaches.
    """
    factors: dict[str, np.ndarray] = {}
    lowest, highest, reached = heights, heights, 0
    for scale, radius in radii.items():
        lowest = extremes(lowest, radius, lowest=True, known=reached)
        highest = extremes(highest, radius, lowest=False, known=reached)
        reached = radius
        found = np.empty((len(MEASURES), len(rows), heights.shape[1] - 2 * margin), np.float32)
        _measure(heights, slope, lowest, highest, radius, rows, margin, found)
        factors |= {f"{measure}_{scale}": values for measure, values in zip(MEASURES, found, strict=True)}
    return factors


@inner
def _add_row(heights: np.ndarray, slopes: np.ndarray, sign: float, columns: np.ndarray) -> None:
    count, height, slope, square = columns[0], columns[1], columns[2], columns[3]
    for i in range(len(count)):
        known, z, degrees = heights[i] == heights[i], np.float64(heights[i]), np.float64(slopes[i])
        count[i] += sign if known else 0.0
        height[i] += sign * np.rint(z * _UNITS) if known else 0.0
        slope[i] += sign * np.rint(degrees * _UNITS) if known else 0.0
        square[i] += sign * np.rint(degrees * degrees * _UNITS) if known else 0.0


@kernel
def _measure(
    heights: np.ndarray,
    slope: np.ndarray,
    lowest: np.ndarray,
    highest: np.ndarray,
    radius: int,
    rows: np.ndarray,
    margin: int,
    found: np.ndarray,
) -> None:
    """The window's rows are kept summed by column, and those sums are then summed along the row."""
    width, left, side = found.shape[2], margin - radius, 2 * radius + 1
    columns, before = np.zeros((4, width + side - 1)), np.zeros((4, width + side))
    sums = np.empty((4, width))
    top = bottom = 0
    for index, row in enumerate(rows):
        if row - radius >= bottom:
            columns[:] = 0
            top = bottom = row - radius
        for gone in range(top, row - radius):
            _add_row(heights[gone, left:], slope[gone - 1, left - 1 :], -1.0, columns)
        for new in range(bottom, row + radius + 1):
            _add_row(heights[new, left:], slope[new - 1, left - 1 :], 1.0, columns)
        top, bottom = row - radius, row + radius + 1
        a = b = c = d = 0.0
        for i in range(columns.shape[1]):
            a, b, c, d = a + columns[0, i], b + columns[1, i], c + columns[2, i], d + columns[3, i]
            before[0, i + 1], before[1, i + 1], before[2, i + 1], before[3, i + 1] = a, b, c, d
        for part in range(4):
            start, end, own = before[part], before[part, side:], sums[part]
            for i in range(width):
                own[i] = end[i] - start[i]
        _from_sums(heights[row, margin:], lowest[top, left:], highest[top, left:], sums, found, index)


@inner
def _from_sums(
    z: np.ndarray, low: np.ndarray, high: np.ndarray, sums: np.ndarray, found: np.ndarray, row: int
) -> None:
    position, relief, relative = found[0, row], found[1, row], found[2, row]
    mean_slope, roughness = found[3, row], found[4, row]
    count, heights, slopes, squares = sums[0], sums[1], sums[2], sums[3]
    for i in range(len(relief)):
        relief[i] = span = high[i] - low[i] + (z[i] - z[i])
        relative[i] = np.float32(0.5) if span == 0 else (z[i] - low[i]) / span
    for i in range(len(relief)):
        # NaN at an empty cell, and with it every mean.
        share = 1 / (count[i] * _UNITS) + (z[i] - z[i])
        mean = slopes[i] * share
        variance = np.float32(squares[i] * share - mean * mean)
        position[i] = 0.0 if relief[i] == 0 else z[i] - heights[i] * share
        mean_slope[i], roughness[i] = mean, np.sqrt(np.float32(0) if variance < 0 else variance)
