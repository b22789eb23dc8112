"""The ready-made terrain model, and what it scored on regions that it was not fitted to.

`python -m benchmarks.ready_made` makes its file.
"""

from collections.abc import Iterable
from functools import cache

import resources
from engine.frozen_model import FrozenModel

FILE = resources.FOLDER / "models" / "terrain.json"


class TerrainCurves(FrozenModel):
    degrees: tuple[float, ...]
    slope_odds: tuple[float, ...]
    """The log-odds at these slopes."""
    ranks: dict[str, tuple[float, float]]
    """For other terrain factors, the weights of the trend and the bend of `additive.rank_shapes`."""

    @property
    def factors(self) -> tuple[str, ...]:
        return "slope", *self.ranks


class TrialElsewhere(FrozenModel):
    """Each real set, mapped from so many of its landslides and a ready-made model that was fitted without it."""

    landslides: int
    aurocs: tuple[float, ...]
    slope_aurocs: tuple[float, ...]
    levels: tuple[float, ...]
    """The values above which 0%, 1%, ... 100% of the other landslides lay, each region weighing the same."""


class ReadyMade(FrozenModel):
    curves: TerrainCurves
    trials: tuple[TrialElsewhere, ...]
    credits: dict[str, str]

    def trial_for(self, landslides: int) -> TrialElsewhere:
        """The nearest that had no more."""
        return max((t for t in self.trials if t.landslides <= landslides), key=lambda t: t.landslides)


@cache
def ready_made() -> ReadyMade:
    return ReadyMade.model_validate_json(FILE.read_bytes())


def has_ready_made_factors(terrain: Iterable[str | None]) -> bool:
    """Its scores say nothing of a model that lacks some."""
    return set(ready_made().curves.factors) <= set(terrain)
