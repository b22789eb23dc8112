"""Landslides that lie on each other, and which of them are one landslide recorded twice."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from engine.parallel import in_batches, in_threads
from engine.progress import SILENT, Progress

PAIRS_A_THREAD = 2000


@dataclass(frozen=True)
class Likeness:
    share: float = 0.6
    """Two outlines are one landslide when this share of the ground under either is under both."""
    metres: float = 15.0
    """A point is the same landslide as a point or an outline this near."""


def find_pairs(
    shapes: np.ndarray,
    years: np.ndarray,
    likeness: Likeness,
    progress: Progress = SILENT,
    origins: np.ndarray | None = None,
) -> pd.DataFrame:
    """The positions of the `larger` and `smaller` of each pair, their `shared` area, and whether a `duplicate`.

    Landslides of different years never pair, since a slope can fail twice. Nor do two of one origin.
    """
    areas = shapely.area(shapes)
    tree, points = shapely.STRtree(shapes), np.flatnonzero(areas == 0)
    runs = in_batches(np.flatnonzero(areas > 0), progress.part(0, 0.3))
    a, b = np.hstack([neighbours(tree, rows) for rows in runs])
    outlines = (areas[b] > 0) & (a < b)
    runs = in_batches(points, progress.quiet())
    point, near = np.hstack([neighbours(tree, rows, likeness.metres) for rows in runs])
    once = (areas[near] > 0) | (near < point)
    a, b = np.r_[a[outlines], near[once]], np.r_[b[outlines], point[once]]
    apart = np.abs(years[a] - years[b]) > 0
    if origins is not None:
        apart |= origins[a] == origins[b]
    a, b = a[~apart], b[~apart]
    larger, smaller = np.where(areas[b] > areas[a], (b, a), (a, b))
    order = np.lexsort((smaller, larger))
    larger, smaller = larger[order], smaller[order]
    is_point = areas[smaller] == 0
    shared, distance = np.zeros((2, len(larger)))
    shared[~is_point] = shared_areas(
        shapes[larger[~is_point]], shapes[smaller[~is_point]], progress.part(0.3, 1)
    )
    distance[is_point] = shapely.distance(shapes[larger[is_point]], shapes[smaller[is_point]])
    duplicate = shared >= likeness.share * (areas[larger] + areas[smaller] - shared)
    pairs = pd.DataFrame({"larger": larger, "smaller": smaller, "shared": shared, "distance": distance})
    pairs["duplicate"] = duplicate | is_point
    pairs = pairs[is_point | (shared > 0)]
    # A point between two outlines is one of them, not both.
    ranked = pairs.sort_values(["distance", "shared"], ascending=[True, False], kind="stable")
    return ranked[~(ranked.duplicated("smaller") & (areas[ranked["smaller"]] == 0))].sort_index()


def neighbours(tree: shapely.STRtree, rows: np.ndarray, metres: float | None = None) -> np.ndarray:
    """Two rows of positions in the tree: `rows`, and the shapes within `metres`, or else whose boxes they meet."""
    own, other = tree.query(tree.geometries[rows], None if metres is None else "dwithin", metres)
    return np.stack([rows[own], other])


def shared_areas(first: np.ndarray, second: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """Pair by pair. It is quickest where the pairs of each large shape follow each other."""
    from engine.inventory.overlaps import overlap_areas  # loads numba

    runs = [slice(start, start + PAIRS_A_THREAD) for start in range(0, len(first), PAIRS_A_THREAD)]
    return np.concatenate(
        [[], *in_threads(lambda run: overlap_areas(first[run], second[run]), runs, progress)]
    )
