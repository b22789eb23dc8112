"""The points that a model learns from, and the factors' values at them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np

from engine.modelling.rates import one_vote_each
from engine.terrain.catalogue import FACTORS
from engine.text import quantity, tr

STABLE = -1


@dataclass(frozen=True)
class Factor:
    name: str
    unit: str = ""
    kind: Literal["measure", "direction", "classes"] = "measure"
    """A direction is in degrees from north, and empty on flats. For the other kinds, empty is a gap."""
    terrain: str | None = None
    """Its name in the terrain's catalogue, if it comes from the DEM."""
    classes: tuple[tuple[int, str], ...] = ()

    @property
    def label(self) -> str:
        return str(FACTORS[self.terrain].label) if self.terrain in FACTORS else self.name

    def text(self, value: float) -> str:
        if np.isnan(value):
            return tr("flat") if self.kind == "direction" else tr("no value")
        if self.kind == "classes":
            return dict(self.classes).get(int(value), tr("another class"))
        return quantity(value, self.unit)


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    y: np.ndarray
    landslide: np.ndarray
    """The position of each point's landslide, or `STABLE`."""
    fold: np.ndarray

    def __len__(self) -> int:
        return len(self.x)

    @property
    def label(self) -> np.ndarray:
        return self.landslide != STABLE

    def take(self, rows: np.ndarray) -> Points:
        return Points(*(getattr(self, field.name)[rows] for field in fields(self)))

    @staticmethod
    def joined(parts: Sequence[Points]) -> Points:
        return Points(
            *(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Points))
        )


@dataclass(frozen=True, eq=False)
class Samples:
    points: Points
    values: np.ndarray
    factors: tuple[Factor, ...]
    kinds: np.ndarray | None = None
    """Where kinds of movement are modelled apart: that of each landslide, by its position."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def label(self) -> np.ndarray:
        return self.points.label

    @property
    def fold(self) -> np.ndarray:
        return self.points.fold

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(row for row, factor in enumerate(self.factors) if factor.kind == "classes")

    @cached_property
    def landslides(self) -> int:
        return len(np.unique(self.points.landslide[self.label]))

    @cached_property
    def weights(self) -> np.ndarray:
        """For scores: every landslide weighs 1, and all stable points as much as all landslides."""
        return np.where(self.label, 1, self.landslides) * one_vote_each(self.points.landslide)

    def take(self, rows: np.ndarray) -> Samples:
        values = self.values.take(np.arange(len(self))[rows], axis=1)
        return Samples(self.points.take(rows), values, self.factors, self.kinds)

    def of_kind(self, kind: str) -> np.ndarray:
        """Marks the points of the landslides that the model of this kind learns from."""
        if self.kinds is None:
            return np.zeros(len(self), bool)
        return self.label & (self.kinds[self.points.landslide] == kind)

    def terrain(self, name: str) -> np.ndarray | None:
        """The values of this terrain factor, if it is among the factors."""
        return next(
            (row for f, row in zip(self.factors, self.values, strict=True) if f.terrain == name), None
        )

    def only(self, columns: Sequence[int]) -> Samples:
        return Samples(
            self.points, self.values[list(columns)], tuple(self.factors[c] for c in columns), self.kinds
        )

    def thinned(self, most: int) -> np.ndarray:
        """At most about `most` rows: half of them landslides where there are enough, from every fold."""
        chosen = []
        for rows in (np.flatnonzero(self.label), np.flatnonzero(~self.label)):
            rows = rows[np.argsort(self.fold[rows], kind="stable")]
            chosen.append(rows[np.linspace(0, len(rows) - 1, min(len(rows), most // 2)).astype(int)])
        return np.sort(np.concatenate(chosen))
