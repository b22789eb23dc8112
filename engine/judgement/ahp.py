"""Weights from pairwise comparisons: the analytic hierarchy process."""

from collections.abc import Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from engine.judgement.rules import RANDOM_INDEX, SCALE, is_consistent


class Spoiler(NamedTuple):
    """The one judgement whose change lowers the consistency ratio most."""

    first: int
    second: int
    given: float
    better: float
    ratio: float
    """After that change."""


class Priorities(NamedTuple):
    weights: tuple[float, ...]
    ratio: float
    spoiler: Spoiler | None
    """None if the judgements are consistent."""


def priorities(count: int, judgements: Mapping[tuple[int, int], float]) -> Priorities:
    """Each judgement says how many times more the first of a pair matters than the second."""
    matrix = np.ones((count, count))
    for (first, second), times in judgements.items():
        matrix[first, second], matrix[second, first] = times, 1 / times
    roots, vectors = np.linalg.eig(matrix)
    principal = vectors[:, roots.real.argmax()].real
    ratio = float(_ratios(matrix)) if count > 2 else 0.0
    spoiler = None if is_consistent(ratio) else _spoiler(matrix)
    return Priorities(tuple((principal / principal.sum()).tolist()), ratio, spoiler)


def _ratios(matrices: np.ndarray) -> np.ndarray:
    count = matrices.shape[-1]
    index = (np.linalg.eigvals(matrices).real.max(axis=-1) - count) / (count - 1)
    return np.maximum(index, 0) / RANDOM_INDEX[count]


def _spoiler(matrix: np.ndarray) -> Spoiler:
    changes = list(product(combinations(range(len(matrix)), 2), SCALE))
    trials = np.tile(matrix, (len(changes), 1, 1))
    for trial, ((first, second), times) in zip(trials, changes, strict=True):
        trial[first, second], trial[second, first] = times, 1 / times
    ratios = _ratios(trials).round(9)
    (first, second), better = changes[int(ratios.argmin())]
    return Spoiler(first, second, float(matrix[first, second]), better, float(ratios.min()))
