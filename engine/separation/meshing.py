"""Measure landslides on meshes of their own, as fine as each one needs, whatever the DEM's cell size."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import kernel
from engine.separation import mesh
from engine.separation.descent import AREA, HEIGHT, LENGTH, STATIONS, X, Y, long_profile, positions
from engine.terrain.dem_reader import DemReader, DemWindow
from engine.terrain.subcell import coverage, interpolate

FEWEST_CELLS, MOST_CELLS, LARGEST_FRAME = 400, 6_000, 250_000
BORDER = 3
OUTSIDE = 10.0
"""The position of cells outside the outline: past any cut."""


@dataclass(frozen=True)
class PositionRaster:
    """Position within one landslide, from 0 at a head to 1 at the toe, on a north-up mesh."""

    grid: Grid
    position: np.ndarray

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return DemWindow(self.grid, self.position).at(x, y)


@dataclass(frozen=True)
class Profiles:
    """Long profiles in metres: a row for each landslide, a column for each station from crown to toe."""

    area: np.ndarray
    length: np.ndarray
    x: np.ndarray
    y: np.ndarray
    height: np.ndarray

    @cached_property
    def share(self) -> np.ndarray:
        """The share of the area above each boundary between stations, the two ends included."""
        return _running(self.area) / np.maximum(self.area.sum(axis=1, keepdims=True), 1e-12)

    @cached_property
    def distance(self) -> np.ndarray:
        """From the crown to each boundary between stations."""
        return _running(self.length)

    @property
    def width(self) -> np.ndarray:
        return self.area / np.maximum(self.length, 1e-9)

    def level(self, share: np.ndarray) -> np.ndarray:
        """The position above which each landslide has this share of its area."""
        return interpolate_rows(share, self.share, np.linspace(0, 1, STATIONS + 1))


def interpolate_rows(at: np.ndarray | float, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """`numpy.interp` for one value in each row of `x`, whose rows never fall."""
    rows, at, y = np.arange(len(x)), np.broadcast_to(at, len(x)), np.broadcast_to(y, x.shape)
    after = np.clip((x < at[:, None]).sum(axis=1), 1, x.shape[1] - 1)
    x0, x1, y0, y1 = x[rows, after - 1], x[rows, after], y[rows, after - 1], y[rows, after]
    return y0 + (y1 - y0) * np.clip((at - x0) / np.maximum(x1 - x0, 1e-12), 0, 1)


def _running(values: np.ndarray) -> np.ndarray:
    return np.pad(np.cumsum(values, axis=1), ((0, 0), (1, 0)))


@dataclass(frozen=True)
class LandslideMeshes:
    """What the terrain and the outlines say about a batch of landslides, before any cut is chosen."""

    outlines: np.ndarray
    patch: DemWindow
    fields: list[PositionRaster]
    profiles: Profiles
    heads: np.ndarray
    top: np.ndarray
    bottom: np.ndarray
    on_dem: np.ndarray
    """The share of each landslide that has heights."""


def build_meshes(outlines: np.ndarray, ground: DemReader) -> LandslideMeshes:
    """Mesh one of `batches`: valid polygons that lie near each other."""
    patch = ground.around(outlines)
    dem = patch.grid
    left, top, cell, width, height = frames = _frames(outlines, dem.cell)
    _, xy, offsets = shapely.to_ragged_array(shapely.orient_polygons(outlines), include_z=False)
    ring_starts = offsets[0].astype(np.int64)
    first_rings = (offsets[1] if len(offsets) == 2 else offsets[1][offsets[2]]).astype(np.int64)
    owner = np.repeat(np.arange(len(outlines)), np.diff(ring_starts[first_rings]))
    xy = np.column_stack([xy[:, 0] - left[owner], top[owner] - xy[:, 1]]) / cell[owner, None]
    placing = np.column_stack([left - dem.left, dem.top - top, cell]) / dem.cell
    profiles, facts = np.zeros((len(outlines), 5, STATIONS)), np.empty((len(outlines), 4))
    rasters = _mesh_all(
        xy, ring_starts, first_rings, height, width, patch.heights, placing, cell, profiles, facts
    )
    grids = (Grid(*frame) for frame in zip(*(values.tolist() for values in frames), strict=True))
    in_metres = Profiles(
        area=profiles[:, AREA] * cell[:, None] ** 2,
        length=profiles[:, LENGTH] * cell[:, None],
        x=left[:, None] + profiles[:, X] * cell[:, None],
        y=top[:, None] - profiles[:, Y] * cell[:, None],
        height=profiles[:, HEIGHT],
    )
    fields = list(map(PositionRaster, grids, rasters))
    return LandslideMeshes(outlines, patch, fields, in_metres, facts[:, 0].astype(int), *facts.T[1:])


def _frames(outlines: np.ndarray, dem_cell: float) -> tuple[np.ndarray, ...]:
    """The left, top, cell size, width and height of each outline's mesh."""
    area, (left, bottom, right, top) = shapely.area(outlines), shapely.bounds(outlines).T
    # Fine enough for the DEM's detail and for three cells across a thin track, within bounds.
    cell = np.minimum(dem_cell, 2 * area / shapely.length(outlines) / 3)
    cell = np.clip(cell, np.sqrt(area / MOST_CELLS), np.sqrt(area / FEWEST_CELLS))
    cell = np.maximum(cell, (right - left + top - bottom) / (2 * math.sqrt(LARGEST_FRAME)))
    width, height = (
        np.ceil(span / cell).astype(np.int64) + 2 * BORDER for span in (right - left, top - bottom)
    )
    return (left + right - width * cell) / 2, (top + bottom + height * cell) / 2, cell, width, height


@kernel
def _mesh_all(
    xy: np.ndarray,
    ring_starts: np.ndarray,
    first_rings: np.ndarray,
    height: np.ndarray,
    width: np.ndarray,
    dem: np.ndarray,
    placing: np.ndarray,
    cell: np.ndarray,
    profiles: np.ndarray,
    facts: np.ndarray,
) -> list[np.ndarray]:
    """Vertices are in cells of their own mesh; `placing` gives each mesh's corner and cell in the DEM's cells."""
    rasters = []
    for n in range(len(cell)):
        rings = ring_starts[first_rings[n] : first_rings[n + 1] + 1]
        rasters.append(
            _mesh_one(xy, rings, height[n], width[n], dem, placing[n], cell[n], profiles[n], facts[n])
        )
    return rasters


@kernel
def _mesh_one(
    xy: np.ndarray,
    ring_starts: np.ndarray,
    height: int,
    width: int,
    dem: np.ndarray,
    placing: np.ndarray,
    cell_size: float,
    profile: np.ndarray,
    facts: np.ndarray,
) -> np.ndarray:
    dem_column, dem_row, scale = placing[0], placing[1], placing[2]
    cover = coverage(xy, ring_starts, height, width)
    # Even a sliver too thin to measure gets one cell.
    cover[int(xy[ring_starts[0], 1]), int(xy[ring_starts[0], 0])] += 1e-7
    rows, columns, neighbours = mesh.connected_cells(cover)
    weight = np.empty(len(rows))
    for cell in range(len(rows)):
        weight[cell] = cover[rows[cell], columns[cell]]
    x, y = columns + 0.5, rows + 0.5
    z = interpolate(dem, dem_column + x * scale, dem_row + y * scale)
    rim = xy[ring_starts[0] : ring_starts[-1]]
    top, bottom, known = -np.inf, np.inf, 0.0
    for value in interpolate(dem, dem_column + rim[:, 0] * scale, dem_row + rim[:, 1] * scale):
        if not math.isnan(value):
            top, bottom = max(top, value), min(bottom, value)
    for cell in range(len(z)):
        if not math.isnan(z[cell]):
            known += weight[cell]
            if weight[cell] > 0.6:
                top, bottom = max(top, z[cell]), min(bottom, z[cell])
    mesh.fill_gaps(z, neighbours)
    # Level or unknown ground gets a stand-in slope, so that the landslide still has a length and a width.
    lie = z if z.max() - z.min() > 1e-3 else (x if width > height else y)
    position, on_path, heads = positions(lie, weight, neighbours, cell_size)
    long_profile(position, on_path, weight, neighbours, x, y, z, profile)
    facts[0], facts[1], facts[2], facts[3] = heads, top, bottom, known / weight.sum()
    return mesh.as_raster(position, rows, columns, height, width, OUTSIDE).astype(np.float32)
