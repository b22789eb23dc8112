"""Slope, aspect, curvature and ruggedness from each cell's eight neighbours (Zevenbergen and Thorne)."""

from dataclasses import dataclass

import numpy as np

from engine.kernels import kernel
from engine.terrain.frame import framed

_DEGREES = np.float32(180 / np.pi)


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
    """Every cell with a height gets values: a missing neighbour continues the slope of the opposite one."""
    results = np.empty((7, *dem.shape), np.float32)
    _fit_surface(framed(dem), np.float32(cell), results)
    gradient, plan, profile, curvature, tri, northness, eastness = results
    slope = np.arctan(gradient, out=gradient)
    slope *= _DEGREES
    return Derivatives(slope, plan, profile, curvature, tri, northness, eastness)


def facing(east: np.ndarray, north: np.ndarray) -> dict[str, np.ndarray]:
    """Aspect, northness and eastness of ground that falls so much to the east and north."""
    length = np.maximum(np.sqrt(east * east + north * north), np.float32(1e-20))
    return {"aspect": _aspect(east, north), "northness": north / length, "eastness": east / length}


def _aspect(east: np.ndarray, north: np.ndarray) -> np.ndarray:
    aspect = np.arctan2(east, north)
    aspect *= _DEGREES
    aspect += np.float32(360) * (aspect < 0)
    aspect[aspect >= 360] = 0
    aspect[(east == 0) & (north == 0)] = np.nan
    return aspect


@kernel
def _known(rise: float, otherwise: float) -> float:
    return rise if rise == rise else otherwise


@kernel
def _fit_surface(z: np.ndarray, cell: np.float32, results: np.ndarray) -> None:
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    per_metre = one / cell
    per_area = per_metre * per_metre
    # Results pass through a buffer of fixed layout, which lets the compiler vectorise the loop.
    buffer = np.empty(7 * 256, np.float32)
    for row in range(results.shape[1]):
        for first in range(0, results.shape[2], 256):
            above, level, below = z[row, first:], z[row + 1, first:], z[row + 2, first:]
            count = min(256, results.shape[2] - first)
            for i in range(count):
                centre = level[i + 1]
                empty = centre - centre
                n, s = above[i + 1] - centre, below[i + 1] - centre
                w, e = level[i] - centre, level[i + 2] - centre
                n, s = _known(n, _known(-s, empty)), _known(s, _known(-n, empty))
                w, e = _known(w, _known(-e, empty)), _known(e, _known(-w, empty))
                nw, ne = _known(above[i] - centre, n + w), _known(above[i + 2] - centre, n + e)
                sw, se = _known(below[i] - centre, s + w), _known(below[i + 2] - centre, s + e)

                zx, zy = (e - w) * half * per_metre, (n - s) * half * per_metre
                zxx, zyy = (e + w) * per_area, (n + s) * per_area
                twist = (ne + sw - nw - se) * half * per_area
                squared = zx * zx + zy * zy
                gradient = np.sqrt(squared)
                inverse = one / gradient if gradient > zero else zero
                east, north = zero - zx * inverse, zero - zy * inverse
                across = zxx * north * north - twist * east * north + zyy * east * east
                along = zxx * east * east + twist * east * north + zyy * north * north

                buffer[i] = gradient
                buffer[256 + i] = zero - across * inverse
                buffer[512 + i] = zero - along / ((one + squared) * np.sqrt(one + squared))
                buffer[768 + i] = zero - (zxx + zyy)
                buffer[1024 + i] = np.sqrt(
                    n * n + s * s + w * w + e * e + nw * nw + ne * ne + sw * sw + se * se
                )
                buffer[1280 + i] = north
                buffer[1536 + i] = east
            for layer in range(7):
                source, target = buffer[256 * layer :], results[layer, row, first:]
                for i in range(count):
                    target[i] = source[i]
