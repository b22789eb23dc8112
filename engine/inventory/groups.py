"""Shapes that belong together, directly or through others."""

import numpy as np
import shapely
from scipy.sparse import coo_array, csgraph

from engine.progress import Progress


def linked_groups(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each of `count` shapes, shared by all that these pairs of positions link."""
    links = coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return csgraph.connected_components(links, directed=False)[1]


def united(shapes: np.ndarray, groups: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """One shape for each group, and the position of the group's first member."""
    order = np.argsort(groups, kind="stable")
    _, starts, counts = np.unique(groups[order], return_index=True, return_counts=True)
    unions = shapes[order[starts]]
    for n in progress.each(np.flatnonzero(counts > 1)):
        unions[n] = shapely.union_all(shapes[order[starts[n] : starts[n] + counts[n]]])
    return unions, order[starts]
