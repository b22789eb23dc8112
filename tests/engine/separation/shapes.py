"""Synthetic slopes and outlines whose right answers can be worked out by hand."""

import geopandas as gpd
import numpy as np
import shapely

from engine.grid import Grid
from engine.terrain.dem_reader import DemReader


def ground(height=lambda x, y: 0.5 * y, cell=10.0, side=2000):
    """By default a plane that falls to the south by 1 in 2."""
    grid = Grid(0, side, cell, int(side / cell), int(side / cell))
    x, y = grid.centres(*np.indices(grid.shape))
    return DemReader(grid, (height(x, y) + 0 * x).astype("float32").__getitem__)


def inventory(*shapes, **fields):
    return gpd.GeoDataFrame({"landslide_id": np.arange(1, len(shapes) + 1), **fields}, geometry=list(shapes))


def part(found, name):
    return found.parts[found.parts["part"] == name].geometry.to_numpy()


def strips(count, share):
    """Rectangles of many sizes side by side, and the top `share` of each."""
    random = np.random.default_rng(0)
    left, width, length = (
        50 + 60 * np.arange(count),
        random.uniform(15, 45, count),
        random.uniform(150, 400, count),
    )
    return (
        shapely.box(left, 1500 - length, left + width, 1500),
        shapely.box(left, 1500 - share * length, left + width, 1500),
    )


FORK = shapely.MultiLineString(
    [[(850, 1400), (1000, 1100), (1000, 700)], [(1150, 1330), (1000, 1100)]]
).buffer(25)
