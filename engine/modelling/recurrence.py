"""How often old landslides move again."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.modelling.study_area import touching_pairs
from engine.progress import SILENT, Progress

SAME_OUTLINE = 0.9
"""Two outlines that share this much of their joint area may be one movement, mapped twice."""


@dataclass(frozen=True)
class Recurrence:
    moved: int
    """The old landslides that a later one touches."""
    same_outline: int
    """Those of them whose every later one has nearly their own outline."""


def recurrence(old: np.ndarray, later: np.ndarray, cell: float, progress: Progress = SILENT) -> Recurrence:
    before, after = touching_pairs(old, later, cell, progress)
    shared = shapely.area(shapely.intersection(old[before], later[after]))
    joint = shapely.area(old[before]) + shapely.area(later[after]) - shared
    changed = (joint == 0) | (shared < SAME_OUTLINE * joint)
    moved = len(np.unique(before))
    return Recurrence(moved, moved - len(np.unique(before[changed])))


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z2 = 1.96**2
    middle = (count + z2 / 2) / (total + z2)
    half = float(np.sqrt(z2 * (count * (total - count) / total + z2 / 4))) / (total + z2)
    return max(middle - half, 0.0), min(middle + half, 1.0)
