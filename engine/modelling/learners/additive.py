"""Log-odds as a sum of smooth curves, one for each factor. A curve is a table over the factor's bins."""

from statistics import NormalDist

import numpy as np
from threadpoolctl import threadpool_limits

from engine.forest.bins import plain
from engine.forest.layout import CODES
from engine.modelling.cells import add_looked_up
from engine.modelling.learners.encoding import logistic

OUTLIERS = 0.005
"""The share at either end of a factor that counts as the last value within."""
MOST_STEPS, SETTLED = 25, 1e-3
CELLS_AT_ONCE = 32_768

# Folds and blocks already run side by side, and the sums of a threaded BLAS depend on its number of threads.
threadpool_limits(1, "blas")


def rank_shapes(ground: np.ndarray) -> np.ndarray:
    """For each code: a trend, a bend and a wave in the normal score of its rank among the `ground`'s codes."""
    counts = np.bincount(ground, minlength=CODES)
    ranks = ((np.cumsum(counts) - counts / 2) / len(ground)).clip(OUTLIERS, 1 - OUTLIERS)
    score = np.array([*map(NormalDist().inv_cdf, ranks.tolist())])
    shapes = np.column_stack([score, (score**2 - 1) / np.sqrt(2), 1.4 * np.sin(2 * score) - 0.4 * score])
    return (shapes - counts @ shapes / len(ground)).astype(np.float32)


def summed(tables: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each cell's sum over the factors."""
    total = np.zeros(codes.shape[1], np.float32)
    for start in range(0, len(total), CELLS_AT_ONCE):
        piece = slice(start, start + CELLS_AT_ONCE)
        for table, row in zip(plain(tables, np.float32), plain(codes), strict=True):
            add_looked_up(table, row[piece], total[piece])
    return total


def likeliest_weights(
    terms: np.ndarray, labels: np.ndarray, weights: np.ndarray, offset: np.ndarray, precision: np.ndarray
) -> np.ndarray:
    """Logistic regression on top of an `offset`, under a normal prior. scikit-learn offers neither."""
    found, odds = np.zeros(terms.shape[1]), offset.astype(float)

    def cost(odds: np.ndarray, found: np.ndarray) -> float:
        return float(weights @ (np.logaddexp(0, odds) - labels * odds) + found @ precision @ found / 2)

    least = cost(odds, found)
    for _ in range(MOST_STEPS):
        chance = logistic(odds)
        scaled = terms * np.sqrt(weights * chance * (1 - chance)).astype(np.float32)[:, None]
        gradient = (weights * (labels - chance)).astype(np.float32) @ terms - precision @ found
        step = np.linalg.solve(scaled.T @ scaled + precision, gradient)
        change, size = terms @ step.astype(np.float32), 1.0
        while (reached := cost(odds + size * change, found + size * step)) > least and size > SETTLED:
            size /= 2
        found, odds = found + size * step, odds + size * change
        if least - reached < SETTLED * least:
            break
        least = reached
    return found
