"""Two maps against each other. Their values have scales of their own, so they are compared by rank and by zone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from engine.modelling.credibility import CLEAR_GAIN
from engine.modelling.zone_rules import first_high_zone

STEPS = 2**16
LEAST_NEW = 0.5
"""Of the landslides. Fewer would be no fair sample."""


def step_of(values: np.ndarray) -> np.ndarray:
    """Values from 0 to 1, in steps fine enough to rank by."""
    return np.minimum(values * np.float32(STEPS), STEPS - 1).astype(np.intp)


def ranks_of(counts: np.ndarray) -> np.ndarray:
    """For each step, the share of the ground that lies lower. Equal values take the middle of their run."""
    return (np.cumsum(counts) - counts / 2) / counts.sum()


def cross_table(first: np.ndarray, second: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The cells in each pair of zones, from level ground up."""
    pairs = first.astype(np.intp) * shape[1] + second.astype(np.intp)
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


class HighGround(NamedTuple):
    """Shares of the ground that can fail on either map."""

    both: float
    first_only: float
    second_only: float

    @classmethod
    def of(cls, table: np.ndarray) -> "HighGround":
        row, column = (first_high_zone(size - 1) for size in table.shape)
        parts = table[row:, column:], table[row:, :column], table[:row, column:]
        return cls(*(float(part.sum() / (table.sum() - table[0, 0] or 1)) for part in parts))


def fair_landslides(
    count: int, known: Sequence[np.ndarray], can_refit: Sequence[bool], fewest: int
) -> np.ndarray:
    """Those that no map knows; failing that, no map whose model cannot be refitted; failing that, all."""
    every = np.arange(count)
    for barred in (known, [own for own, refits in zip(known, can_refit, strict=True) if not refits]):
        new = np.setdiff1d(every, np.concatenate([every[:0], *barred]))
        if len(new) >= max(fewest, LEAST_NEW * count):
            return new
    return every


def better_of(
    difference: float, noise: float, first_saw: bool, second_saw: bool
) -> Literal["first", "second"] | None:
    """By the second's AUROC less the first's. A map that saw the landslides can lose, but never win."""
    if abs(difference) < max(noise, CLEAR_GAIN) or (second_saw if difference > 0 else first_saw):
        return None
    return "second" if difference > 0 else "first"
