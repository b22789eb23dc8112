"""Eight ways to turn landslides into points (Samodra et al. 2022). Every landslide gives at least one."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from engine.grid import Grid
from engine.modelling.samples import STABLE, Points
from engine.modelling.study_area import Landslides, StudyArea, random_cells
from engine.progress import SILENT, Progress
from engine.rasterise import marked

if TYPE_CHECKING:
    from engine.modelling.regions import Regions  # loads numba

GRID_SPACING = 15.0
MOST_GRID_POINTS = 200_000
MOST_CELLS = 3_000_000
CANDIDATES_AT_ONCE = 500_000
LATTICE_AT_ONCE = 50_000
TRIES = 10


class Places(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    owner: np.ndarray


def draw(
    sampling: str,
    landslides: Landslides,
    ground: StudyArea,
    regions: Regions,
    seed: int = 0,
    stable: int | None = None,
    progress: Progress = SILENT,
    *,
    evenly: bool = False,
) -> Points:
    """Landslide points, and as many stable points or `stable` if that is more. Every fold gets both."""
    for_landslides, for_stable = np.random.default_rng(seed).spawn(2)
    slid = landslide_places(sampling, landslides, ground, for_landslides, progress)
    x, y = random_cells(ground.stable, ground.grid, max(len(slid.x), stable or 0), for_stable, evenly=evenly)
    fold = regions.at(x, y)
    for empty in np.flatnonzero(np.bincount(fold, minlength=len(regions)) == 0):
        spare = np.argmax(fold == np.bincount(fold).argmax())
        (x[spare], y[spare]), fold[spare] = regions.stable_places[empty], empty
    return Points.joined(
        [Points(*slid, regions.of_landslide[slid.owner]), Points(x, y, np.full(len(x), STABLE), fold)]
    )


def landslide_places(
    sampling: str,
    landslides: Landslides,
    ground: StudyArea,
    random: np.random.Generator,
    progress: Progress = SILENT,
) -> Places:
    if not len(landslides):
        return Places(landslides.x, landslides.y, landslides.ids)
    if sampling == "centre":
        return _centres(landslides, ground)
    if sampling == "grid":
        return lattice(landslides, ground.grid, ground.usable, grid_spacing(landslides), progress)
    if sampling in ("toe", "scarp"):
        cells = cells_of(landslides, ground.grid, ground.usable, progress)
        order = np.lexsort((ground.heights(cells.x, cells.y) * (1 if sampling == "toe" else -1), cells.owner))
        first = order[np.unique(cells.owner[order], return_index=True)[1]]
        return Places(*(column[first] for column in cells))
    return _at_random(landslides, ground, int(sampling.removeprefix("random-")), random, progress)


def grid_spacing(landslides: Landslides) -> float:
    """Wider than the published 15 m only where that would give too many points."""
    return max(
        GRID_SPACING, float(np.ceil((shapely.area(landslides.targets).sum() / MOST_GRID_POINTS) ** 0.5))
    )


def cells_of(landslides: Landslides, grid: Grid, usable: np.ndarray, progress: Progress = SILENT) -> Places:
    """The centres of each landslide's cells; of every second or third cell where there are millions."""
    every = max(1, np.ceil((shapely.area(landslides.targets).sum() / MOST_CELLS) ** 0.5 / grid.cell))
    return lattice(landslides, grid, usable, every * grid.cell, progress)


def lattice(
    landslides: Landslides, grid: Grid, usable: np.ndarray, spacing: float, progress: Progress = SILENT
) -> Places:
    counts = shapely.get_num_geometries(landslides.targets)
    owners = np.repeat(np.arange(len(landslides)), counts)
    parts = landslides.targets[owners]
    parts[counts[owners] > 1] = shapely.get_parts(landslides.targets[counts > 1])
    bounds, corner = shapely.bounds(parts), np.array([grid.left, grid.top])
    # Laid from the landslides' own north-west cell, so that ground added to the DEM moves no point.
    inward = np.array([1, -1])
    cells = (np.array([bounds[:, 0].min(), bounds[:, 3].max()]) - corner) * inward // grid.cell
    origin = corner + inward * (cells * grid.cell + 0.5 * min(spacing, grid.cell))
    first = np.ceil((np.maximum(bounds[:, :2], grid.bounds[:2]) - origin) / spacing)
    last = np.floor((np.minimum(bounds[:, 2:], grid.bounds[2:]) - origin) / spacing)
    across, down = np.maximum(last - first + 1, 0).astype(np.int64).T
    ends = np.cumsum(across * down)
    shapely.prepare(parts)
    found = []
    for start in progress.each(range(0, ends[-1], LATTICE_AT_ONCE)):
        candidate = np.arange(start, min(start + LATTICE_AT_ONCE, ends[-1]))
        part = np.searchsorted(ends, candidate, side="right")
        row, column = np.divmod(ends[part] - 1 - candidate, across[part])
        x, y = origin[0] + (first[part, 0] + column) * spacing, origin[1] + (first[part, 1] + row) * spacing
        good = shapely.contains_xy(parts[part], x, y) & marked(usable, grid, x, y)
        found.append((x[good], y[good], owners[part[good]]))
    missed = np.ones(len(landslides), bool)
    for _, _, owner in found:
        missed[owner] = False
    found.append((landslides.x[missed], landslides.y[missed], np.flatnonzero(missed)))
    return Places(*map(np.concatenate, zip(*found, strict=True)))


def _centres(landslides: Landslides, ground: StudyArea) -> Places:
    """The centroid of a bent landslide lies outside it, and gives way to a place within."""
    x, y = shapely.get_coordinates(shapely.centroid(landslides.targets)).T
    good = shapely.intersects_xy(landslides.targets, x, y) & ground.holds(x, y)
    return Places(
        np.where(good, x, landslides.x), np.where(good, y, landslides.y), np.arange(len(landslides))
    )


def _at_random(
    landslides: Landslides, ground: StudyArea, each: int, random: np.random.Generator, progress: Progress
) -> Places:
    """Darts at each bounding box, more in each round. A mapped point gives just itself."""
    targets = landslides.targets
    has_area, bounds = shapely.area(targets) > 0, shapely.bounds(targets)
    owner = np.repeat(np.arange(len(targets)), np.where(has_area, each, 1))
    x, y = landslides.x[owner], landslides.y[owner]
    waiting = has_area[owner]
    shapely.prepare(targets)
    for attempt in progress.each(range(TRIES)):
        pending = np.flatnonzero(waiting)
        darts = np.repeat(pending, min(2**attempt, 1 + CANDIDATES_AT_ONCE // (len(pending) + 1)))
        for batch in np.array_split(darts, 1 + len(darts) // CANDIDATES_AT_ONCE):
            progress.check()
            dart_x, dart_y = random.uniform(bounds[owner[batch], :2], bounds[owner[batch], 2:]).T
            good = shapely.contains_xy(targets[owner[batch]], dart_x, dart_y) & ground.holds(dart_x, dart_y)
            hit = batch[good]
            x[hit], y[hit], waiting[hit] = dart_x[good], dart_y[good], False
    return Places(x, y, owner)
