"""How common landslides of each size are: the inverse-gamma distribution of Malamud et al. (2004)."""

import math
from dataclasses import dataclass

import numpy as np

FEWEST_TO_FIT = 50
BINS_PER_DECADE = 5


@dataclass(frozen=True)
class InverseGamma:
    shape: float
    scale: float
    location: float
    """Like `scale`, in square metres."""

    @property
    def exponent(self) -> float:
        """Of the power law that large landslides follow."""
        return -(self.shape + 1)

    @property
    def rollover(self) -> float:
        """The most common area."""
        return self.scale / (self.shape + 1) + self.location

    def log_density(self, areas: np.ndarray) -> np.ndarray:
        ratio = self.scale / (areas - self.location)
        return (self.shape + 1) * np.log(ratio) - ratio - np.log(self.scale) - math.lgamma(self.shape)

    def misfit(self, areas: np.ndarray) -> float:
        """The largest gap between the observed and the fitted share of landslides below any size."""
        from scipy.special import gammaincc  # slow to import

        fitted = gammaincc(self.shape, self.scale / (np.sort(areas) - self.location))
        observed = np.arange(len(areas) + 1) / len(areas)
        return float(np.maximum(observed[1:] - fitted, fitted - observed[:-1]).max())


MALAMUD = InverseGamma(1.40, 1280.0, -132.0)


def fit_sizes(areas: np.ndarray) -> InverseGamma | None:
    """By maximum likelihood; None where the landslides are too few, or their sizes too alike, to tell."""
    if len(areas) < FEWEST_TO_FIT or len(np.unique(areas.round())) < FEWEST_TO_FIT // 5:
        return None
    # Given the location, the rest has a closed form. So search the gap between it and the smallest area.
    gaps = np.median(areas) * np.geomspace(1e-3, 30, 16)
    for _ in range(4):
        fits = [_fit_at(areas, float(areas.min() - gap)) for gap in gaps]
        best = max(range(len(fits)), key=lambda index: fits[index][0])
        gaps = np.geomspace(gaps[max(best - 1, 0)], gaps[min(best + 1, len(gaps) - 1)], 11)
    return fits[best][1]


def size_densities(areas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middles of logarithmic bins that hold a landslide, and the share of landslides per m² in each."""
    steps = np.floor(np.log10(areas) * BINS_PER_DECADE)
    bins, counts = np.unique(steps, return_counts=True)
    low, high = 10 ** (bins / BINS_PER_DECADE), 10 ** ((bins + 1) / BINS_PER_DECADE)
    return np.sqrt(low * high), counts / (high - low) / len(areas)


def _fit_at(areas: np.ndarray, location: float) -> tuple[float, InverseGamma]:
    """The mean log-likelihood and the fit. The inverses of the shifted areas follow a gamma distribution."""
    from scipy.special import digamma, gammaln, polygamma

    inverse = 1 / (areas - location)
    mean, mean_log = inverse.mean(), np.log(inverse).mean()
    spread = np.log(mean) - mean_log
    shape = (3 - spread + np.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)
    for _ in range(3):
        shape -= (np.log(shape) - digamma(shape) - spread) / (1 / shape - polygamma(1, shape))
    likelihood = shape * np.log(shape / mean) + (shape + 1) * mean_log - shape - gammaln(shape)
    return likelihood, InverseGamma(float(shape), float(shape / mean), location)
