"""Factors as standardised numbers, for the learners that measure distances or add terms up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.modelling.samples import Samples
from engine.progress import Progress

MOST_CLASSES = 40
CELLS_AT_ONCE = 4096
OUTLIERS = 0.5
"""Per cent at either end of a measure, which count as the last value within."""
LONG_TAIL = 10

Encoder = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Encoding:
    encoders: tuple[Encoder, ...]

    @classmethod
    def learn(cls, samples: Samples) -> Encoding:
        makers = {"measure": _measure, "direction": lambda _: sine_and_cosine, "classes": _one_hot}
        return cls(tuple(makers[f.kind](row) for f, row in zip(samples.factors, samples.values, strict=True)))

    def apply(self, values: np.ndarray) -> np.ndarray:
        """A row for each point, as scikit-learn takes them."""
        rows = [encode(row) for encode, row in zip(self.encoders, values, strict=True)]
        return np.vstack(rows, dtype=np.float32).T


def predict_in_chunks(
    predict: Encoder, values: np.ndarray, progress: Progress, size: int = CELLS_AT_ONCE
) -> np.ndarray:
    starts = progress.quiet().each(range(0, values.shape[1], size))
    return np.concatenate([predict(values[:, start : start + size]) for start in starts])


def logistic(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def sine_and_cosine(degrees: np.ndarray) -> np.ndarray:
    radians = np.radians(degrees)
    return np.nan_to_num(np.stack([np.sin(radians), np.cos(radians)]), copy=False)


def _one_hot(values: np.ndarray) -> Encoder:
    classes, counts = np.unique(values, return_counts=True)
    commonest = classes[np.argsort(-counts, kind="stable")[:MOST_CLASSES], None]
    return lambda row: row == commonest


def _measure(values: np.ndarray) -> Encoder:
    """Catchment areas and their like span many powers of ten, and are taken as logarithms."""
    low, median, high = np.percentile(values, (OUTLIERS, 50, 100 - OUTLIERS)).astype(np.float32)
    if low == high:
        low, high = values.min(), values.max()
    long_tail = low >= 0 and high - median > LONG_TAIL * (median - low) > 0

    def shaped(row: np.ndarray) -> np.ndarray:
        row = np.clip(row, low, high)
        return np.log(row + median / 100) if long_tail else row

    mean, deviation = shaped(values).mean(), shaped(values).std() or np.float32(1)
    return lambda row: (shaped(row) - mean) / deviation
