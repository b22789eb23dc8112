"""Slope, aspect, curvature and ruggedness from each cell's eight neighbours (Zevenbergen and Thorne).

Every cell with a height gets values: a missing neighbour continues the slope of the opposite one.
`rows` are those of `heights` to measure, and `margin`, at least 1, the columns to leave out on each side.
"""

from dataclasses import dataclass

import numpy as np

from engine.kernels import inner, kernel
from engine.north import CompassLines
from engine.terrain.frame import framed

SHAPES = ("plan_curvature", "profile_curvature", "curvature", "tri", "northness", "eastness")
FACING = ("aspect", "northness", "eastness")

_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)
_TAN_22 = np.float32(2**0.5 - 1)
_SERIES = tuple(np.float32(np.degrees((-1) ** term / (2 * term + 1))) for term in reversed(range(9)))


@dataclass(frozen=True)
class Derivatives:
    """The factors of the same names in `catalogue`, but with the top of the grid for north."""

    slope: np.ndarray
    plan_curvature: np.ndarray
    profile_curvature: np.ndarray
    curvature: np.ndarray
    tri: np.ndarray
    northness: np.ndarray
    eastness: np.ndarray

    @property
    def aspect(self) -> np.ndarray:
        return _aspect(self.eastness, self.northness)


def derivatives(dem: np.ndarray, cell: float) -> Derivatives:
    heights, rows = framed(dem), np.arange(1, len(dem) + 1)
    return Derivatives(in_degrees(gradients(heights, cell, rows, 1)), **shapes(heights, cell, rows, 1))


def gradients(heights: np.ndarray, cell: float, rows: np.ndarray, margin: int) -> np.ndarray:
    results = np.empty((len(rows), heights.shape[1] - 2 * margin), np.float32)
    _gradients(heights, np.float32(cell), rows, margin, results)
    return results


def in_degrees(gradient: np.ndarray) -> np.ndarray:
    slope = np.empty(gradient.shape, np.float32)
    _slopes(gradient.ravel(), slope.ravel())
    return slope


def shapes(heights: np.ndarray, cell: float, rows: np.ndarray, margin: int) -> dict[str, np.ndarray]:
    """With the top of the grid for north."""
    results = np.empty((len(SHAPES), len(rows), heights.shape[1] - 2 * margin), np.float32)
    _fit_surface(heights, np.float32(cell), rows, margin, results)
    return dict(zip(SHAPES, results, strict=True))


def facing(east: np.ndarray, north: np.ndarray, compass: CompassLines) -> dict[str, np.ndarray]:
    """Aspect, northness and eastness from true north. Uses up those from the top of the grid."""
    _turn(east, north, compass.lines, compass.below, compass.share)
    return dict(zip(FACING, (_aspect(east, north), north, east), strict=True))


def _aspect(east: np.ndarray, north: np.ndarray) -> np.ndarray:
    aspect = np.empty_like(east)
    _aspects(east.ravel(), north.ravel(), aspect.ravel())
    return aspect


@inner
def _angle(rise: np.float32, run: np.float32) -> np.float32:
    """In degrees, from 0 to 90. Unlike a library's, this series is vectorised, and alike on every processor."""
    small, large = (run, rise) if rise > run else (rise, run)
    is_far = small > _TAN_22 * large
    tangent = (small - large if is_far else small) / (small + large if is_far else large)
    total = _ZERO
    for term in _SERIES:
        total = total * (tangent * tangent) + term
    angle = total * tangent + (np.float32(45) if is_far else _ZERO)
    return np.float32(90) - angle if rise > run else angle


@kernel
def _slopes(gradient: np.ndarray, slope: np.ndarray) -> None:
    for i in range(len(slope)):
        slope[i] = _angle(gradient[i], _ONE)


@kernel
def _aspects(east: np.ndarray, north: np.ndarray, aspect: np.ndarray) -> None:
    for i in range(len(aspect)):
        angle = _angle(abs(east[i]), abs(north[i]))
        angle = np.float32(180) - angle if north[i] < 0 else angle
        angle = np.float32(360) - angle if east[i] < 0 else angle
        aspect[i] = _ZERO if angle >= 360 else angle


@kernel
def _turn(
    east: np.ndarray, north: np.ndarray, lines: np.ndarray, below: np.ndarray, share: np.ndarray
) -> None:
    steps = np.empty((4, east.shape[1]), np.float32)
    for row in range(len(east)):
        for part in range(4):
            low, high, step, up = (
                lines[part, below[row]],
                lines[part, below[row] + 1],
                steps[part],
                share[row],
            )
            for i in range(len(step)):
                step[i] = low[i] + (high[i] - low[i]) * up
        north_x, north_y, east_x, east_y, x, y = steps[0], steps[1], steps[2], steps[3], east[row], north[row]
        for i in range(len(x)):
            to_east, to_north = x[i] * east_x[i] + y[i] * east_y[i], x[i] * north_x[i] + y[i] * north_y[i]
            length = np.sqrt(to_east * to_east + to_north * to_north)
            length = _ONE if length == 0 else length
            x[i], y[i] = to_east / length, to_north / length


@inner
def _known(rise: np.float32, otherwise: np.float32) -> np.float32:
    return rise if rise == rise else otherwise


@inner
def _rises(one: np.float32, centre: np.float32, other: np.float32) -> tuple[np.float32, np.float32]:
    """To two opposite neighbours."""
    first, second, empty = one - centre, other - centre, centre - centre
    return _known(first, _known(-second, empty)), _known(second, _known(-first, empty))


@kernel
def _gradients(z: np.ndarray, cell: np.float32, rows: np.ndarray, margin: int, results: np.ndarray) -> None:
    per_metre, left = _ONE / cell, margin - 1
    for index, row in enumerate(rows):
        above, level, below, found = z[row - 1, left:], z[row, left:], z[row + 1, left:], results[index]
        for i in range(len(found)):
            n, s = _rises(above[i + 1], level[i + 1], below[i + 1])
            w, e = _rises(level[i], level[i + 1], level[i + 2])
            zx, zy = (e - w) * _HALF * per_metre, (n - s) * _HALF * per_metre
            found[i] = np.sqrt(zx * zx + zy * zy)


@kernel
def _fit_surface(z: np.ndarray, cell: np.float32, rows: np.ndarray, margin: int, results: np.ndarray) -> None:
    per_metre = _ONE / cell
    per_area = per_metre * per_metre
    # Results pass through a buffer of fixed layout, which lets the compiler vectorise the loop.
    buffer = np.empty(6 * 256, np.float32)
    for index, row in enumerate(rows):
        for first in range(0, results.shape[2], 256):
            left = first + margin - 1
            above, level, below = z[row - 1, left:], z[row, left:], z[row + 1, left:]
            count = min(256, results.shape[2] - first)
            for i in range(count):
                centre = level[i + 1]
                n, s = _rises(above[i + 1], centre, below[i + 1])
                w, e = _rises(level[i], centre, level[i + 2])
                nw, ne = _known(above[i] - centre, n + w), _known(above[i + 2] - centre, n + e)
                sw, se = _known(below[i] - centre, s + w), _known(below[i + 2] - centre, s + e)

                zx, zy = (e - w) * _HALF * per_metre, (n - s) * _HALF * per_metre
                zxx, zyy = (e + w) * per_area, (n + s) * per_area
                twist = (ne + sw - nw - se) * _HALF * per_area
                squared = zx * zx + zy * zy
                gradient = np.sqrt(squared)
                inverse = _ONE / gradient if gradient > _ZERO else _ZERO
                east, north = _ZERO - zx * inverse, _ZERO - zy * inverse
                across = zxx * north * north - twist * east * north + zyy * east * east
                along = zxx * east * east + twist * east * north + zyy * north * north

                buffer[i] = _ZERO - across * inverse
                buffer[256 + i] = _ZERO - along / ((_ONE + squared) * np.sqrt(_ONE + squared))
                buffer[512 + i] = _ZERO - (zxx + zyy)
                buffer[768 + i] = np.sqrt(
                    n * n + s * s + w * w + e * e + nw * nw + ne * ne + sw * sw + se * se
                )
                buffer[1024 + i] = north
                buffer[1280 + i] = east
            for layer in range(6):
                source, target = buffer[256 * layer :], results[layer, index, first:]
                for i in range(count):
                    target[i] = source[i]
