"""Runs of cells along rows, and which of them touch."""

import numpy as np

from engine.kernels import kernel
from engine.terrain.paths import root


def patch_runs(codes: np.ndarray, inside: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and stop of each run of equal cells `inside` a flat, framed grid, and the patch that it is part of.

    Cells join by their sides. Patches count from 0, in the order of their first cells.
    """
    runs = _run_ends(codes, inside.view(np.uint8)).reshape(-1, 2)
    firsts = group_runs(runs, width, codes[runs[:, 0]])
    return runs, (np.cumsum(firsts == np.arange(len(runs)), dtype=np.int32) - 1)[firsts]


def group_runs(runs: np.ndarray, width: int, codes: np.ndarray | None = None) -> np.ndarray:
    """For each run of flat indices, as its start and stop, the first of all that it is joined to.

    Runs join by sides or corners. With `codes`, they join only by sides, and only where their codes are equal.
    """
    own = np.zeros(len(runs), np.int32) if codes is None else codes.astype(np.int32)
    return _grouped(runs, own, width, int(codes is None))


@kernel
def _run_ends(codes: np.ndarray, inside: np.ndarray) -> np.ndarray:
    ends = [0][:0]
    for cell in range(1, codes.size):
        if (codes[cell] != codes[cell - 1]) | (inside[cell] != inside[cell - 1]):
            if inside[cell - 1]:
                ends.append(cell)
            if inside[cell]:
                ends.append(cell)
    return np.array(ends)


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
