"""Shapes as plain arrays, with a run of vertices for each point, line and ring.

They take a third of the memory of Shapely's, are freed at once, and a view of a vast polygon costs only the rings
that it touches.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from engine.grid import Bounds

POINTS, LINES, AREAS = range(3)
LONG_RUN = 200


@dataclass(frozen=True)
class Runs:
    vertices: np.ndarray
    counts: np.ndarray
    """This and the rest have an entry for each run. Holes follow their outer ring, and run against it."""
    dimensions: np.ndarray
    is_hole: np.ndarray
    owners: np.ndarray
    """The number of its shape."""
    boxes: np.ndarray

    @classmethod
    def of(cls, shapes: np.ndarray, first: int = 0) -> Runs:
        """The shapes are numbered from `first`."""
        parts, owners = _simple_parts(shapes)
        is_area = shapely.get_dimensions(parts) == AREAS
        rings, part = shapely.get_rings(shapely.orient_polygons(parts[is_area]), return_index=True)
        kept = ~shapely.is_empty(rings)
        runs, part, others = np.append(rings[kept], parts[~is_area]), part[kept], parts[~is_area]
        boxes = shapely.bounds(runs)
        is_hole = np.diff(part, prepend=-1) == 0
        # In a faulty polygon a hole can stray outside. No view may hold it without its outer ring.
        outer = np.flatnonzero(~is_hole)
        for side, outermost in ((np.s_[:2], np.minimum), (np.s_[2:], np.maximum)):
            boxes[outer, side] = outermost.reduceat(boxes[: len(part), side], outer)
        return cls(
            shapely.get_coordinates(runs),
            shapely.get_num_coordinates(runs),
            np.append(np.full(len(part), AREAS), shapely.get_dimensions(others)).astype(np.int8),
            np.append(is_hole, np.zeros(len(others), bool)),
            first + np.append(owners[is_area][part], owners[~is_area]),
            np.asfortranarray(boxes),
        )

    def __add__(self, more: Runs) -> Runs:
        return Runs(*map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True)))

    def gathered(self, chosen: np.ndarray, bounds: Bounds | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The vertices of the runs in a mask, and to which of those runs each belongs.

        A long run takes short cuts where it is outside `bounds`.
        """
        counts = self.counts[chosen]
        shifts = np.cumsum(self.counts)[chosen] - np.cumsum(counts)
        run = np.repeat(np.arange(len(counts)), counts)
        vertices = self.vertices.take(np.arange(len(run)) + shifts[run], axis=0)
        if bounds is None or counts.max(initial=0) < LONG_RUN:
            return vertices, run
        (left, bottom, right, top), (x, y) = bounds, vertices.T
        # No line between two places in one of the eight regions around the bounds can enter them.
        region = (x > right).view(np.int8) - (x < left) + 3 * ((y > top).view(np.int8) - (y < bottom))
        leaves = np.append((region[1:] != region[:-1]) | (run[1:] != run[:-1]), True)
        kept = (region == 0) | leaves | np.roll(leaves, 1)
        for nth in range(1, 3):  # A ring needs three corners.
            kept[(np.cumsum(counts) - counts + nth)[counts > nth]] = True
        return vertices[kept], run[kept]

    def parts(
        self, chosen: np.ndarray, bounds: Bounds | None, *, hollow: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Points, lines and polygons of the runs in a mask, with their owners. If `hollow`, rings are lines."""
        for dimension in np.unique(self.dimensions[chosen]):
            vertices, run = self.gathered(own := chosen & (self.dimensions == dimension), bounds)
            if dimension == POINTS:
                yield shapely.points(vertices), self.owners[own]
            elif dimension == LINES or hollow:
                yield shapely.linestrings(vertices, indices=run), self.owners[own]
            else:
                rings, polygon = shapely.linearrings(vertices, indices=run), np.cumsum(~self.is_hole[own]) - 1
                yield shapely.polygons(rings, indices=polygon), self.owners[own & ~self.is_hole]


def overlapping(boxes: np.ndarray, bounds: Bounds, margin: float = 0.0) -> np.ndarray:
    """Which rows of left, bottom, right and top come within `margin` of `bounds`."""
    left, bottom, right, top = bounds
    across = (boxes[:, 0] <= right + margin) & (boxes[:, 2] >= left - margin)
    return across & (boxes[:, 1] <= top + margin) & (boxes[:, 3] >= bottom - margin)


def longer_sides(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def _simple_parts(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Single points, lines and polygons, and the position of the shape that each comes from."""
    owners = np.arange(len(shapes))
    while (several := shapely.get_type_id(shapes) >= shapely.GeometryType.MULTIPOINT).any():
        parts, index = shapely.get_parts(shapes[several], return_index=True)
        shapes = np.append(shapes[~several], parts)
        owners = np.append(owners[~several], owners[several][index])
    kept = shapely.is_geometry(shapes) & ~shapely.is_empty(shapes)
    return shapes[kept], owners[kept]
