"""Logistic regression on many features, fast enough to follow a brush."""

import numpy as np
from scipy import optimize, special


def fit_logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, penalties: np.ndarray, rounds: int = 30
) -> np.ndarray:
    """The bias and the coefficients. `weights` add up to 1, and each penalty is on a standardised feature."""
    some = features[:: len(features) // 4000 + 1]
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.01
    centred, labels, weights = features - mean, labels.astype("float32"), weights.astype("float32")
    # Steps of like curvature in every direction take the fewest rounds.
    stride = 1 / np.sqrt(penalties + 0.02)
    scale = stride / spread

    def cost(steps: np.ndarray) -> tuple[float, np.ndarray]:
        odds = centred @ (steps[1:] * scale).astype("float32") + np.float32(4 * steps[0])
        errors, pull = weights * (special.expit(odds) - labels), penalties * stride**2 * steps[1:]
        value = float(weights @ (np.logaddexp(0, odds) - labels * odds)) + pull @ steps[1:] / 2
        return value, np.append(4 * errors.sum(), errors @ centred * scale + pull)

    start = np.zeros(1 + len(mean))
    steps = optimize.minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": rounds}).x
    coefficients = steps[1:] * scale
    return np.append(4 * steps[0] - mean @ coefficients, coefficients).astype("float32")
