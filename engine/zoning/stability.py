"""How often a place keeps its zone when the model is fitted again without one of its regions."""

import numpy as np
from scipy.ndimage import uniform_filter

from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.zoning.rules import EMPTY, LOWEST

SQUARES_AT_ONCE = 16


def rank_shifts(values: np.ndarray, squares: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How far each model's rank lies from the models' mean, as (rows, columns, models) of the squares.

    `values` has a row for each model, at one cell in each of the numbered `squares`. The models have scales of their
    own, hence ranks. One cell says little about a zone, so each square takes the mean of those around it.
    """
    ranks = np.array([_ranks(row) for row in values]) / values.shape[1]
    shifts, known = np.zeros((shape[0] * shape[1], len(values)), np.float32), np.zeros(shape, np.float32)
    shifts[squares], known.ravel()[squares] = (ranks - ranks.mean(axis=0)).T, 1
    total = uniform_filter(shifts.reshape(*shape, -1), (3, 3, 1), mode="constant")
    return total / np.maximum(uniform_filter(known, 3, mode="constant"), 1e-3)[..., None]


def _ranks(values: np.ndarray) -> np.ndarray:
    """From 1 up; ties share their mean. `scipy.stats` takes longer to load than this whole module to run."""
    _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[group]


def kept_zone(
    levels: np.ndarray,
    zones: np.ndarray,
    floor: np.ndarray,
    limits: np.ndarray,
    shifts: np.ndarray,
    stride: int,
    below: np.ndarray,
    progress: Progress = SILENT,
) -> np.ndarray:
    """The percentage of the models under which each cell has its zone, or `EMPTY` where it has no ranked class.

    Zone `z` spans the ranks from `limits[z]` to `limits[z + 1]`, and `below` gives the rank of each level.
    """
    kept, ranks = np.empty(zones.shape, np.uint8), below.astype(np.float32)

    def count(first: int) -> None:
        rows = slice(first * stride, (first + SQUARES_AT_ONCE) * stride)
        own = np.ascontiguousarray(zones[rows])
        kept[rows] = _kept(levels[rows], own, floor[rows], limits, shifts[first:], stride, ranks)

    list(in_threads(count, range(0, len(shifts), SQUARES_AT_ONCE), progress.quiet()))
    return kept


@kernel
def _kept(
    levels: np.ndarray,
    zones: np.ndarray,
    floor: np.ndarray,
    limits: np.ndarray,
    shifts: np.ndarray,
    stride: int,
    ranks: np.ndarray,
) -> np.ndarray:
    kept = np.full(zones.shape, EMPTY, np.uint8)
    squares, percent = (
        np.arange(zones.shape[1]) // stride,
        100 * np.arange(shifts.shape[2] + 1) // shifts.shape[2],
    )
    for row in range(zones.shape[0]):
        for column in range(zones.shape[1]):
            zone = zones[row, column]
            if LOWEST <= zone < len(limits) - 1:
                rank, count = ranks[levels[row, column]], 0
                low = -np.inf if floor[row, column] == zone else limits[zone]
                high, own = limits[zone + 1], shifts[row // stride, squares[column]]
                for model in range(len(own)):
                    count += (low <= rank + own[model]) & (rank + own[model] < high)
                kept[row, column] = percent[count]
    return kept
