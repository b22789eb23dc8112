"""The few plain arrays that a fitted forest consists of."""

from dataclasses import dataclass

import numpy as np

from engine.forest.bins import Bins


@dataclass(frozen=True, eq=False)
class Trees:
    bins: Bins
    nodes: np.ndarray
    sets: np.ndarray
    """One row for each node that splits on classes, in the order of those nodes."""
    sizes: np.ndarray
    """The number of nodes in each tree."""
    gains: np.ndarray
    """The fall in Gini impurity that each tree owes to each factor."""

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def importance(self) -> np.ndarray:
        """Each factor's share of the fall in Gini impurity."""
        gains = self.gains.sum(axis=0, dtype=float)
        return gains / (gains.sum() or 1)
