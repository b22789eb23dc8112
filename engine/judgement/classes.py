"""Put a factor's values into classes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FLAT = "flat"
"""The class of ground that faces no way."""
USUAL_CLASSES = 5


@dataclass(frozen=True)
class Classing:
    keys: tuple[str, ...]
    """What each class is called until someone labels it."""
    limits: tuple[float, ...] = ()
    """Of a measure: where each class but the first begins."""
    codes: tuple[int, ...] = ()
    """Of a factor that has classes already: their codes, rising."""
    has_flat: bool = False

    @classmethod
    def of_codes(cls, labels: dict[int, str]) -> Classing:
        return cls(tuple(labels[code] for code in sorted(labels)), codes=tuple(sorted(labels)))

    @classmethod
    def cut(cls, limits: Sequence[float], *, is_direction: bool = False) -> Classing:
        limits = sorted(set(limits))
        keys = [span_text(low, high) for low, high in zip([None, *limits], [*limits, None], strict=True)]
        return cls((*keys, *[FLAT] * is_direction), tuple(limits), has_flat=is_direction)

    def index(self, values: np.ndarray) -> np.ndarray:
        """The position of each value's class. A gap takes the position after the last."""
        if self.codes:
            return np.searchsorted(np.array(self.codes, np.float32), values)
        # In the rasters' own precision, so that a cell of 0.7 is not below a limit of 0.7.
        found = np.searchsorted(np.array(self.limits, np.float32), values, side="right")
        found[np.isnan(values)] = len(self.limits) + 1
        return found


def span_text(low: float | None, high: float | None) -> str:
    """In signs and figures, which are the same in every language."""
    if low is None:
        return "–" if high is None else f"< {high:.12g}"
    return f"≥ {low:.12g}" if high is None else f"{low:.12g} – {high:.12g}"


def round_limits(values: np.ndarray, *, is_direction: bool = False) -> tuple[float, ...]:
    """A first proposal: classes of about equal area, at round numbers."""
    if is_direction:
        return 45.0, 135.0, 225.0, 315.0
    if not len(values := values[~np.isnan(values)]):
        return (0.0,)
    marks = np.quantile(values, np.linspace(0, 1, USUAL_CLASSES + 1)).astype(float)
    gaps = np.diff(marks)
    limits = {
        round(float(mark), -math.floor(math.log10(min(room))))
        for mark, before, after in zip(marks[1:-1], gaps, gaps[1:], strict=False)
        if (room := [gap for gap in (before, after) if gap > 0])
    }
    usable = sorted(limit + 0.0 for limit in limits if marks[0] < limit <= marks[-1])
    return tuple(usable) or (float(f"{marks[[0, -1]].mean():.6g}"),)
