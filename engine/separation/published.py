"""The cell classifiers of Lai (2020), and its two ways of making one error cost more than the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from engine.forest import Bins, Growth, grow
from engine.progress import Progress
from engine.separation.methods import (
    FALSE,
    FOREST,
    LOGISTIC,
    MISSED,
    REWEIGHTING,
    SVM_CELLS,
    THRESHOLD,
    TREES,
    weka_mtry,
)

KERNELS: dict[str, dict[str, object]] = {
    "svm-linear": {"kernel": "linear"},
    **{f"svm-poly-{degree}": {"kernel": "poly", "degree": degree, "gamma": 1} for degree in (1, 2, 3)},
    "svm-rbf": {"kernel": "rbf"},
}
SVM_BATCH = 10_000


@dataclass(frozen=True)
class Prediction:
    method: str
    score: np.ndarray
    """Higher where a cell is more likely to be source."""
    is_source: np.ndarray
    sweep: str = ""
    error: str = ""
    cost: float = 1


def threshold(error: str, cost: float) -> float:
    """The probability from which a cell is source: C_FP / (C_FP + C_FN), the other cost being 1."""
    return (cost if error == FALSE else 1) / (cost + 1)


def predictions(
    method: str,
    train: np.ndarray,
    labels: np.ndarray,
    test: np.ndarray,
    costs: Sequence[float],
    seed: int,
    progress: Progress,
) -> Iterator[Prediction]:
    """What one method makes of the `test` cells. The forest, as in the study, also sweeps the costs."""
    if method == FOREST:
        yield from _forests(train, labels, test, costs, seed, progress)
        return
    low, span = train.min(axis=0), np.ptp(train, axis=0)
    train, test = ((values - low) / np.where(span > 0, span, 1) for values in (train, test))
    if method == LOGISTIC:
        score = LogisticRegression(C=1e4, max_iter=1_000).fit(train, labels).decision_function(test)
    else:
        shuffled = np.random.default_rng(seed).permutation(len(labels))
        # Even steps through the cells sorted by class keep both classes, in their proportion.
        steps = np.linspace(0, len(labels) - 1, min(len(labels), SVM_CELLS)).astype(int)
        rows = shuffled[np.argsort(labels[shuffled], kind="stable")][steps]
        machine = SVC(**KERNELS[method]).fit(train[rows], labels[rows])
        batches = np.array_split(test, len(test) // SVM_BATCH + 1)
        score = np.concatenate([machine.decision_function(batch) for batch in progress.each(batches)])
    yield Prediction(method, score, score >= 0)


def _forests(
    train: np.ndarray,
    labels: np.ndarray,
    test: np.ndarray,
    costs: Sequence[float],
    seed: int,
    progress: Progress,
) -> Iterator[Prediction]:
    bins = Bins.learn(train.T)
    train_codes, test_codes = bins.apply(train.T, threads=1), bins.apply(test.T, threads=1)

    def votes(runout_weight: float, source_weight: float) -> np.ndarray:
        growth = Growth(
            trees=TREES, mtry=weka_mtry(train.shape[1]), class_weight=(runout_weight, source_weight)
        )
        forest = grow(bins, train_codes, labels, growth, seed=seed, threads=1, progress=progress)
        return forest.votes(test_codes, threads=1)

    plain = votes(1, 1)
    yield Prediction(FOREST, plain, plain >= 0.5)
    for error in (MISSED, FALSE):
        for cost in costs:
            # Votes are float32: a share that equals the threshold must not fall under it by rounding.
            yield Prediction(FOREST, plain, plain >= threshold(error, cost) - 1e-6, THRESHOLD, error, cost)
            weighted = votes(1, cost) if error == MISSED else votes(cost, 1)
            yield Prediction(FOREST, weighted, weighted >= 0.5, REWEIGHTING, error, cost)
