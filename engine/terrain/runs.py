"""Runs of cells along rows, and which of them touch."""

import numpy as np

from engine.kernels import kernel
from engine.terrain.paths import root


def group_runs(runs: np.ndarray, width: int, codes: np.ndarray | None = None) -> np.ndarray:
    """For each run of flat indices, as its start and stop, the first of all that it is joined to.

    Runs join by sides or corners. With `codes`, they join only by sides, and only where their codes are equal.
    """
    own = np.zeros(len(runs), np.int32) if codes is None else codes.astype(np.int32)
    return _grouped(runs, own, width, int(codes is None))


@kernel
def _grouped(runs: np.ndarray, codes: np.ndarray, width: int, leeway: int) -> np.ndarray:
    parent = np.empty(len(runs), np.int32)
    above = 0
    for run in range(len(runs)):
        parent[run] = run
        while runs[above, 1] + leeway <= runs[run, 0] - width:
            above += 1
        other = above
        while other < run and runs[other, 0] - leeway < runs[run, 1] - width:
            if codes[other] == codes[run]:
                one, two = root(parent, run), root(parent, other)
                parent[max(one, two)] = min(one, two)
            other += 1
    for run in range(len(runs)):
        parent[run] = parent[parent[run]]
    return parent
