"""How much of a landslide is source: a rule that needs no examples, and what examples add to it.

The rule: a source is about as long as it is wide, and tends towards a quarter of the whole. Where the kind of
movement is known, it tends towards that kind's share instead.
Examples correct the rule through a Bayesian linear regression on the log-odds of the share. With few of
them it moves little but the average, and each further one lets the cues count for more.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from engine.inventory.movements import NO_KIND
from engine.separation.meshing import Profiles, interpolate_rows

HEAD_SHAPES = (0.9, 1.1, 1.3)
"""Lengths over widths at which a head is taken to end. Using several keeps one notch from deciding."""
RULES = {NO_KIND: (0.25, 0.6), "slide": (0.37, 0.2), "flow": (0.15, 0.8), "fall": (0.25, 0.6)}
"""The typical share, and how far the head's shape counts against it. A slide has no distinct head.

No mapped sources of falls were at hand, so they keep the general rule.
"""
LEAST_SHARE, MOST_SHARE = 0.01, 0.95
SLIDER_RANGE = 2.0
"""The log-odds that the slider adds at 100."""

# Round figures for a common landslide and for how far others differ from it, cue by cue.
CUE_CENTRE = np.array([-1.2, 1.2, 7.5, 0.0, 0.0])
CUE_SPREAD = np.array([0.7, 1.0, 1.5, 0.4, 0.15])
# What is believed before any example, as standard deviations in log-odds.
PRIOR_SPREAD = np.array([0.6, 0.25, 0.12, 0.12, 0.12, 0.08])
PRIOR_NOISE, PRIOR_EXAMPLES = 0.45, 4

Kinds = np.ndarray | str
"""The kind of movement of each landslide, or of them all."""


def _log_odds(share: np.ndarray) -> np.ndarray:
    share = np.clip(share, LEAST_SHARE, MOST_SHARE)
    return np.log(share / (1 - share))


def _share(log_odds: np.ndarray, slider: float = 0) -> np.ndarray:
    return np.clip(1 / (1 + np.exp(-log_odds - slider / 100 * SLIDER_RANGE)), LEAST_SHARE, MOST_SHARE)


def read_cues(profiles: Profiles, heads: np.ndarray) -> np.ndarray:
    """A row for each landslide: its head, elongation, size, narrowing and break of slope."""
    share, distance = profiles.share[:, 1:], profiles.distance[:, 1:]
    area, length = np.maximum(profiles.area.sum(axis=1), 1e-9), np.maximum(distance[:, -1], 1e-9)
    # The mean width of all above each station. A pointed tip counts as wide as the landslide on average.
    width = np.maximum(share / np.maximum(distance, 1e-9), 1 / length[:, None]) * area[:, None]
    # Heads side by side share that width.
    shape = np.maximum.accumulate(distance / width * np.sqrt(heads)[:, None], axis=1)
    ends = [np.clip(interpolate_rows(end, shape, share), LEAST_SHARE, MOST_SHARE) for end in HEAD_SHAPES]
    upper_quarter = np.maximum(interpolate_rows(length / 4, distance, share), LEAST_SHARE)
    height = np.nan_to_num(profiles.height)
    upper_fall = height[:, 0] - interpolate_rows(length * 0.4, distance, height)
    upper_fall = np.clip(upper_fall / np.maximum(height[:, 0] - height[:, -1], 1e-6), 0, 1)
    return np.column_stack(
        [
            np.log(ends).mean(axis=0),
            np.log(length**2 / area),
            np.log(area),
            np.log(upper_quarter * 4),
            upper_fall - 0.4,
        ]
    )


def _by_rule(cues: np.ndarray, kinds: Kinds) -> np.ndarray:
    typical, weight = np.array([RULES[kind] for kind in np.atleast_1d(kinds)]).reshape(-1, 2).T
    return _log_odds(np.exp(weight * cues[:, 0]) * typical ** (1 - weight))


def _design(cues: np.ndarray) -> np.ndarray:
    # Clipping keeps a trend among small examples from running away on a giant.
    return np.column_stack([np.ones(len(cues)), np.clip((cues - CUE_CENTRE) / CUE_SPREAD, -2.5, 2.5)])


@dataclass(frozen=True)
class ShareModel:
    """`ShareModel()` is the rule alone."""

    weights: np.ndarray = field(default_factory=lambda: np.zeros(len(PRIOR_SPREAD)))
    covariance: np.ndarray = field(default_factory=lambda: np.diag(PRIOR_SPREAD**2))
    noise: float = PRIOR_NOISE

    def shares(self, cues: np.ndarray, slider: float = 0, kinds: Kinds = NO_KIND) -> np.ndarray:
        return _share(_by_rule(cues, kinds) + _design(cues) @ self.weights, slider)

    def likely_overlap(self, cues: np.ndarray, kinds: Kinds = NO_KIND) -> np.ndarray:
        """The overlap to expect between each source and the true one, were only the share in doubt."""
        design = _design(cues)
        spread = np.sqrt(self.noise**2 + ((design @ self.covariance) * design).sum(axis=1))
        # A step in log-odds changes the log of a share s by (1 - s) times as much.
        return np.exp(-np.sqrt(2 / np.pi) * spread * (1 - self.shares(cues, 0, kinds)))

    def most_informative(self, cues: np.ndarray, count: int) -> list[int]:
        """The landslides that, checked in turn, would most reduce the doubt about all the others."""
        design, covariance = _design(cues), self.covariance
        inventory = design.T @ design
        chosen: list[int] = []
        for _ in range(min(count, len(cues))):
            pull = design @ covariance
            variance = self.noise**2 + (pull * design).sum(axis=1)
            gain = ((pull @ inventory) * pull).sum(axis=1) / variance
            gain[chosen] = -np.inf
            chosen.append(best := int(gain.argmax()))
            covariance = covariance - np.outer(pull[best], pull[best]) / variance[best]
        return chosen


def learn(cues: np.ndarray, shares: np.ndarray, kinds: Kinds = NO_KIND) -> tuple[ShareModel, np.ndarray]:
    """The model of these examples, and the share it gives each one when that one is left out."""
    design, rule = _design(cues), _by_rule(cues, kinds)
    miss = _log_odds(shares) - rule
    covariance = np.linalg.inv(design.T @ design / PRIOR_NOISE**2 + np.diag(PRIOR_SPREAD**-2))
    weights = covariance @ design.T @ miss / PRIOR_NOISE**2
    residual = miss - design @ weights
    leverage = ((design @ covariance) * design).sum(axis=1) / PRIOR_NOISE**2
    squares = PRIOR_EXAMPLES * PRIOR_NOISE**2 + (residual**2 / (1 - leverage)).sum()
    model = ShareModel(weights, covariance, float(np.sqrt(squares / (PRIOR_EXAMPLES + len(miss)))))
    return model, _share(rule + miss - residual / (1 - leverage))
