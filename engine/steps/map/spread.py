"""How far the models of the folds disagree. It is measured at one cell in each small square."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from engine.grid import Block, Grid
from engine.io.raster_writer import RasterWriter
from engine.modelling.validation import EVERYTHING, in_folds
from engine.progress import Progress
from engine.training.saved import SavedModel

SPREAD_CELLS = 120_000


def spread_stride(cells: int) -> int:
    """A power of two, so that squares never straddle blocks."""
    return 2 ** max(0, math.ceil(math.log2(max(cells, 1) / SPREAD_CELLS) / 2))


def probes_in(
    grid: Grid, block: Block, slopes: np.ndarray, stride: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row and column in `block` of the first marked cell in each square that has any, and the square's number."""
    padded = np.pad(slopes, [(0, -size % stride) for size in slopes.shape])
    down, across = (size // stride for size in padded.shape)
    squares = padded.reshape(down, stride, across, stride).swapaxes(1, 2).reshape(down, across, -1)
    rows, columns = np.nonzero(squares.any(axis=2))
    within = np.divmod(squares.argmax(axis=2)[rows, columns], stride)
    numbers = (
        (rows + block[0].start // stride) * -(-grid.width // stride) + columns + block[1].start // stride
    )
    return rows * stride + within[0], columns * stride + within[1], numbers


def fold_values(saved: SavedModel, values: np.ndarray, progress: Progress) -> np.ndarray:
    """A row for each of the models that lacked one region."""

    def predict(fold: int, share: Progress) -> np.ndarray:
        return saved.fold_model(fold, share.part(0, 0.5)).predict(values, share)

    folds = sorted(set(saved.description.methods) - {EVERYTHING})
    return np.array(list(in_folds(predict, folds, progress)), np.float32)


def write_spread(
    path: Path,
    grid: Grid,
    slopes: np.ndarray,
    stride: int,
    numbers: np.ndarray,
    spread: np.ndarray,
    progress: Progress,
) -> None:
    squares = np.full((-(-grid.height // stride), -(-grid.width // stride)), np.nan, np.float32)
    squares.ravel()[numbers] = spread
    with RasterWriter(path, grid) as writer:
        for block in progress.each(grid.blocks(1024, 1024)):
            rows, columns = (np.arange(span.start, span.stop) // stride for span in block)
            values = squares[rows].take(columns, axis=1)
            values[~slopes[block]] = np.nan
            writer.write(values, block)
