"""Plain loops over a factor's cells, which NumPy would take several passes for."""

import numpy as np
from numba import uint64

from engine.kernels import kernel

STRIDE = 64


def looked_up(codes: np.ndarray, classes: np.ndarray, values: np.ndarray, otherwise: float) -> np.ndarray:
    """The value of each cell's class, among the sorted `classes`."""
    found = np.empty(codes.shape, np.float32)
    codes, classes, values = (
        np.array(part, np.float32, copy=None, order="C") for part in (codes, classes, values)
    )
    _look_up(codes.ravel(), classes, values, np.float32(otherwise), found.ravel())
    return found


@kernel
def _look_up(
    codes: np.ndarray, classes: np.ndarray, values: np.ndarray, otherwise: np.float32, found: np.ndarray
) -> None:
    """Classes lie in patches, so most cells need no search."""
    last, value = np.float32(np.nan), otherwise
    for cell in range(uint64(len(codes))):
        if codes[cell] != last:
            last, place = codes[cell], 0
            for known in classes:
                place += known < last
            value = values[place] if place < len(classes) and classes[place] == last else otherwise
        found[cell] = value


@kernel
def add_looked_up(table: np.ndarray, codes: np.ndarray, total: np.ndarray) -> None:
    """`table` has an entry for every byte."""
    for cell in range(uint64(len(total))):
        total[cell] += table[codes[cell]]


def runs_of(wanted: np.ndarray) -> np.ndarray:
    """Where each run of wanted cells starts and stops, counted row by row."""
    return np.flatnonzero(np.diff(wanted.ravel(), prepend=False, append=False)).reshape(-1, 2)


@kernel
def copy_runs(values: np.ndarray, runs: np.ndarray, packed: np.ndarray) -> None:
    done = 0
    for run in range(len(runs)):
        source, target = values[runs[run, 0] : runs[run, 1]], packed[done:]
        for cell in range(len(source)):
            target[cell] = source[cell]
        done += len(source)


@kernel
def find_marked(marks: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The positions of the cells that have these rising `ranks` among those marked with 1."""
    found, cell, passed = np.empty_like(ranks), 0, 0
    for index, rank in enumerate(ranks):
        while cell + STRIDE <= len(marks):
            count = np.uint8(0)
            for ahead in range(STRIDE):
                count = np.uint8(count + marks[uint64(cell + ahead)])
            if passed + int(count) > rank:
                break
            cell, passed = cell + STRIDE, passed + int(count)
        while passed + marks[cell] <= rank:
            cell, passed = cell + 1, passed + marks[cell]
        found[index] = cell
    return found


@kernel
def steepest_falls(
    heights: np.ndarray, around: tuple[np.ndarray, ...], runs: np.ndarray, least_bank: float
) -> np.ndarray:
    """As gradients. `around` holds the lowest ground of the hillside, and the lowest and highest of the bank."""
    found, (hillside, bank) = np.empty_like(around[0]), (runs[0], runs[1])
    margin = (len(heights) - len(found)) // 2
    for row in range(len(found)):
        own, steepest = heights[row + margin, margin:], found[row]
        foot, low, high = around[0][row], around[1][row], around[2][row]
        for cell in range(len(steepest)):
            gradient, fall = (
                (own[cell] - foot[cell]) / hillside,
                max(own[cell] - low[cell], high[cell] - own[cell]),
            )
            # A coarse cell at the foot of a slope holds part of that slope. Water, which falls nowhere, does not.
            steepest[cell] = max(gradient, fall / bank) if (fall >= least_bank) & (gradient > 0) else gradient
    return found
