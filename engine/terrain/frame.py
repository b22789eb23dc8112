"""Grids framed by empty cells, so that kernels reach a cell's neighbours without checking bounds."""

from collections.abc import Callable

import numpy as np

from engine.grid import Block
from engine.parallel import in_threads
from engine.progress import Progress

CHUNK = 1 << 20
"""Cells that a kernel handles between two looks at Cancel."""

Rows = Callable[[slice], np.ndarray]
"""Gives some rows of a raster, which so need not be in memory whole."""


def full(size: int | tuple[int, int], value: float, dtype: type, progress: Progress) -> np.ndarray:
    """As `np.full`. The first touch of so much memory can take longer than Cancel should."""
    values: np.ndarray = np.empty(size, dtype)
    list(
        in_threads(
            lambda run: values.ravel()[slice(*run)].fill(value), spans(0, values.size), progress.quiet()
        )
    )
    return values


def whole_framed(values: np.ndarray, fill: float, progress: Progress) -> np.ndarray:
    copy = full((values.shape[0] + 2, values.shape[1] + 2), fill, np.float32, progress)
    copy[1:-1, 1:-1] = values
    return copy


def framed(values: np.ndarray, block: Block | None = None, margin: int = 1) -> np.ndarray:
    """A float32 copy of `block` and `margin` cells around it, NaN beyond the grid."""
    rows, columns = block or (slice(0, values.shape[0]), slice(0, values.shape[1]))
    top, left = rows.start - margin, columns.start - margin
    copy = np.full((rows.stop + margin - top, columns.stop + margin - left), np.nan, np.float32)
    known = values[max(top, 0) : rows.stop + margin, max(left, 0) : columns.stop + margin]
    copy[max(-top, 0) :, max(-left, 0) :][: known.shape[0], : known.shape[1]] = known
    return copy


def neighbour_steps(width: int) -> np.ndarray:
    """Index steps to the eight neighbours, clockwise from east. The odd ones are diagonal."""
    return np.array([1, width + 1, width, width - 1, -1, -width - 1, -width, -width + 1], np.int64)


def spans(first: int, last: int, size: int = CHUNK) -> list[tuple[int, int]]:
    return [(start, min(start + size, last)) for start in range(first, last, size)]


def inner_spans(grid: np.ndarray) -> list[tuple[int, int]]:
    """Runs of flat indices that cover a framed grid, short of cells whose neighbours lie outside it."""
    return spans(grid.shape[1] + 1, grid.size - grid.shape[1] - 1)
