"""Success and prediction rates (Chung and Fabbri 2003): the landslides that the top of a map holds."""

import numpy as np

from engine.modelling.metrics import roc_curve

Curve = tuple[np.ndarray, np.ndarray]
TOP = 0.2


def one_vote_each(landslide: np.ndarray) -> np.ndarray:
    """Weights for points under which every landslide counts once, however many points it gave."""
    _, index, counts = np.unique(landslide, return_inverse=True, return_counts=True)
    return 1 / counts[index]


def rate_curve(scores: np.ndarray, landslide: np.ndarray, ground: np.ndarray) -> Curve:
    """Shares of the ground, most susceptible first, and of the landslides on it."""
    labels = np.arange(len(scores) + len(ground)) < len(scores)
    weights = np.concatenate([one_vote_each(landslide), np.ones(len(ground))])
    return roc_curve(labels, np.concatenate([scores, ground]), weights)


def held_by_top(curve: Curve, share: float = TOP) -> float:
    return float(np.interp(share, *curve))


def held_by_zones(curve: Curve, areas: np.ndarray) -> np.ndarray:
    """The landslides' shares in zones that have these shares of the ground, from the lowest zone up."""
    above = np.cumsum(areas[::-1])
    return np.diff(np.where(above > 0, np.interp(above, *curve), 0), prepend=0)[::-1]
