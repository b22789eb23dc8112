"""Cells of landslides with known sources, and the terrain features that the published study reads there."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields

import numpy as np
import shapely

from engine.grid import Grid
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.separation.measures import UNKNOWN, directions
from engine.separation.meshing import Profiles, build_meshes
from engine.separation.share import ShareModel, read_cues
from engine.terrain.dem_reader import DemReader, DemWindow, batches
from engine.terrain.surface import derivatives

FEATURES = ("aspect", "curvature", "elevation", "slope", "tri")


@dataclass(frozen=True)
class Cells:
    """Square cells of one size, so that counting them measures area."""

    grid: Grid
    landslide: np.ndarray
    """The index of each cell's landslide."""
    row: np.ndarray
    column: np.ndarray
    is_source: np.ndarray
    features: np.ndarray
    """A column for each of `FEATURES`."""
    position: np.ndarray
    """Within the landslide, from 0 at a head to 1 at the toe."""

    def __len__(self) -> int:
        return len(self.landslide)

    def where(self, chosen: np.ndarray) -> Cells:
        return Cells(self.grid, *(getattr(self, field.name)[chosen] for field in fields(self)[1:]))

    def squares(self) -> np.ndarray:
        left, top, cell = self.grid.left, self.grid.top, self.grid.cell
        x0, x1 = left + self.column * cell, left + (self.column + 1) * cell
        return shapely.box(x0, top - (self.row + 1) * cell, x1, top - self.row * cell)


@dataclass(frozen=True)
class CellSample:
    """Cells, and what Scarpline's own method needs to class them."""

    cells: Cells
    landslides: np.ndarray
    """The indices, in rising order, that the rows of the arrays below stand for."""
    cues: np.ndarray
    profiles: Profiles
    sloping: np.ndarray

    def source_scores(self, model: ShareModel) -> np.ndarray:
        """Above 0 in the cells that lie above the cut."""
        level = np.where(self.sloping, self.profiles.level(model.shares(self.cues)), 2)
        return level[np.searchsorted(self.landslides, self.cells.landslide)] - self.cells.position


def lattice(dem: Grid, outlines: np.ndarray, fewest: int, most: int) -> Grid:
    """The DEM's own cells where the outlines hold a fair number of them; else whole parts or multiples of them."""
    # It starts at the outlines, so that it does not move with the DEM's corner.
    dem = dem.part(dem.block_around(tuple(shapely.total_bounds(outlines))))
    count = shapely.area(outlines).sum() / dem.cell**2
    if count > most:
        # An odd multiple keeps each centre on the centre of a DEM cell.
        cell = dem.cell * (math.ceil(math.sqrt(count / most)) | 1)
    else:
        cell = dem.cell / math.ceil(math.sqrt(fewest / count))
    height, width = (math.ceil(side * dem.cell / cell) for side in dem.shape)
    return Grid(dem.left, dem.top, cell, width, height)


def sample(
    outlines: np.ndarray,
    sources: np.ndarray,
    chosen: np.ndarray,
    ground: DemReader,
    grid: Grid,
    progress: Progress = SILENT,
) -> CellSample:
    """The cells of `grid` in the `chosen` landslides, leaving out those without a height."""

    def read(group: np.ndarray) -> tuple[list[tuple[np.ndarray, ...]], tuple[np.ndarray, ...]]:
        meshes = build_meshes(outlines[group], ground)
        layers = _feature_layers(meshes.patch)
        found: list[tuple[np.ndarray, ...]] = []
        for number, field in zip(group, meshes.fields, strict=True):
            rows, columns = (index.ravel() for index in np.mgrid[grid.block_around(outlines[number].bounds)])
            inside = shapely.contains_xy(outlines[number], *grid.centres(rows, columns))
            rows, columns = rows[inside], columns[inside]
            x, y = grid.centres(rows, columns)
            east, north, *others = (layer.at(x, y) for layer in layers)
            features = np.column_stack([np.degrees(np.arctan2(east, north)) % 360, *others])
            is_source = shapely.contains_xy(sources[number], x, y)
            found.append((np.full(len(x), number), rows, columns, is_source, features, field.at(x, y)))
        profiles = (getattr(meshes.profiles, field.name) for field in fields(Profiles))
        return found, (
            group,
            read_cues(meshes.profiles, meshes.heads),
            directions(meshes) != UNKNOWN,
            *profiles,
        )

    groups = [chosen[group] for group in batches(outlines[chosen], ground.grid)]
    found, facts = zip(*in_threads(read, groups, progress), strict=True)
    cells = Cells(grid, *map(np.concatenate, zip(*(one for group in found for one in group), strict=True)))
    order = np.argsort(np.concatenate(groups))
    landslides, cues, sloping, *profiles = (np.concatenate(fact)[order] for fact in zip(*facts, strict=True))
    cells = cells.where(np.isfinite(cells.features).all(axis=1))
    return CellSample(cells, landslides, cues, Profiles(*profiles), sloping)


def _feature_layers(patch: DemWindow) -> list[DemWindow]:
    """Aspect comes as its two components, since a bearing cannot be interpolated across north."""
    if not patch.grid.size:
        return [patch] * 6
    terrain = derivatives(patch.heights, patch.grid.cell)
    layers = terrain.eastness, terrain.northness, terrain.curvature, patch.heights, terrain.slope, terrain.tri
    return [DemWindow(patch.grid, layer) for layer in layers]
