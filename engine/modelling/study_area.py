"""The ground that a model may learn from, and the landslides on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from engine.grid import Grid
from engine.modelling.level_ground import HELD_ON_SLOPES, LEAST_SLOPES, can_fail
from engine.parallel import in_batches
from engine.progress import SILENT, Progress
from engine.rasterise import covered, marked

ID_BLOCK = 2**32
"""Where inventories are pooled, the ids of each lie in a block of their own."""
PLACES_BESIDE = 1000

Shapes = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Ids, outlines, and the part of each landslide that gives samples."""


@dataclass(frozen=True, eq=False)
class StudyArea:
    grid: Grid
    usable: np.ndarray
    """The cells that can fail, were surveyed and have a value of every factor."""
    stable: np.ndarray
    """The usable cells that no landslide touches, with its source or its runout."""
    heights: Callable[[np.ndarray, np.ndarray], np.ndarray]

    def holds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return marked(self.usable, self.grid, x, y)


@dataclass(frozen=True, eq=False)
class Landslides:
    ids: np.ndarray
    outlines: np.ndarray
    targets: np.ndarray
    """The part of each that gives samples: its source, or all of it."""
    x: np.ndarray
    y: np.ndarray
    """A place in the target and on usable ground: the sample of a landslide that offers no other."""

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: np.ndarray) -> Landslides:
        return Landslides(self.ids[rows], self.outlines[rows], self.targets[rows], self.x[rows], self.y[rows])

    @classmethod
    def on(cls, cells: np.ndarray, grid: Grid, shapes: Shapes, progress: Progress = SILENT) -> Landslides:
        """Those whose target has a place on the marked `cells`."""
        inside = np.concatenate(
            [shapely.point_on_surface(run) for run in in_batches(shapes[2], progress.quiet())]
        )
        return cls(*shapes, *shapely.get_coordinates(inside).T).kept_on(cells, grid, progress)

    def kept_on(self, cells: np.ndarray, grid: Grid, progress: Progress = SILENT) -> Landslides:
        """A place that is not on the marked `cells` gives way to one on the target's rim that is."""
        x, y = self.x.copy(), self.y.copy()
        placed = marked(cells, grid, x, y)
        for lost in in_batches(np.flatnonzero(~placed), progress.quiet()):
            rims, owners = shapely.get_coordinates(
                shapely.segmentize(self.targets[lost], grid.cell), return_index=True
            )
            good = marked(cells, grid, *rims.T)
            found = lost[owners[good]]
            (x[found], y[found]), placed[found] = rims[good].T, True
        return replace(self, x=x, y=y).take(placed)


def least_slope_for(fall: np.ndarray, grid: Grid, landslides: Landslides) -> int:
    """The gentlest slope that counts as able to fail, given `level_ground.falls`."""
    enough, at_places = HELD_ON_SLOPES * len(landslides), fall[grid.cells(landslides.x, landslides.y)]
    for degrees in LEAST_SLOPES:
        # Their own places usually settle it, without a look at their rims.
        if (
            np.count_nonzero(can_fail(at_places, degrees)) >= enough
            or len(landslides.kept_on(can_fail(fall, degrees), grid)) >= enough
        ):
            return degrees
    # Landslides on ground as level as that are misplaced, and say nothing of what can fail.
    return LEAST_SLOPES[0]


def stable_cells(
    usable: np.ndarray, grid: Grid, outlines: np.ndarray, progress: Progress = SILENT
) -> np.ndarray:
    touched = covered(outlines, grid, all_touched=True, progress=progress)
    return np.greater(usable, touched, out=touched)


def random_cells(
    cells: np.ndarray, grid: Grid, count: int, random: np.random.Generator, *, evenly: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The centres of `count` marked cells. None comes twice unless there are too few.

    Taken `evenly`, one comes from each equal run of them, row by row.
    """
    from engine.modelling.cells import find_marked  # loads numba

    if not (total := int(np.count_nonzero(cells))):
        raise ValueError("No cell is marked.")
    if evenly:
        runs = np.arange(count + 1) * total // count
        ranks = runs[:-1] + random.integers(np.maximum(np.diff(runs), 1))
    else:
        ranks = np.sort(random.choice(total, count, replace=count > total))
    return grid.centres(*np.divmod(find_marked(cells.ravel().view(np.uint8), ranks), grid.width))


def places_beside(landslides: Landslides, ground: StudyArea, random: np.random.Generator) -> np.ndarray:
    """The x and y of stable places just outside the landslides."""
    outlines = random.choice(landslides.outlines, PLACES_BESIDE)
    rings = shapely.boundary(shapely.buffer(shapely.convex_hull(outlines), 2 * ground.grid.cell, quad_segs=2))
    along = shapely.line_interpolate_point(rings, random.random(len(rings)), normalized=True)
    places = shapely.get_coordinates(along).T
    return places[:, marked(ground.stable, ground.grid, *places)]


def touching_pairs(
    outlines: np.ndarray, others: np.ndarray, cell: float, progress: Progress = SILENT
) -> np.ndarray:
    """Two rows: positions among `outlines`, and among the `others` that those touch."""
    shapes = _reach_of(outlines, cell, progress)
    rest = shapes if others is outlines else _reach_of(others, cell, progress)
    pairs = shapely.STRtree(rest).query(shapes).T
    if others is outlines:
        pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    met = [
        run[shapely.intersects(shapes[run[:, 0]], rest[run[:, 1]])]
        for run in in_batches(pairs, progress.quiet())
    ]
    return np.concatenate(met).T


def _reach_of(outlines: np.ndarray, cell: float, progress: Progress) -> np.ndarray:
    """A point stands for the cell's width around it."""
    shapes, points = outlines.copy(), shapely.get_dimensions(outlines) == 0
    for rows in in_batches(np.flatnonzero(points), progress.quiet()):
        shapes[rows] = shapely.buffer(outlines[rows], cell / 2, quad_segs=1, cap_style="square")
    return shapes
