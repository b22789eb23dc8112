"""The parts into which empty cells cut a DEM. What is measured in one must not depend on the others."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.progress import Progress
from engine.terrain.frame import spans
from engine.terrain.runs import group_runs

SMALLEST_LANDMASS = 100
"""In cells. Specks of ground are too many to measure one by one, and are measured with what lies around them."""
SPECK = 0


@dataclass(frozen=True, eq=False)
class Landmasses:
    """Each run of cells with heights: its row, its first column, the one past its last, and its landmass."""

    rows: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    numbers: np.ndarray

    @classmethod
    def of(cls, dem: np.ndarray, progress: Progress) -> Landmasses:
        width = dem.shape[1] + 1
        changes = [
            top * width + np.flatnonzero(np.diff(~np.isnan(dem[top:bottom]), prepend=False, append=False))
            for top, bottom in progress.quiet().each(spans(0, len(dem), 256))
        ]
        runs = np.concatenate(changes).reshape(-1, 2)
        rows, firsts = np.divmod(runs[:, 0], width)
        return cls(rows, firsts, runs[:, 1] - rows * width, group_runs(runs, width))

    @property
    def are_several(self) -> bool:
        return bool(self.numbers.any())

    @cached_property
    def _labels(self) -> np.ndarray:
        is_large = np.bincount(self.numbers, self.lasts - self.firsts) >= SMALLEST_LANDMASS
        return np.where(is_large, is_large.cumsum(), SPECK)[self.numbers]

    def labels(self, rows: slice, width: int) -> np.ndarray:
        """For each cell of these rows: its landmass, counted from 1, or `SPECK`, or NaN if it is empty."""
        own = slice(*np.searchsorted(self.rows, (rows.start, rows.stop)))
        steps = np.zeros((rows.stop - rows.start, width + 1), np.int32)
        for columns, sign in ((self.firsts, 1), (self.lasts, -1)):
            steps[self.rows[own] - rows.start, columns[own]] = sign * (self._labels[own] + 1)
        labels = steps.cumsum(axis=1, dtype=np.int32)[:, :-1]
        return np.where(labels > 0, labels - 1, np.nan).astype(np.float32)
