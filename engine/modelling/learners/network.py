"""A neural network: the mean log-odds of a few small ones, each with one hidden layer.

Side by side they are one wider network, so a map takes two products of matrices.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from engine.modelling.learners import Method
from engine.modelling.learners.encoding import Encoding, logistic, predict_in_chunks
from engine.modelling.samples import Samples
from engine.progress import Progress

NETWORKS, UNITS = 3, 16
ROUNDS, STEPS, BATCH, RATE = 3, 80, 256, 0.01
"""A fit takes the same number of steps for any inventory, and can be cancelled after each round."""
MOST_POINTS = 40_000
DECAY = 4.0
"""The penalty on the weights, which fades as the landslides grow in number."""

# Folds and blocks already run side by side, and the sums of a threaded BLAS depend on its number of threads.
threadpool_limits(1, "blas")


@dataclass(frozen=True, eq=False)
class Network:
    encoding: Encoding
    hidden: np.ndarray
    biases: np.ndarray
    weights: np.ndarray
    intercept: float

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        return logistic(predict_in_chunks(self._odds, values, progress, 8192) + self.intercept)

    def _odds(self, values: np.ndarray) -> np.ndarray:
        units = self.encoding.apply(values) @ self.hidden
        units += self.biases
        return np.maximum(units, 0, out=units) @ self.weights


def fit(samples: Samples, method: Method, seed: int, progress: Progress) -> Network:
    samples = samples.take(samples.thinned(MOST_POINTS))
    encoding = Encoding.learn(samples)
    table, random = np.ascontiguousarray(encoding.apply(samples.values)), np.random.RandomState(seed)
    classes = np.flatnonzero(samples.label), np.flatnonzero(~samples.label)
    # scikit-learn divides the penalty by the size of a batch.
    penalty = DECAY * BATCH / (2 * samples.landslides * method.flexibility)
    networks = [
        MLPClassifier((UNITS,), alpha=penalty, batch_size=BATCH, learning_rate_init=RATE, random_state=random)
        for _ in range(NETWORKS)
    ]
    for network in progress.each(networks * ROUNDS):
        rows = np.concatenate([random.choice(own, STEPS * BATCH // 2) for own in classes])
        network.partial_fit(table[rows], samples.label[rows], classes=[False, True])
    return Network(
        encoding,
        np.hstack([network.coefs_[0] for network in networks]),
        np.concatenate([network.intercepts_[0] for network in networks]),
        np.concatenate([network.coefs_[1][:, 0] for network in networks]) / NETWORKS,
        float(np.mean([network.intercepts_[1] for network in networks])),
    )
