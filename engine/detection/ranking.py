"""How much a candidate looks like a landslide, by rule of thumb and by the user's own decisions."""

import numpy as np
import pandas as pd
from scipy.special import expit

TRAITS = ("score", "slope", "area_m2", "elongation", "brightness")
_RULE_OF_THUMB = np.array([1.0, 1.0, 0.9, 0.4, 0.5, 0.0])
"""Log odds of an ordinary candidate, then the gain from one step in each of `TRAITS`."""
_DOUBT = 1.0
"""How far decisions are expected to move each weight."""


def confidence(candidates: pd.DataFrame, decisions: pd.DataFrame | None = None) -> np.ndarray:
    """From 0 to 1. `decisions` have the same traits, and `accepted`."""
    weights = _RULE_OF_THUMB
    if decisions is not None and len(decisions):
        weights = _learn(_cues(decisions), decisions["accepted"].to_numpy(float))
    return expit(_cues(candidates) @ weights).round(3)


def _cues(table: pd.DataFrame) -> np.ndarray:
    """The traits, as steps from those of an ordinary candidate."""
    score, slope, area, elongation, brightness = table[list(TRAITS)].to_numpy(float).T
    steps = [
        np.ones(len(table)),
        (score - 0.6) / 0.15,
        (np.minimum(slope, 35) - 25) / 8,
        np.log10(np.maximum(area, 1) / 1000) / 0.5,
        np.log2(elongation / 2),
        np.log2(np.maximum(brightness, 0.02) / 0.5) / 0.5,
    ]
    return np.clip(np.nan_to_num(np.column_stack(steps)), -3, 3)


def _learn(cues: np.ndarray, accepted: np.ndarray) -> np.ndarray:
    """Logistic regression drawn towards the rule of thumb, so that one decision nudges and many prevail."""
    pull = np.eye(cues.shape[1]) / _DOUBT**2
    # A fixed bound on the curvature makes every step an improvement, which Newton's method does not.
    stride = np.linalg.inv(cues.T @ cues / 4 + pull)
    weights = _RULE_OF_THUMB
    for _ in range(200):
        weights = weights + stride @ (
            cues.T @ (accepted - expit(cues @ weights)) - pull @ (weights - _RULE_OF_THUMB)
        )
    return weights
