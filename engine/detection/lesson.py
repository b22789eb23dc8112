"""Fitting a detector to one scene. docs/detection.md says how these constants were chosen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from engine.detection.clues import Clue
from engine.detection.features import feature_names
from engine.detection.logistic import fit_logistic
from engine.detection.marks import CellRole, SampledCells, TeachingMarks

_LEAST_SHARE = 0.05
"""Rarer landslides are weighted up to this share, or the best fit would be to find none."""
_LEAST_CELLS = 30
_ALIKE = 0.22
"""Standard deviations."""
_PENALTY, _NETWORK_PENALTY = 0.01, 0.3
_PER_MARK, _ALL_MARKS = 0.3, 3
"""Against 1 for all the unmarked ground that looks like landslides."""
_LOCAL = 0.7
"""The new fit's share of the detector. The first detector has the rest, until a surveyed area takes that too."""


@dataclass(frozen=True)
class Lesson:
    """All that a detector is fitted to."""

    first: np.ndarray
    """The vector of the detector that teaching starts from."""
    unmarked: SampledCells
    """Cells of the whole scene, labelled by that detector where it is sure."""
    marked: SampledCells
    marks: TeachingMarks
    named: int
    """How many features are not the network's."""

    def fit(self, used: np.ndarray | None = None) -> np.ndarray:
        """The vector of a detector, learned from the `used` marked cells or from all."""
        marked, unmarked = self.marked if used is None else self.marked[used], self.unmarked
        labels = np.append(unmarked.is_landslide, marked.is_landslide)
        if min(labels.sum(), (~labels).sum()) < (1 if len(marked) else _LEAST_CELLS):
            return self.first
        guessed = unmarked.cells / (unmarked.cells.sum() or 1)
        flagged = guessed[unmarked.is_landslide].sum()
        share = float(np.clip(flagged, _LEAST_SHARE, 0.5))
        taught = _weights(marked, share, self.first)
        # Real examples take the place of most guessed ones.
        replaced = 0.7 * min(taught[marked.is_landslide].sum() / (2 * share), 1)
        guessed[unmarked.is_landslide] *= share / (flagged or 1) * (1 - replaced)
        features = np.vstack([unmarked.features, marked.features])
        penalties = np.where(np.arange(features.shape[1]) < self.named, _PENALTY, _NETWORK_PENALTY)
        penalties /= (1 + taught.sum()) ** 1.3

        def fitted(emphasis: float, rounds: int) -> np.ndarray:
            weights = np.append(guessed, emphasis * taught)
            return fit_logistic(features, labels, weights / weights.sum(), penalties, rounds)

        for label in (True, False):
            opposed = marked[(marked.role == CellRole.MARKED) & (marked.is_landslide != label)]
            guessed[(unmarked.is_landslide == label) & _look_alike(unmarked, opposed)] = 0
        if replaced:
            # Unmarked ground that looks like the examples is unknown, even if the first detector passed over it.
            contested = (odds_of(fitted(5, 12), unmarked) > 0) != unmarked.is_landslide
            # Rims may overrule guessed landslides too. Strokes on mistakes would overrule the true ones with them.
            others = marked.role[~marked.is_landslide]
            has_only_rims = len(others) > 0 and bool(np.all(others == CellRole.RIM))
            guessed[contested & (has_only_rims | ~unmarked.is_landslide)] = 0
        local = fitted(1, 25)
        surveyed = taught[marked.role == CellRole.SURVEYED].sum() / (1 + taught.sum())
        local[0] += 0.2 * surveyed  # With true shares, the best F1 lies below even odds.
        return self.first + (_LOCAL + (1 - _LOCAL) * surveyed) * (local - self.first)


def odds_of(vector: np.ndarray, sample: SampledCells) -> np.ndarray:
    return sample.features @ vector[1:] + vector[0]


def _look_alike(cells: SampledCells, others: SampledCells) -> np.ndarray:
    """Which of `cells` can hardly be told by colour and texture from one of `others`, as on a river or a roof."""
    if not len(cells) or not len(others):
        return np.zeros(len(cells), bool)
    count = len(feature_names({Clue.COLOUR}))
    spread = (cells.features[:, :count].std(axis=0) + 0.01) * np.sqrt(count)
    ours, theirs = (
        cells.features[:, :count] / spread,
        others.features[:: len(others) // 1500 + 1, :count] / spread,
    )
    return ((theirs**2).sum(axis=1) - 2 * ours @ theirs.T).min(axis=1) + (ours**2).sum(axis=1) < _ALIKE**2


def _weights(marked: SampledCells, share: float, first: np.ndarray) -> np.ndarray:
    """Against 1 for all the unmarked ground, of which `share` looks like landslides."""
    weights = np.zeros(len(marked))
    surveyed, rim, is_mark = (
        marked.role == role for role in (CellRole.SURVEYED, CellRole.RIM, CellRole.MARKED)
    )
    if area := marked.cells[surveyed].sum():
        weights[surveyed] = marked.cells[surveyed] / area * min(np.sqrt(area / 4_000), 12)
        found = surveyed & marked.is_landslide
        if 0 < (rare := marked.cells[found].sum() / area) < _LEAST_SHARE / 2:
            weights[found] *= _LEAST_SHARE / 2 / rare
    for chosen in (is_mark & marked.is_landslide, is_mark & ~marked.is_landslide, rim):
        if chosen.any():
            _, mark = np.unique(marked.mark[chosen], return_inverse=True)
            # A large mark counts for more than a small one, but not by its whole area.
            part = marked.cells[chosen] / np.sqrt(np.bincount(mark, marked.cells[chosen]))[mark]
            weights[chosen] = part / part.sum() * share * min(_PER_MARK * (mark.max() + 1), _ALL_MARKS)
    # A neighbouring landslide may touch an outline.
    weights[rim] *= expit(1 - odds_of(first, marked)[rim])
    return weights
