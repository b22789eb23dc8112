"""Which kinds of movement get a model of their own, and what each learns from."""

import numpy as np

from engine.inventory.movements import MOVEMENTS, NO_KIND
from engine.modelling.credibility import FEW_LANDSLIDES, TOO_FEW_TO_SCORE
from engine.modelling.samples import Samples


def kinds_apart(kinds: np.ndarray) -> np.ndarray | None:
    """The landslides' kinds, where at least two have enough for a model of their own. The others lose theirs."""
    enough = [kind for kind in MOVEMENTS if np.count_nonzero(kinds == kind) >= FEW_LANDSLIDES]
    return np.where(np.isin(kinds, enough), kinds, NO_KIND) if len(enough) > 1 else None


def samples_by_kind(samples: Samples) -> list[Samples]:
    """Each kind with all the stable ground, and all the samples too if any landslide is left over.

    A fold may hold nearly all of a kind, and its few others are then left over.
    """
    tables, left = [], samples.label
    for kind in MOVEMENTS:
        own = samples.of_kind(kind)
        if len(np.unique(samples.points.landslide[own])) > TOO_FEW_TO_SCORE:
            tables.append(samples.take(own | ~samples.label))
            left = left & ~own
    return [*tables, samples] if left.any() else tables
