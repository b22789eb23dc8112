"""Logistic regression, with a light ridge penalty."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from engine.modelling.learners import Method
from engine.modelling.learners.encoding import Encoding, logistic, predict_in_chunks
from engine.modelling.samples import Samples
from engine.progress import Progress

MOST_POINTS = 100_000
"""A fit cannot be cancelled, and more points would barely move a few dozen weights."""

# Folds and blocks already run side by side, and the sums of a threaded BLAS depend on its number of threads.
threadpool_limits(1, "blas")


@dataclass(frozen=True, eq=False)
class Regression:
    encoding: Encoding
    weights: np.ndarray
    intercept: float

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        odds = predict_in_chunks(
            lambda chunk: self.encoding.apply(chunk) @ self.weights, values, progress, 32_768
        )
        return logistic(odds + self.intercept)


def regress(table: np.ndarray, labels: np.ndarray, flexibility: float = 1.0) -> tuple[np.ndarray, float]:
    regression = LogisticRegression(C=flexibility, class_weight="balanced", solver="newton-cholesky")
    regression.fit(table.astype(float), labels)
    return regression.coef_[0].astype(np.float32), float(regression.intercept_[0])


def fit(samples: Samples, method: Method, seed: int, progress: Progress) -> Regression:
    samples = samples.take(samples.thinned(MOST_POINTS))
    encoding = Encoding.learn(samples)
    progress.check()
    return Regression(encoding, *regress(encoding.apply(samples.values), samples.label, method.flexibility))
