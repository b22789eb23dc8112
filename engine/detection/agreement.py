"""How well detected outlines match a reference inventory."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.inventory.groups import linked_groups, united
from engine.inventory.pairs import shared_areas
from engine.progress import SILENT, Progress

_MATCH = 0.25
"""The share of an outline that the other inventory must cover."""
_SIZES = np.array([0, 300, 1_000, 3_000, 10_000, 30_000, 100_000])


@dataclass(frozen=True)
class MatchScore:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: float, detected: float, found: float, mapped: float) -> "MatchScore":
        precision, recall = float(right / (detected or 1)), float(found / (mapped or 1))
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))


@dataclass(frozen=True)
class Agreement:
    by_area: MatchScore | None
    """None if the reference has only points."""
    by_landslide: MatchScore
    found_by_size: list[tuple[int, int, int]]
    """The least area of each class of reference polygons, their number, and the number found."""


def compare_outlines(
    detected: np.ndarray, reference: np.ndarray, tolerance: float, progress: Progress = SILENT
) -> Agreement:
    """A reference point matches an outline within `tolerance` metres."""
    is_point = shapely.area(reference) == 0
    polygons = reference[~is_point]
    ours, theirs = _dissolved(detected, progress), _dissolved(polygons, progress)
    right = _covered(detected, theirs, progress) >= _MATCH * shapely.area(detected)
    found = np.zeros(len(reference), bool)
    found[~is_point] = _covered(polygons, ours, progress) >= _MATCH * shapely.area(polygons)
    point, outline = shapely.STRtree(detected).query(reference[is_point], "dwithin", tolerance)
    found[np.flatnonzero(is_point)[point]] = right[outline] = True
    shared = _covered(ours, theirs, progress).sum()
    by_area = MatchScore.of(shared, shapely.area(ours).sum(), shared, shapely.area(theirs).sum())
    by_landslide = MatchScore.of(right.sum(), len(right), found.sum(), len(found))
    sizes = _SIZES[np.searchsorted(_SIZES, shapely.area(polygons), "right") - 1]
    by_size = [
        (int(size), int(np.sum(sizes == size)), int(found[~is_point][sizes == size].sum()))
        for size in np.unique(sizes)
    ]
    return Agreement(by_area if len(polygons) else None, by_landslide, by_size)


def _dissolved(polygons: np.ndarray, progress: Progress) -> np.ndarray:
    """The same ground without overlaps, so that none counts twice."""
    one, other = shapely.STRtree(polygons).query(polygons)
    one, other = one[one < other], other[one < other]
    meet = shared_areas(polygons[one], polygons[other], progress) > 0
    return united(polygons, linked_groups(len(polygons), one[meet], other[meet]), progress)[0]


def _covered(outlines: np.ndarray, cover: np.ndarray, progress: Progress) -> np.ndarray:
    own, other = shapely.STRtree(cover).query(outlines)
    return np.bincount(own, shared_areas(outlines[own], cover[other], progress), len(outlines))
