"""Gradient boosting of shallow trees."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import ThreadpoolController

from engine.forest import Bins
from engine.modelling.learners import Method
from engine.modelling.learners.encoding import predict_in_chunks
from engine.modelling.samples import Samples
from engine.progress import Progress

ROUNDS, DEPTH, RATE = 80, 4, 0.07
MOST_POINTS = 40_000

# Fits and blocks of the map already run side by side. OpenMP's limit holds for the calling thread only.
_OPENMP = ThreadpoolController().select(user_api="openmp")


@dataclass(frozen=True)
class Boosted:
    bins: Bins
    trees: HistGradientBoostingClassifier

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        with _OPENMP.limit(limits=1):
            return predict_in_chunks(
                lambda chunk: self.trees.predict_proba(_coded(self.bins, chunk))[:, 1],
                values,
                progress,
                16_384,
            )


def fit(samples: Samples, method: Method, seed: int, progress: Progress) -> Boosted:
    samples = samples.take(samples.thinned(MOST_POINTS))
    bins = Bins.learn(samples.values, samples.categorical)
    trees = HistGradientBoostingClassifier(
        learning_rate=min(RATE * method.flexibility, 1),
        max_iter=ROUNDS,
        max_depth=DEPTH,
        min_samples_leaf=method.min_leaf or min(20, 1 + len(samples) // 10),
        max_features=0.5,
        categorical_features=bins.categorical,
        early_stopping=False,
        class_weight="balanced",
        random_state=seed,
    )
    with _OPENMP.limit(limits=1):
        return Boosted(bins, trees.fit(_coded(bins, samples.values), samples.label))


def _coded(bins: Bins, values: np.ndarray) -> np.ndarray:
    """Codes keep any number of classes within the 255 that scikit-learn takes."""
    codes = bins.apply(values, 1).T
    return np.where((codes == 0) & bins.categorical, np.nan, codes)
