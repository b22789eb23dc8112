"""Where true north and east lie on a grid.

The top of a grid is seldom quite north. A polar system turns it by any angle, South Africa's have south at the
top, and Krovak's is a mirror image. Local coordinates have no other north than the top.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.grid import Grid

if TYPE_CHECKING:
    from pyproj import Geod, Transformer

LATTICE_CELLS = 32
"""`compass_over` asks the projection at every so many cells, and interpolates between them."""


@dataclass(frozen=True)
class Compass:
    """The step on the grid (x to the right, y up) that a metre to the north, or east, makes at each place."""

    north_x: np.ndarray
    north_y: np.ndarray
    east_x: np.ndarray
    east_y: np.ndarray

    @property
    def north_angle(self) -> np.ndarray:
        """How far to turn an arrow that points up, in degrees clockwise, from -180 to 180."""
        return np.degrees(np.arctan2(self.north_x, self.north_y))

    @property
    def mirrored(self) -> np.ndarray:
        """East lies anticlockwise from north."""
        return self.east_x * self.north_y < self.east_y * self.north_x

    def bearing(self, dx: ArrayLike, dy: ArrayLike) -> np.ndarray:
        """Of a step on the grid, in degrees clockwise from true north."""
        dx, dy, sign = np.asarray(dx), np.asarray(dy), np.where(self.mirrored, -1, 1)
        east, north = dx * self.north_y - dy * self.north_x, dy * self.east_x - dx * self.east_y
        return np.degrees(np.arctan2(sign * east, sign * north)) % 360

    def fall(self, along_x: np.ndarray, along_y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ground's fall to the true east and north, from its fall along the grid's axes."""
        return along_x * self.east_x + along_y * self.east_y, along_x * self.north_x + along_y * self.north_y

    def aspect(self, grid_aspect: ArrayLike) -> np.ndarray:
        """From true north, of a slope that faces so many degrees clockwise from the top of the grid."""
        angle = np.radians(grid_aspect)
        return np.degrees(np.arctan2(*self.fall(np.sin(angle), np.cos(angle)))) % 360


def compass_at(grid: Grid, x: ArrayLike, y: ArrayLike) -> Compass:
    """At places in the grid's coordinates. Single numbers give single numbers."""
    x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
    steps = np.multiply.outer([0.0, 1.0, 1.0, 0.0], np.ones(x.size))
    if grid.crs and x.size and (globe := _globe(grid.crs)):
        found = _steps(x.ravel(), y.ravel(), *globe)
        # Beyond the projection's reach there is no north.
        steps = np.where(np.isfinite(found).all(axis=0), found, steps)
    return Compass(*steps.reshape(4, *x.shape))


def compass_of(grid: Grid) -> Compass:
    """At the middle of the grid."""
    left, bottom, right, top = grid.bounds
    return compass_at(grid, (left + right) / 2, (bottom + top) / 2)


class CompassLines(NamedTuple):
    """The compass along a few lines across a block, between which each of its rows is interpolated."""

    lines: np.ndarray
    """As (the four parts of a `Compass`, lines from the bottom up, columns)."""
    below: np.ndarray
    share: np.ndarray
    """For each row: the line below it, and how far it lies towards the next."""


def compass_over(grid: Grid, rows: np.ndarray, columns: np.ndarray) -> CompassLines:
    """The lattice is tied to the coordinates, so a cell's values suit any extent."""
    spacing = LATTICE_CELLS * grid.cell

    def between_nodes(places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        node, share = np.divmod(places / spacing, 1)
        nodes = np.arange(node.min(), node.max() + 2) * spacing
        return nodes, (node - node.min()).astype(int), share.astype(np.float32)

    (nodes_x, left, across), (nodes_y, below, up) = map(between_nodes, grid.centres(rows, columns))
    nodes = np.array([*vars(compass_at(grid, nodes_x, nodes_y[:, None])).values()], np.float32)
    return CompassLines(nodes.take(left, axis=2) + np.diff(nodes).take(left, axis=2) * across, below, up)


@lru_cache(8)
def _globe(wkt: str) -> tuple[Transformer, Geod, float] | None:
    """The way to longitude and latitude, their ellipsoid, and the degrees in their unit."""
    from pyproj import CRS, Transformer

    crs = CRS(wkt)
    if (geodetic := crs.geodetic_crs) is None or (geod := geodetic.get_geod()) is None:
        return None
    unit = float(np.degrees(geodetic.axis_info[0].unit_conversion_factor))
    return Transformer.from_crs(crs, geodetic, always_xy=True), geod, unit


def _steps(x: np.ndarray, y: np.ndarray, to_globe: Transformer, geod: Geod, unit: float) -> np.ndarray:
    def ground(dx: float, dy: float) -> tuple[np.ndarray, np.ndarray]:
        """Metres to the east and north that a step on the grid covers."""
        there = np.multiply(to_globe.transform(x + dx, y + dy), unit)
        azimuth, _, metres = geod.inv(*here, *there)
        return metres * np.sin(np.radians(azimuth)), metres * np.cos(np.radians(azimuth))

    # pyproj warns of arrays that hold one value.
    x, y = np.append(x, x[0]), np.append(y, y[0])
    with np.errstate(all="ignore"):
        here = np.multiply(to_globe.transform(x, y), unit)
        (x_east, x_north), (y_east, y_north) = ground(1, 0), ground(0, 1)
        inverse = np.array([-y_east, x_east, y_north, -x_north]) / (x_east * y_north - y_east * x_north)
    return inverse[:, :-1]
