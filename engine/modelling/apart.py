"""Which kinds of movement get a model of their own, and what each learns from."""

import numpy as np

from engine.inventory.movements import MOVEMENTS, NO_KIND
from engine.modelling.credibility import FEW_LANDSLIDES, TOO_FEW_TO_SCORE
from engine.modelling.samples import Samples

HALF_TRUST_AT = 100


def kinds_apart(kinds: np.ndarray) -> np.ndarray | None:
    """The landslides' kinds, where at least two have enough for a model of their own. The others lose theirs."""
    enough = [kind for kind in MOVEMENTS if np.count_nonzero(kinds == kind) >= FEW_LANDSLIDES]
    return np.where(np.isin(kinds, enough), kinds, NO_KIND) if len(enough) > 1 else None


def samples_by_kind(samples: Samples) -> list[Samples]:
    """Each kind with all the stable ground. A fold may hold nearly all of a kind, which is then left out."""
    tables = (samples.take(samples.of_kind(kind) | ~samples.label) for kind in MOVEMENTS)
    return [table for table in tables if table.landslides > TOO_FEW_TO_SCORE]


def trust(landslides: int) -> float:
    """How far a kind's own model counts against that of all. The worst of several would else collect their noise."""
    return landslides / (landslides + HALF_TRUST_AT)
