"""A map against landslides that its model never saw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.modelling.metrics import auroc, auroc_interval, paired_noise, roc_curve
from engine.modelling.places import k_means, nearest
from engine.modelling.rates import TOP, Curve, one_vote_each, rate_curve
from engine.modelling.sampling import landslide_places
from engine.modelling.study_area import Landslides, StudyArea, random_cells
from engine.progress import SILENT, Progress

CELLS = 20_000
REGIONS = 10
MANY_LANDSLIDES = 10_000


@dataclass(frozen=True, eq=False)
class Probes:
    """Points in the landslides, then on stable ground, then anywhere on the surveyed ground."""

    x: np.ndarray
    y: np.ndarray
    owner: np.ndarray
    region: np.ndarray

    @classmethod
    def place(
        cls, landslides: Landslides, ground: StudyArea, seed: int = 0, progress: Progress = SILENT
    ) -> Probes:
        random = np.random.default_rng([seed, 5])
        sampling = "random-1" if len(landslides) > MANY_LANDSLIDES else "random-10"
        *slid, owner = landslide_places(sampling, landslides, ground, random, progress)
        stable, anywhere = (
            random_cells(cells, ground.grid, CELLS, random) for cells in (ground.stable, ground.usable)
        )
        homes, others = np.column_stack([landslides.x, landslides.y]), np.column_stack(stable)
        centres = k_means(random.choice(homes, 1000), REGIONS, random)
        region = np.concatenate([nearest(centres, homes)[0][owner], nearest(centres, others)[0]])
        x, y = map(np.concatenate, zip(slid, stable, anywhere, strict=True))
        return cls(x, y, owner, region)

    @property
    def labels(self) -> np.ndarray:
        """Of the points that are scored: all but the last `CELLS`."""
        return np.arange(len(self.region)) < len(self.owner)

    @property
    def weights(self) -> np.ndarray:
        """Every landslide counts once."""
        return np.concatenate([one_vote_each(self.owner), np.ones(CELLS)])

    def of_landslides(self, chosen: np.ndarray) -> tuple[np.ndarray, Probes]:
        """A mask of the points that are left with only the `chosen` landslides, and those points."""
        kept = np.append(chosen[self.owner], np.ones(2 * CELLS, bool))
        owner = (np.cumsum(chosen) - 1)[self.owner[chosen[self.owner]]]
        return kept, Probes(self.x[kept], self.y[kept], owner, self.region[kept[:-CELLS]])

    def noise(self, values: np.ndarray, rival: np.ndarray) -> float:
        return paired_noise(self.labels, values[:-CELLS], rival[:-CELLS], self.region, self.weights)

    def judge(self, values: np.ndarray) -> Outcome:
        """Score the map's `values` at these points."""
        slid, anywhere, scored = values[: len(self.owner)], values[-CELLS:], values[:-CELLS]
        labels, weights = self.labels, self.weights
        means = np.bincount(self.owner, slid * weights[labels])
        return Outcome(
            auroc(labels, scored, weights),
            auroc_interval(labels, scored, self.region, weights, len(means)),
            roc_curve(labels, scored, weights),
            rate_curve(slid, self.owner, anywhere),
            means,
            means >= np.quantile(anywhere, 1 - TOP),
        )


@dataclass(frozen=True, eq=False)
class Outcome:
    auroc: float
    interval: tuple[float, float]
    roc: Curve
    rates: Curve
    means: np.ndarray
    in_top: np.ndarray
    """Each landslide's mean value, and whether that is among the most susceptible fifth of the ground."""
