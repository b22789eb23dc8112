"""The metric, north-up grid of square cells that all of a project's rasters share."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    from affine import Affine

Bounds = tuple[float, float, float, float]
"""Left, bottom, right, top."""

Block = tuple[slice, slice]
"""Rows and columns of a grid: indexes an array directly."""

DatumShift = tuple[float, ...] | Literal["none", "built-in"]
"""To WGS 84: the three or seven numbers of a Helmert transformation, none at all, or whatever PROJ knows."""


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    cell: float
    width: int
    height: int
    crs: str | None = None
    """Well-known text, or None for local coordinates in metres."""
    datum_shift: DatumShift | None = None
    """As the user stated it. `engine.io.datums` joins it to `crs`, which files carry without it."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def bounds(self) -> Bounds:
        return self.left, self.top - self.height * self.cell, self.left + self.width * self.cell, self.top

    @property
    def transform(self) -> Affine:
        from affine import Affine

        return Affine(self.cell, 0, self.left, 0, -self.cell, self.top)

    def cells(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Row and column of each point; they may lie outside the grid."""
        return ((self.top - y) // self.cell).astype("int64"), ((x - self.left) // self.cell).astype("int64")

    def centres(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.left + (columns + 0.5) * self.cell, self.top - (rows + 0.5) * self.cell

    def holds(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return (rows >= 0) & (rows < self.height) & (columns >= 0) & (columns < self.width)

    def blocks(self, height: int = 512, width: int | None = None) -> list[Block]:
        """Cut the grid into blocks; full-width strips unless `width` is given."""
        width = width or self.width
        return [
            (slice(row, min(row + height, self.height)), slice(column, min(column + width, self.width)))
            for row in range(0, self.height, height)
            for column in range(0, self.width, width)
        ]

    def blocks_holding(
        self, rows: np.ndarray, columns: np.ndarray, side: int
    ) -> list[tuple[np.ndarray, Block]]:
        """For each square of this `side` that holds any of the cells: which of them, and the block that they span."""
        import numpy as np

        inside = np.flatnonzero(self.holds(rows, columns))
        squares = rows[inside] // side * self.width + columns[inside] // side
        order = np.argsort(squares)
        return [
            (own, np.s_[rows[own].min() : rows[own].max() + 1, columns[own].min() : columns[own].max() + 1])
            for own in np.split(inside[order], np.flatnonzero(np.diff(squares[order])) + 1)
            if len(own)
        ]

    def block_around(self, bounds: Bounds, margin: int = 0) -> Block:
        """The cells that `bounds` touches and `margin` more on each side, kept inside the grid."""
        left, bottom, right, top = bounds

        def span(low: float, high: float, limit: int) -> slice:
            first, last = math.floor(low / self.cell) - margin, math.floor(high / self.cell) + 1 + margin
            return slice(min(max(first, 0), limit), min(max(last, 0), limit))

        return (
            span(self.top - top, self.top - bottom, self.height),
            span(left - self.left, right - self.left, self.width),
        )

    def widened(self, block: Block, margin: int) -> tuple[Block, list[tuple[int, int]]]:
        """The block with as much of a margin as lies on the grid, and the rest as `numpy.pad` takes it."""
        rows, columns = (
            slice(max(span.start - margin, 0), min(span.stop + margin, size))
            for span, size in zip(block, self.shape, strict=True)
        )
        return (rows, columns), [
            (wide.start - span.start + margin, span.stop + margin - wide.stop)
            for span, wide in zip(block, (rows, columns), strict=True)
        ]

    def part(self, block: Block) -> Grid:
        rows, columns = block
        return replace(
            self,
            left=self.left + columns.start * self.cell,
            top=self.top - rows.start * self.cell,
            width=columns.stop - columns.start,
            height=rows.stop - rows.start,
        )
