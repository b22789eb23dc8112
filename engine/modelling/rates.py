"""Success and prediction rates (Chung and Fabbri 2003): the landslides that the top of a map holds."""

import numpy as np

from engine.modelling.metrics import roc_curve

Curve = tuple[np.ndarray, np.ndarray]
TOP = 0.2


def one_vote_each(landslide: np.ndarray) -> np.ndarray:
    """Weights for points under which every landslide counts once, however many points it gave."""
    _, index, counts = np.unique(landslide, return_inverse=True, return_counts=True)
    return 1 / counts[index]


def against_ground(
    scores: np.ndarray, landslide: np.ndarray, ground: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The labels, scores and weights of points in landslides, followed by an even sample of the ground."""
    labels = np.arange(len(scores) + len(ground)) < len(scores)
    return labels, np.append(scores, ground), np.append(one_vote_each(landslide), np.ones(len(ground)))


def rate_curve(scores: np.ndarray, landslide: np.ndarray, ground: np.ndarray) -> Curve:
    """Shares of the ground, most susceptible first, and of the landslides on it."""
    return roc_curve(*against_ground(scores, landslide, ground))


def held_by_top(curve: Curve, share: float = TOP) -> float:
    return float(np.interp(share, *curve))


def held_by_zones(curve: Curve, areas: np.ndarray) -> np.ndarray:
    """The landslides' shares in zones that have these shares of the ground, from the lowest zone up."""
    above = np.cumsum(areas[::-1])
    return np.diff(np.where(above > 0, np.interp(above, *curve), 0), prepend=0)[::-1]
