"""The parts into which empty cells cut a DEM. What is measured in one must not depend on the others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.grid import Block
from engine.progress import Progress
from engine.terrain.frame import spans
from engine.terrain.voids import group_runs

NO_LAND = -1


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

    def around(self, block: Block, margin: int = 0) -> np.ndarray | None:
        """The landmass of each cell of a block and its margin, or None where there is only one."""
        (top, bottom), (left, right) = ((span.start - margin, span.stop + margin) for span in block)
        own = np.arange(*np.searchsorted(self.rows, (top, bottom)))
        own = own[(self.lasts[own] > left) & (self.firsts[own] < right)]
        if len(np.unique(self.numbers[own])) < 2:
            return None
        steps = np.zeros((bottom - top, right - left + 1), np.int32)
        for columns, sign in ((self.firsts, 1), (self.lasts, -1)):
            steps[self.rows[own] - top, columns[own].clip(left, right) - left] = sign * (
                self.numbers[own] - NO_LAND
            )
        return steps.cumsum(axis=1, dtype=np.int32)[:, :-1] + NO_LAND
