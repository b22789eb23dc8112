"""What the cells of each patch say together."""

from typing import NamedTuple

import numpy as np

from engine.kernels import kernel
from engine.zoning.rules import EMPTY, Reason

_REASONS = len(Reason) + 1


class Tally(NamedTuple):
    reasons: np.ndarray
    """For each patch, the share of its cells that has each reason."""
    stability: np.ndarray
    """The mean, from 0 to 1, of the cells that have one."""


def tally(runs: np.ndarray, patches: int, reasons: np.ndarray, stability: np.ndarray | None) -> Tally:
    """`runs` are rows of (row, first column, length, patch)."""
    counts, kept = _tally(runs, patches, reasons, reasons[:0] if stability is None else stability)
    mean = np.divide(kept[:, 0], 100 * kept[:, 1], out=np.full(patches, np.nan), where=kept[:, 1] > 0)
    return Tally(counts / counts.sum(axis=1, keepdims=True), mean)


@kernel
def _tally(
    runs: np.ndarray, patches: int, reasons: np.ndarray, stability: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    counts, kept = np.zeros((patches, _REASONS), np.int64), np.zeros((patches, 2), np.int64)
    for row, first, length, patch in runs:
        for reason in reasons[row, first : first + length]:
            counts[patch, reason] += 1
        if len(stability):
            total = known = 0
            for percent in stability[row, first : first + length]:
                total += percent * (percent != EMPTY)
                known += percent != EMPTY
            kept[patch, 0] += total
            kept[patch, 1] += known
    return counts, kept
