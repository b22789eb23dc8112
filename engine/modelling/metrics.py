"""How well scores tell landslides from stable ground, and how sure one can be of that."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

RESAMPLES = 1000
CURVE_POINTS = 200
STUDENTS_T = (
    12.706204736174694, 4.302652729749462, 3.1824463052837078, 2.7764451051977934, 2.5705818356363146,
    2.4469118511449786, 2.364624251592784, 2.306004135204166, 2.262157162798205, 2.228138851986274,
    2.200985160091639, 2.1788128296672284, 2.1603686564627913, 2.144786687917804, 2.131449545559776,
    2.1199052992212546, 2.1098155778333156, 2.1009220402410382, 2.0930240544083087,
)  # fmt: skip
"""Its 97.5th percentile, for 2 to 20 regions. SciPy would take longer to load than all the scores to work out."""


def auroc(labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The chance that a landslide outscores a stable point, ties counting half. NaN without both."""
    stable, slid = _by_score(labels, scores, weights)
    pairs = stable.sum() * slid.sum()
    return float(slid @ (np.cumsum(stable) - stable / 2) / pairs) if pairs else np.nan


def roc_curve(
    labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The shares of stable points and of landslides above each score, thinned for drawing."""
    false, true = (np.append(0, np.cumsum(w[::-1]) / w.sum()) for w in _by_score(labels, scores, weights))
    after = np.minimum(np.searchsorted(false + true, np.linspace(0, 2, CURVE_POINTS)), len(false) - 1)
    kept = np.unique([after, np.maximum(after - 1, 0)])
    return false[kept], true[kept]


@dataclass(frozen=True)
class Confusion:
    hits: float
    misses: float
    false_alarms: float
    rejections: float

    @classmethod
    def of(cls, labels: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None) -> Confusion:
        cases = 2 * np.asarray(labels, bool) + np.asarray(predicted, bool)
        return cls(*np.bincount(cases, weights, 4)[::-1].tolist())

    @property
    def matrix(self) -> np.ndarray:
        """Rows are what is there, columns what was predicted; landslides come first."""
        return np.array([[self.hits, self.misses], [self.false_alarms, self.rejections]])

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.matrix) / self.matrix.sum())

    @property
    def kappa(self) -> float:
        shares = self.matrix / self.matrix.sum()
        chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
        return (self.accuracy - chance) / (1 - chance) if chance < 1 else 0.0


def auroc_replicates(
    labels: np.ndarray, scores: np.ndarray, regions: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """The pooled AUROC of regions drawn with replacement.

    The draws depend on the regions alone, so two results on the same points differ by their paired noise.
    """
    labels, weights = np.asarray(labels, bool), np.ones(len(labels)) if weights is None else weights
    names, region = np.unique(regions, return_inverse=True)
    count, (levels, rank) = len(names), np.unique(scores, return_inverse=True)
    slid, stable = np.flatnonzero(labels), np.flatnonzero(~labels)
    wins = np.empty((count, count))
    for other in range(count):
        own = stable[region[stable] == other]
        tied = np.bincount(rank[own], weights[own], len(levels))
        beaten = (np.cumsum(tied) - tied / 2)[rank[slid]]
        wins[:, other] = np.bincount(region[slid], weights[slid] * beaten, count)
    draws = _region_draws(count)
    pairs = (draws @ np.bincount(region, weights * labels)) * (draws @ np.bincount(region, weights * ~labels))
    return ((draws @ wins) * draws).sum(axis=1)[pairs > 0] / pairs[pairs > 0]


@cache
def _region_draws(count: int) -> np.ndarray:
    return np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)


def half_width(replicates: np.ndarray, regions: int) -> float:
    """Half of a 95% interval. A few regions say little about their own scatter, hence Student's t."""
    if regions < 2:
        return 0.0
    return float(STUDENTS_T[regions - 2] * replicates.std() * np.sqrt(regions / (regions - 1)))


def paired_noise(
    labels: np.ndarray, scores: np.ndarray, rival: np.ndarray, regions: np.ndarray, weights: np.ndarray
) -> float:
    """The largest difference between two AUROCs on the same points that the luck of the regions explains."""
    own, other = (auroc_replicates(labels, values, regions, weights) for values in (scores, rival))
    return half_width(own - other, len(np.unique(regions)))


def auroc_interval(
    labels: np.ndarray,
    scores: np.ndarray,
    regions: np.ndarray,
    weights: np.ndarray | None = None,
    landslides: int | None = None,
) -> tuple[float, float]:
    """A 95% interval from resampling regions, and never narrower than so few `landslides` allow."""
    labels = np.asarray(labels, bool)
    area = auroc(labels, scores, weights)
    slid, stable = landslides or int(labels.sum()), int((~labels).sum())
    # Hanley and McNeil (1982), drawn a little towards one half so that a perfect score keeps some doubt.
    a = (area * slid + 0.5) / (slid + 1)
    variance = a * (1 - a) + (slid - 1) * (a / (2 - a) - a * a) + (stable - 1) * (2 * a * a / (1 + a) - a * a)
    by_regions = half_width(auroc_replicates(labels, scores, regions, weights), len(np.unique(regions)))
    half = max(by_regions, 1.96 * float(np.sqrt(variance / (slid * stable))))
    return max(area - half, 0.0), min(area + half, 1.0)


def _by_score(
    labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The weight of stable points and of landslides at each distinct score, from low to high."""
    labels, weights = np.asarray(labels, bool), np.ones(len(labels)) if weights is None else weights
    rank = np.unique(scores, return_inverse=True)[1]
    return np.bincount(rank, weights * ~labels), np.bincount(rank, weights * labels)
