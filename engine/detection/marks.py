"""What a person has shown to be a landslide or not, and the cells that are sampled to learn it."""

from dataclasses import dataclass, field, fields
from enum import IntEnum

import numpy as np
import shapely

from engine.grid import Grid
from engine.rasterise import burn

_RIM = 1.5, 6
"""Cells. An outline says that its landslide ends there, so this band around it is probably not one."""
_UNKNOWN_AROUND_POINT = 100
"""Metres. A point does not say how far its landslide reaches."""


class MarkOrigin(IntEnum):
    """Where marks overlap, the higher counts."""

    EXAMPLE, DECISION, STROKE = range(3)


class CellRole(IntEnum):
    UNMARKED, MARKED, RIM, SURVEYED = range(4)


@dataclass(frozen=True)
class TeachingMarks:
    shapes: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    is_landslide: np.ndarray = field(default_factory=lambda: np.empty(0, bool))
    origin: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    surveyed: shapely.Geometry = field(default_factory=shapely.Polygon)
    """Where the examples are complete. All other unmarked ground is unknown."""

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, chosen: np.ndarray) -> "TeachingMarks":
        return TeachingMarks(
            self.shapes[chosen], self.is_landslide[chosen], self.origin[chosen], self.surveyed
        )

    def plus(
        self, shapes: np.ndarray, is_landslide: np.ndarray | bool, origin: MarkOrigin
    ) -> "TeachingMarks":
        return TeachingMarks(
            np.append(self.shapes, shapes),
            np.append(self.is_landslide, np.broadcast_to(is_landslide, len(shapes))),
            np.append(self.origin, np.full(len(shapes), origin)),
            self.surveyed,
        )

    def painted(self, grid: Grid) -> np.ndarray:
        """1 under strokes for landslides, and -1 under the others."""
        strokes = self[self.origin == MarkOrigin.STROKE]
        return burn(strokes.shapes, grid, np.where(strokes.is_landslide, 1, -1).astype("int16"))


@dataclass(frozen=True)
class SampledCells:
    rows: np.ndarray
    columns: np.ndarray
    cells: np.ndarray
    """How many cells each stands for."""
    role: np.ndarray
    mark: np.ndarray
    """The number of the mark that it lies in or beside, or -1."""
    is_landslide: np.ndarray
    features: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray) -> "SampledCells":
        return SampledCells(*(getattr(self, part.name)[chosen] for part in fields(self)))

    @classmethod
    def joined(cls, samples: list["SampledCells"]) -> "SampledCells":
        return cls(*(np.concatenate([getattr(one, part.name) for one in samples]) for part in fields(cls)))


def stratified(strata: np.ndarray, most: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Up to `most[s]` cells of each stratum s, and none of -1: rows, columns, and the cells that each stands for."""
    cells = np.random.default_rng(0).permutation(np.flatnonzero(strata >= 0))
    cells = cells[np.argsort(strata.flat[cells], kind="stable")]
    stratum = strata.flat[cells]
    sizes = np.bincount(stratum, minlength=len(most))
    taken = np.arange(len(cells)) - (np.cumsum(sizes) - sizes)[stratum] < most[stratum]
    return *np.divmod(cells[taken], strata.shape[1]), np.maximum(sizes / most, 1)[stratum[taken]]


def marked_cells(
    marks: TeachingMarks, grid: Grid, clear: np.ndarray, per_mark: int, surveyed: int
) -> SampledCells:
    """A sample of each mark, of each example's rim, and of the rest of the surveyed area, as yet without features."""
    count, numbers = len(marks), np.arange(len(marks), dtype="int32")
    is_point = shapely.area(marks.shapes) == 0
    outlined = (marks.origin == MarkOrigin.EXAMPLE) & ~is_point
    # Outlines traced along fine cells would take seconds to buffer.
    plain = shapely.simplify(marks.shapes[outlined], grid.cell / 2, preserve_topology=False)
    near, far = (shapely.buffer(plain, cells * grid.cell, quad_segs=2) for cells in _RIM)
    strata = burn(far, grid, count + numbers[outlined], fill=-1)
    strata[burn(near, grid)] = -1
    complete = burn(np.array([marks.surveyed]), grid)
    strata[complete] = 2 * count
    strata[burn(shapely.buffer(marks.shapes[is_point], _UNKNOWN_AROUND_POINT), grid)] = -1
    shapes = marks.shapes.copy()
    shapes[is_point] = shapely.buffer(shapes[is_point], 1.2 * grid.cell)
    own = burn(shapes, grid, numbers, fill=-1)
    strata = np.where(clear, np.where(own >= 0, own, strata), -1)
    rows, columns, cells = stratified(strata, np.append(np.full(2 * count, per_mark), surveyed))
    stratum = strata[rows, columns]
    mark = np.append(np.tile(numbers, 2), -1)[stratum]
    role = np.repeat([CellRole.MARKED, CellRole.RIM, CellRole.SURVEYED], [count, count, 1])[stratum]
    is_landslide = (role == CellRole.MARKED) & np.append(marks.is_landslide, False)[mark]
    role[complete[rows, columns] & np.append(outlined, False)[mark]] = CellRole.SURVEYED
    return SampledCells(rows, columns, cells, role, mark, is_landslide, np.empty((len(rows), 0), "float32"))
