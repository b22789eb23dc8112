"""Shapes that belong together, directly or through others."""

import numpy as np
import shapely

from engine.kernels import kernel
from engine.progress import Progress
from engine.terrain.paths import root


def linked_groups(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each of `count` shapes, shared by all that these pairs of positions link."""
    firsts = _first_members(count, first.astype(np.int64), second.astype(np.int64))
    return np.unique(firsts, return_inverse=True)[1]


@kernel
def _first_members(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    parent = np.arange(count)
    for link in range(len(first)):
        one, other = root(parent, first[link]), root(parent, second[link])
        parent[max(one, other)] = min(one, other)
    for member in range(count):
        parent[member] = parent[parent[member]]
    return parent


def united(shapes: np.ndarray, groups: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """One shape for each group, and the position of the group's first member."""
    order = np.argsort(groups, kind="stable")
    _, starts, counts = np.unique(groups[order], return_index=True, return_counts=True)
    unions = shapes[order[starts]]
    for n in progress.each(np.flatnonzero(counts > 1)):
        unions[n] = shapely.union_all(shapes[order[starts[n] : starts[n] + counts[n]]])
    return unions, order[starts]
