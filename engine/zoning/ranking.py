"""From a map's values to the levels that classes are cut from.

Smoothing narrows the range of the values, so a class keeps the share of the surveyed slopes that it had before.
"""

from functools import reduce

import numpy as np
from scipy.ndimage import gaussian_filter

from engine.grid import Block, Grid
from engine.parallel import in_threads
from engine.progress import SILENT, Progress

LEVELS = 10_000
REACH = 3
"""In standard deviations."""


def smoothed(values: np.ndarray, slopes: np.ndarray, sigma: float, progress: Progress = SILENT) -> np.ndarray:
    """The mean of the slopes around each cell, in whole `LEVELS`. `sigma` is in cells."""
    levels, margin = np.zeros(values.shape, np.uint16), int(REACH * sigma + 1)

    def smooth(block: Block) -> None:
        outer = tuple(slice(max(span.start - margin, 0), span.stop + margin) for span in block)
        inner = tuple(
            slice(span.start - out.start, span.stop - out.start)
            for span, out in zip(block, outer, strict=True)
        )
        own = slopes[outer]
        if own[inner].any():
            total, weight = (
                gaussian_filter(layer, sigma, mode="constant", truncate=REACH)[inner]
                for layer in (np.where(own, values[outer], np.float32(0)), own.astype(np.float32))
            )
            levels[block] = as_levels(np.divide(total, weight, out=total, where=own[inner])) * own[inner]

    list(in_threads(smooth, _blocks(values), progress))
    return levels


def by_unit(
    values: np.ndarray, slopes: np.ndarray, units: np.ndarray, levels: np.ndarray, progress: Progress
) -> np.ndarray:
    """The mean of each unit's slopes. Cells outside the `units`, which count from 1, keep their `levels`."""
    count, blocks = max(units.max(), 0) + 1, _blocks(values)

    def add_up(block: Block) -> np.ndarray:
        own = slopes[block] & (units[block] > 0)
        return np.array([np.bincount(units[block][own], each, count) for each in (values[block][own], None)])

    totals, counts = reduce(np.add, in_threads(add_up, blocks, progress.quiet()))
    means = as_levels(totals / np.maximum(counts, 1))
    for block in progress.quiet().each(blocks):
        np.copyto(levels[block], means.take(units[block], mode="clip"), where=units[block] > 0)
    return levels


def as_levels(values: np.ndarray) -> np.ndarray:
    return np.minimum(values * np.float32(LEVELS), LEVELS - 1).astype(np.uint16)


def share_below(levels: np.ndarray, cells: np.ndarray, progress: Progress) -> np.ndarray:
    """For each level, and one past the last, the share of the marked `cells` that lie below it."""

    def count(block: Block) -> np.ndarray:
        return np.bincount(levels[block][cells[block]], minlength=LEVELS)

    counts = reduce(np.add, in_threads(count, _blocks(levels), progress.quiet()))
    return np.append(0, np.cumsum(counts)) / max(np.sum(counts), 1)


def first_levels(below: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The levels from which these shares of the slopes lie. A class without ground begins past the last level."""
    found = np.abs(below - (1 - areas[:, None])).argmin(axis=1)
    return np.where(areas <= 0, LEVELS, np.where(areas >= 1, 0, found))


def _blocks(cells: np.ndarray) -> list[Block]:
    return Grid(0, 0, 1, cells.shape[1], cells.shape[0]).blocks(512, 2048)
