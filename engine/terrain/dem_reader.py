"""Read the DEM in small windows, each around a batch of outlines that lie close together."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from engine.grid import Block, Grid
from engine.terrain.subcell import interpolate

TILE = 1024
BATCH_SIZE, BATCH_VERTICES = 256, 30_000
MARGIN_CELLS, MARGIN_METRES = 5, 60
"""How far the DEM is read around a batch: enough to see the banks of a channel."""


@dataclass(frozen=True)
class DemReader:
    """A DEM that is read a block at a time, from any thread. Heights are NaN where there are none."""

    grid: Grid
    read: Callable[[Block], np.ndarray]

    def around(self, outlines: np.ndarray, metres: float = MARGIN_METRES) -> DemWindow:
        margin = max(MARGIN_CELLS, math.ceil(metres / self.grid.cell))
        block = self.grid.block_around(tuple(shapely.total_bounds(outlines)), margin)
        grid = self.grid.part(block)
        heights = self.read(block) if grid.size else np.empty(grid.shape)
        return DemWindow(grid, np.require(heights, np.float32, ("C", "W")))


@dataclass(frozen=True)
class DemWindow:
    """A piece of the DEM in memory."""

    grid: Grid
    heights: np.ndarray

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        columns, rows = (x - self.grid.left) / self.grid.cell, (self.grid.top - y) / self.grid.cell
        return interpolate(self.heights, columns.ravel(), rows.ravel()).reshape(np.shape(x))


def spatial_order(shapes: np.ndarray) -> np.ndarray:
    """Indices from north to south, in an order that the shapes alone decide, whatever their rows."""
    left, bottom, right, top = shapely.bounds(shapes).T
    return np.lexsort((shapely.length(shapes), shapely.area(shapes), right, bottom, left, -top))


def batches(outlines: np.ndarray, grid: Grid) -> list[np.ndarray]:
    """Indices of landslides that lie close together, in groups that each take a moment's work."""
    left, _, _, top = shapely.bounds(outlines).T
    rows, columns = grid.cells(left, top)
    tiles = (rows // TILE) * 2**24 + columns // TILE
    order = spatial_order(outlines)
    order = order[np.argsort(tiles[order], kind="stable")]
    # An outline with many vertices takes the place of several plain ones.
    work = np.maximum(1 / BATCH_SIZE, shapely.get_num_coordinates(outlines) / BATCH_VERTICES)
    ends = (np.diff(tiles[order]) != 0) | (np.diff(np.cumsum(work[order]).astype(int)) != 0)
    return np.split(order, np.flatnonzero(ends) + 1) if len(order) else []
