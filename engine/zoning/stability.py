"""How often a place keeps its zone when the model is fitted again without one of its regions."""

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.stats import rankdata

from engine.kernels import kernel
from engine.zoning.rules import EMPTY, LOWEST


def rank_shifts(values: np.ndarray, squares: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How far each model's rank lies from the models' mean, as (rows, columns, models) of the squares.

    `values` has a row for each model, at one cell in each of the numbered `squares`. The models have scales of their
    own, hence ranks. One cell says little about a zone, so each square takes the mean of those around it.
    """
    ranks = rankdata(values, axis=1) / values.shape[1]
    shifts, known = np.zeros((shape[0] * shape[1], len(values)), np.float32), np.zeros(shape, np.float32)
    shifts[squares], known.ravel()[squares] = (ranks - ranks.mean(axis=0)).T, 1
    total = uniform_filter(shifts.reshape(*shape, -1), (3, 3, 1), mode="constant")
    return total / np.maximum(uniform_filter(known, 3, mode="constant"), 1e-3)[..., None]


def kept_zone(
    levels: np.ndarray,
    zones: np.ndarray,
    floor: np.ndarray,
    limits: np.ndarray,
    shifts: np.ndarray,
    stride: int,
    below: np.ndarray,
) -> np.ndarray:
    """The percentage of the models under which each cell has its zone, or `EMPTY` where it has no ranked class.

    Zone `z` spans the ranks from `limits[z]` to `limits[z + 1]`, and `below` gives the rank of each level.
    """
    return _kept(levels, np.ascontiguousarray(zones), floor, limits, shifts, stride, below.astype(np.float32))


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
    for row in range(zones.shape[0]):
        for column in range(zones.shape[1]):
            zone = zones[row, column]
            if LOWEST <= zone < len(limits) - 1:
                rank, count = ranks[levels[row, column]], 0
                low = -np.inf if floor[row, column] == zone else limits[zone]
                for shift in shifts[row // stride, column // stride]:
                    count += low <= rank + shift < limits[zone + 1]
                kept[row, column] = 100 * count // shifts.shape[2]
    return kept
