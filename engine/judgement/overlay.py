"""The weighted sum of ratings, from 0 for the lowest that a scheme allows to 1 for the highest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class RatedFactor:
    weight: float
    ratings: tuple[float, ...]
    """Of each class."""
    lowest: float
    highest: float
    """The scheme may rate classes that this area lacks. They count, so that a value means the same everywhere."""

    @property
    def with_gap(self) -> np.ndarray:
        """The ratings, and after them the middle one, which stands in where the factor has no value."""
        return np.array([*self.ratings, (self.lowest + self.highest) / 2])


def contributions(factors: list[RatedFactor]) -> list[np.ndarray]:
    """What each class of each factor adds to a cell's value."""
    span = sum(factor.weight * (factor.highest - factor.lowest) for factor in factors)
    return [factor.weight * (factor.with_gap - factor.lowest) / span for factor in factors]


def total(parts: Iterable[np.ndarray]) -> np.ndarray:
    """Rounded, since sums of round ratings often fall on the very limit of a zone."""
    return np.clip(np.round(sum(parts), 7), 0, 1)
