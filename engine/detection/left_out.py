"""How well a taught detector finds the examples that it was not shown."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from engine.detection.agreement import MatchScore
from engine.detection.lesson import Lesson, odds_of
from engine.detection.marks import CellRole, MarkOrigin
from engine.grid import Grid
from engine.progress import Progress

FOLDS = 4
GAP = 32
"""Cells. Nearer ground shares its features with the ground that is tested, and would flatter the result."""


@dataclass(frozen=True)
class LeftOutScore:
    landslides: int
    recall: float
    surveyed: MatchScore | None
    """Only a surveyed area tells a false outline from a landslide that nobody has mapped."""


def score_left_out(lesson: Lesson, grid: Grid, level: float, progress: Progress) -> LeftOutScore | None:
    """By area, for the cells over the log odds `level`. None if there are too few examples."""
    sample, marks = lesson.marked, lesson.marks
    # An accepted outline is the detector's own find, so finding it again proves nothing.
    tested = (sample.role != CellRole.RIM) & (np.append(marks.origin, -1)[sample.mark] != MarkOrigin.DECISION)
    examples = np.unique(sample.mark[tested & sample.is_landslide])
    if len(examples) < FOLDS:
        return None
    places = np.column_stack(grid.centres(sample.rows, sample.columns))
    centres = shapely.get_coordinates(shapely.centroid(marks.shapes))
    home = np.where((sample.mark >= 0)[:, None], centres[sample.mark], places)
    fold_of = _quarters(centres[examples])[KDTree(centres[examples]).query(home)[1]]
    found = np.zeros(len(sample), bool)
    for fold in progress.each(np.unique(fold_of)):
        left_out = fold_of == fold
        apart = np.isinf(KDTree(places[left_out]).query(places, distance_upper_bound=GAP * grid.cell)[0])
        found[left_out] = odds_of(lesson.fit(apart), sample)[left_out] > level

    def score(chosen: np.ndarray) -> MatchScore:
        true, cells = sample.is_landslide, sample.cells * chosen
        right = cells[found & true].sum()
        return MatchScore.of(right, cells[found].sum(), right, cells[true].sum())

    surveyed = sample.role == CellRole.SURVEYED
    is_complete = len(np.unique(sample.mark[surveyed & sample.is_landslide])) >= FOLDS
    return LeftOutScore(len(examples), score(tested).recall, score(surveyed) if is_complete else None)


def _quarters(places: np.ndarray) -> np.ndarray:
    """Four groups of neighbours, by halving twice across the longer side."""
    groups = np.zeros(len(places), int)
    for bit in (1, 2):
        for members in [np.flatnonzero(groups == group) for group in range(bit)]:
            along = places[members, np.ptp(places[members], axis=0).argmax()]
            groups[members[np.argsort(along, kind="stable")[len(members) // 2 :]]] += bit
    return groups
