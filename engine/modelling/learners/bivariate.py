"""Weights of evidence and frequency ratio: each factor is cut into classes, and the classes' weights add up."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.modelling.learners import Method
from engine.modelling.learners.encoding import logistic
from engine.modelling.samples import Factor, Samples
from engine.progress import SILENT, Progress

DIRECTIONS = 9
"""Eight from north round to north-west, and flat."""
PRIOR = 1.0
"""Points of each kind added to every class, so that a rare one gets no extreme weight."""


@dataclass(frozen=True, eq=False)
class Classes:
    factor: Factor
    limits: np.ndarray
    """The classes' codes, or the limits between the classes of a measure."""
    slid: np.ndarray
    stable: np.ndarray
    """Points in each class. One more class, at the end, takes whatever was not seen."""

    @classmethod
    def count(cls, factor: Factor, values: np.ndarray, labels: np.ndarray, classes: int) -> Classes:
        limits = np.unique(values)
        if factor.kind == "measure":
            limits = np.unique(np.quantile(values, np.arange(1, classes) / classes, method="lower"))
        size = {"measure": len(limits) + 1, "direction": DIRECTIONS, "classes": len(limits)}[factor.kind] + 1
        index = _index(factor, limits, values)
        return cls(factor, limits, *(np.bincount(index[rows], minlength=size) for rows in (labels, ~labels)))

    def index(self, values: np.ndarray) -> np.ndarray:
        return _index(self.factor, self.limits, values)

    def span(self, index: int) -> tuple[float | None, float | None]:
        """The values that a class of a measure lies over and up to."""
        over, up_to = [None, *self.limits.tolist(), None, None][index : index + 2]
        return over, up_to

    @property
    def ratio(self) -> np.ndarray:
        """A class's share of the landslides over its share of the stable ground."""
        return self._ratio(self.slid, self.stable)

    @property
    def present(self) -> np.ndarray:
        return np.log(self.ratio)

    @property
    def absent(self) -> np.ndarray:
        return np.log(self._ratio(self.slid.sum() - self.slid, self.stable.sum() - self.stable))

    def _ratio(self, slid: np.ndarray, stable: np.ndarray) -> np.ndarray:
        prior = PRIOR / min(self.slid.sum(), self.stable.sum())
        return (slid / self.slid.sum() + prior) / (stable / self.stable.sum() + prior)


@dataclass(frozen=True, eq=False)
class Weights:
    classes: tuple[Classes, ...]
    weights: tuple[np.ndarray, ...]
    middle: float = 0.0
    scale: float = 1.0

    def total(self, values: np.ndarray) -> np.ndarray:
        rows = zip(self.classes, self.weights, values, strict=True)
        return sum((weights[classes.index(row)] for classes, weights, row in rows), np.zeros(values.shape[1]))

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        return logistic((self.total(values) - self.middle) / self.scale)


def count_classes(samples: Samples, classes: int, progress: Progress = SILENT) -> tuple[Classes, ...]:
    rows = zip(progress.quiet().each(samples.factors), samples.values, strict=True)
    return tuple(Classes.count(factor, row, samples.label, classes) for factor, row in rows)


def fit(samples: Samples, method: Method, seed: int, progress: Progress) -> Weights:
    classes = count_classes(samples, method.classes, progress)
    weights = tuple(c.present if method.learner == "evidence" else c.ratio for c in classes)
    total = Weights(classes, weights).total(samples.values)
    # Related factors count the same evidence many times, so the sum is a ranking and is scaled as one.
    middle = (np.median(total[samples.label]) + np.median(total[~samples.label])) / 2
    return Weights(classes, weights, float(middle), float(total.std()) / 1.5 or 1.0)


def _index(factor: Factor, limits: np.ndarray, values: np.ndarray) -> np.ndarray:
    if factor.kind == "direction":
        return np.where(np.isnan(values), 8, np.nan_to_num(values / 45 + 0.5).astype(np.int8) % 8)
    if factor.kind == "measure":
        return sum((values > limit for limit in limits), np.zeros(len(values), np.uint8))
    index = np.searchsorted(limits, values)
    return np.where(limits.take(index, mode="clip") == values, index, len(limits))
