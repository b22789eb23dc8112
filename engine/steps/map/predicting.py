"""The passes over the grid that write a map's rasters."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.grid import Block, Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import RasterWriter
from engine.modelling.learners import Model, fit
from engine.modelling.validation import EVERYTHING, in_folds
from engine.modelling.zones import LEVELS, histogram, zone_of
from engine.parallel import in_threads, thread_count
from engine.progress import Progress
from engine.training.saved import SavedModel
from engine.training.stack import FactorStack

if TYPE_CHECKING:
    from engine.modelling.applicability import Applicability

VALUES_FILE, ZONES_FILE = "susceptibility.tif", "zones.tif"
SPREAD_FILE, OUTSIDE_FILE = "spread.tif", "outside.tif"
BLOCK = 1024, 1024
MOST_THREADS = 6
"""Each holds a block of every factor."""
SPREAD_CELLS = 120_000


@dataclass
class Tally:
    """What a pass over the map learned on the way."""

    stride: int
    counts: np.ndarray = field(default_factory=lambda: np.zeros(LEVELS))
    outside: int = 0
    unseen: dict[int, set[float]] = field(default_factory=dict)
    gaps: dict[int, int] = field(default_factory=dict)
    squares: list[np.ndarray] = field(default_factory=list)
    probes: list[np.ndarray] = field(default_factory=list)
    """The factors at one cell in each square of `stride` cells, and the number of that square."""

    def add(self, other: Tally) -> None:
        self.counts += other.counts
        self.outside += other.outside
        self.squares += other.squares
        self.probes += other.probes
        for column, classes in other.unseen.items():
            self.unseen.setdefault(column, set()).update(classes)
        for column, cells in other.gaps.items():
            self.gaps[column] = self.gaps.get(column, 0) + cells


def spread_stride(cells: int) -> int:
    """A power of two, so that squares never straddle blocks."""
    return 2 ** max(0, math.ceil(math.log2(cells / SPREAD_CELLS) / 2))


def write_values(
    folder: Path,
    grid: Grid,
    stack: FactorStack,
    model: Model,
    applicability: Applicability,
    stride: int,
    progress: Progress,
) -> Tally:
    def predict(block: Block) -> tuple[np.ndarray, np.ndarray, Tally]:
        on_dem, tally = stack.on_dem(block), Tally(stride)
        if not on_dem.any():
            return (
                _laid_out(np.empty(0, np.float32), on_dem, np.nan),
                np.full(on_dem.shape, 255, np.uint8),
                tally,
            )
        layers = stack.read(block)
        rows, columns = _probes(on_dem, stride)
        tally.probes.append(layers[:, rows, columns])
        tally.squares.append(_square(grid, stride, rows + block[0].start, columns + block[1].start))
        values = layers.reshape(len(layers), -1)
        if not on_dem.all():
            # In place: a second copy of every factor would double the memory.
            count = np.count_nonzero(on_dem)
            for row in values:
                row[:count] = row[on_dem.ravel()]
            values = values[:, :count]
        found, beyond = model.predict(values, progress), applicability.outside(values, progress)
        tally.counts, tally.outside = histogram(found), int(beyond.sum())
        for column in applicability.required if tally.outside else ():
            odd = values[column, beyond]
            tally.gaps[column] = int(np.isnan(odd).sum())
            if column in applicability.seen:
                tally.unseen[column] = set(
                    np.unique(odd[applicability.unseen(column, odd) & ~np.isnan(odd)]).tolist()
                )
        return _laid_out(found, on_dem, np.nan), _laid_out(beyond.view(np.uint8), on_dem, 255), tally

    blocks, total = grid.blocks(*BLOCK), Tally(stride)
    with (
        RasterWriter(folder / VALUES_FILE, grid, overviews=True, progress=progress) as values_file,
        RasterWriter(folder / OUTSIDE_FILE, grid, "uint8") as outside_file,
    ):
        results = in_threads(predict, blocks, progress, min(thread_count(), MOST_THREADS))
        for block, (scores, outside, tally) in zip(blocks, results, strict=True):
            values_file.write(scores, block)
            outside_file.write(outside, block)
            total.add(tally)
    return total


def fold_spread(saved: SavedModel, values: np.ndarray, progress: Progress) -> np.ndarray:
    """The standard deviation between the models that each lacked one region."""
    samples, description = saved.samples, saved.description

    def predict(fold: int, share: Progress) -> np.ndarray:
        rest = samples.take(samples.fold != fold)
        return fit(description.methods[fold], rest, description.seed, share.part(0, 0.5)).predict(
            values, share
        )

    folds = sorted(set(description.methods) - {EVERYTHING})
    return np.std(list(in_folds(predict, folds, progress)), axis=0, ddof=1)


def write_zones_and_spread(
    folder: Path, grid: Grid, breaks: np.ndarray, tally: Tally, spread: np.ndarray, progress: Progress
) -> None:
    stride = tally.stride
    squares = np.full((-(-grid.height // stride), -(-grid.width // stride)), np.nan, np.float32)
    squares.ravel()[np.concatenate(tally.squares)] = spread

    def derive(block: Block) -> tuple[np.ndarray, np.ndarray]:
        values = read_raster(folder / VALUES_FILE, block)
        rows, columns = (np.arange(span.start, span.stop) // stride for span in block)
        zones, spreads, empty = zone_of(values, breaks), squares[rows].take(columns, axis=1), np.isnan(values)
        zones[empty], spreads[empty] = 255, np.nan
        return zones, spreads

    blocks = grid.blocks(*BLOCK)
    with (
        RasterWriter(folder / ZONES_FILE, grid, "uint8", overviews=True, progress=progress) as zones_file,
        RasterWriter(folder / SPREAD_FILE, grid) as spread_file,
    ):
        for block, (zones, spreads) in zip(blocks, in_threads(derive, blocks, progress), strict=True):
            zones_file.write(zones, block)
            spread_file.write(spreads, block)


def _laid_out(values: np.ndarray, on_dem: np.ndarray, empty: float) -> np.ndarray:
    cells = np.full(on_dem.shape, empty, values.dtype)
    cells[on_dem] = values
    return cells


def _square(grid: Grid, stride: int, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return rows // stride * -(-grid.width // stride) + columns // stride


def _probes(on_dem: np.ndarray, stride: int) -> tuple[np.ndarray, np.ndarray]:
    """The first cell with a height in each square that has any."""
    padded = np.pad(on_dem, [(0, -size % stride) for size in on_dem.shape])
    down, across = (size // stride for size in padded.shape)
    squares = padded.reshape(down, stride, across, stride).swapaxes(1, 2).reshape(down, across, -1)
    rows, columns = np.nonzero(squares.any(axis=2))
    within = np.divmod(squares.argmax(axis=2)[rows, columns], stride)
    return rows * stride + within[0], columns * stride + within[1]
