"""A support vector machine with a radial kernel.

The kernel is spanned by a few hundred landmarks (Nyström), so that neither the fit nor the map slows
down with the number of support vectors.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

from engine.modelling.learners import Method
from engine.modelling.learners.encoding import Encoding, logistic, predict_in_chunks
from engine.modelling.learners.logistic import regress
from engine.modelling.samples import Samples
from engine.progress import Progress

LANDMARKS = 256
MOST_POINTS = 10_000
FAINT = 1e-3
"""Directions that the landmarks barely span would get weights too large for single precision."""


@dataclass(frozen=True, eq=False)
class Machine:
    encoding: Encoding
    landmarks: np.ndarray
    gamma: float
    weights: np.ndarray
    intercept: float

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        return logistic(predict_in_chunks(self._odds, values, progress) + self.intercept)

    def _odds(self, values: np.ndarray) -> np.ndarray:
        table = self.encoding.apply(values)
        kernel = table @ (2 * self.gamma * self.landmarks.T)
        kernel -= self.gamma * np.square(table).sum(axis=1, keepdims=True)
        kernel -= self.gamma * np.square(self.landmarks).sum(axis=1)
        return np.exp(kernel, out=kernel) @ self.weights


def fit(samples: Samples, method: Method, seed: int, progress: Progress) -> Machine:
    samples = samples.take(samples.thinned(MOST_POINTS))
    encoding = Encoding.learn(samples)
    table = encoding.apply(samples.values).astype(float)
    gamma = 0.5 / (float(table.var(axis=0).sum()) or 1)
    landmarks = np.random.default_rng(seed).permutation(table)[:LANDMARKS]
    strengths, directions = np.linalg.eigh(rbf_kernel(landmarks, gamma=gamma))
    basis = directions[:, strengths > FAINT] / np.sqrt(strengths[strengths > FAINT])
    spanned = rbf_kernel(table, landmarks, gamma) @ basis
    machine = LinearSVC(C=method.flexibility, class_weight="balanced", dual=False, tol=1e-3)
    progress.check()
    machine.fit(spanned, samples.label)
    progress.check()
    # Platt's scaling takes the margin to the range 0 to 1.
    (slope,), shift = regress(machine.decision_function(spanned)[:, None], samples.label)
    weights = slope * basis @ machine.coef_[0]
    landmarks, intercept = landmarks.astype(np.float32), float(slope * machine.intercept_[0] + shift)
    return Machine(encoding, landmarks, gamma, weights.astype(np.float32), intercept)
