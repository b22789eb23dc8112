"""The area of applicability (Meyer and Pebesma 2021): the cells that resemble ground the model learned from.

Factors are one-hot encoded, standardised and weighted by importance. A cell lies outside if it is further
from every training point than training points usually are from those of other folds.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.modelling.cells import looked_up
from engine.modelling.learners.encoding import sine_and_cosine
from engine.modelling.nearness import Tree, nearest_distances
from engine.modelling.samples import Factor, Samples
from engine.progress import SILENT, Progress

REFERENCE_POINTS = 4096
CELLS_AT_ONCE = 16_000
"""No power of two, with which the coordinates of a cell would all compete for one place in the cache."""


@dataclass(frozen=True, eq=False)
class Axis:
    column: int
    kind: str
    scales: np.ndarray
    """Weight over standard deviation: of the measure, of the sine and the cosine, or of each class."""
    centre: float = 0.0
    classes: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Applicability:
    axes: tuple[Axis, ...]
    reference: Tree
    limit: float
    """A squared distance."""
    required: tuple[int, ...]
    """The factors in which a gap puts a cell outside."""
    seen: dict[int, np.ndarray]
    """The classes that training saw, for each factor of classes."""

    @classmethod
    def learn(cls, samples: Samples, columns: Sequence[int], importance: np.ndarray) -> Applicability:
        weights = np.maximum(importance[list(columns)], 0)
        weights = weights / weights.max() if weights.any() else np.ones(len(columns))
        chosen = samples.take(samples.thinned(REFERENCE_POINTS))
        axes = tuple(
            _axis(column, samples.factors[column], samples.values[column], weight)
            for column, weight in zip(columns, weights, strict=True)
            if weight
        )
        reference = _coordinates(axes, chosen.values)
        nearest = np.sqrt(_nearest_in_other_folds(reference, _measures(axes), chosen.fold))
        lower, upper = np.percentile(nearest, (25, 75))
        limit = float(min(upper + 1.5 * (upper - lower), nearest.max()) ** 2)
        seen = {
            column: np.unique(samples.values[column]) for column in columns if column in samples.categorical
        }
        required = tuple(column for column in columns if samples.factors[column].kind != "direction")
        return cls(axes, Tree.build(reference, _measures(axes)), limit, required, seen)

    def outside(self, values: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        outside = np.zeros(values.shape[1], bool)
        for start in progress.quiet().each(range(0, len(outside), CELLS_AT_ONCE)):
            piece, marks = values[:, start : start + CELLS_AT_ONCE], outside[start : start + CELLS_AT_ONCE]
            for column in self.required:
                marks |= (
                    self.unseen(column, piece[column]) if column in self.seen else np.isnan(piece[column])
                )
            self.reference.mark_beyond(_coordinates(self.axes, piece), self.limit, marks)
        return outside

    def unseen(self, column: int, values: np.ndarray) -> np.ndarray:
        return looked_up(values, self.seen[column], np.zeros_like(self.seen[column]), 1) > 0


def _axis(column: int, factor: Factor, values: np.ndarray, weight: float) -> Axis:
    classes, centre = None, 0.0
    if factor.kind == "classes":
        classes, counts = np.unique(values, return_counts=True)
        deviations = np.sqrt(counts / len(values) * (1 - counts / len(values)))
    elif factor.kind == "direction":
        deviations = sine_and_cosine(values).std(axis=1)
    else:
        centre, deviations = float(values.mean(dtype=float)), np.array([values.std(dtype=float)])
    scales = np.divide(weight, deviations, out=np.zeros(len(deviations)), where=deviations > 0)
    return Axis(column, factor.kind, scales.astype(np.float32), centre, classes)


def _measures(axes: Sequence[Axis]) -> int:
    return sum(len(axis.scales) for axis in axes if axis.classes is None)


def _coordinates(axes: Sequence[Axis], values: np.ndarray) -> np.ndarray:
    """Points as `nearness` takes them."""
    measures = _measures(axes)
    points = np.empty(
        (measures + 2 * sum(axis.classes is not None for axis in axes), values.shape[1]), np.float32
    )
    of_measures, of_classes = iter(points[:measures]), iter(points[measures:])
    for axis in axes:
        row = values[axis.column]
        if axis.classes is not None:
            next(of_classes)[:] = row
            next(of_classes)[:] = looked_up(row, axis.classes, np.square(axis.scales), 0)
        elif axis.kind == "direction":
            for part, scale in zip(sine_and_cosine(row), axis.scales, strict=True):
                np.multiply(part, scale, out=next(of_measures))
        else:
            np.multiply(row - np.float32(axis.centre), axis.scales[0], out=next(of_measures))
    return points


def _nearest_in_other_folds(points: np.ndarray, measures: int, folds: np.ndarray) -> np.ndarray:
    nearest = np.empty(len(folds))
    for fold in np.unique(folds):
        own, others = (points.compress(side, axis=1) for side in (folds == fold, folds != fold))
        nearest[folds == fold] = nearest_distances(own, others, measures)
    return nearest
