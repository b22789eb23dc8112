"""Restoring the balance of bands that were scaled one by one, which upsets every vegetation index."""

import numpy as np

from engine.detection.calibration import is_stretched

_SOIL = np.array([1, 0.82, 0.7])
"""How much brighter than the darkest ground bare soil is in red, green and blue."""
_VEGETATION = np.array([[0.05, 0.1], [0.14, 1.0]])
"""Red and near-infrared of the darkest ground, and of typical vegetation."""


def restored_balance(bands: np.ndarray, infrared: bool) -> tuple[np.ndarray, np.ndarray] | None:
    """A gain and an offset for each band, if the cells in `bands` have colours that no natural ground has."""
    if infrared and is_stretched(bands):
        return None  # Its darkest ground is clipped, so calibration goes by the vegetation's spread.
    dark, lower, upper = np.quantile(bands, [0.005, 0.5, 0.95], axis=1)
    # Muddy water is the one thing that is truly far brighter in red than in the second band.
    land = bands[:, bands[1] >= dark[1] + 0.4 * (upper[1] - dark[1])]
    reddest = np.median(land[:, land[0] >= np.quantile(land[0], 0.99)], axis=1)
    lit = bands[:, bands[1] >= dark[1] + 0.15 * (upper[1] - dark[1])]
    typical = np.median(lit[:, lit[0] <= np.quantile(lit[0], 0.7)], axis=1)
    if (reddest <= dark).any() or (typical[:2] <= dark[:2]).any():
        return None
    if infrared:
        ratio = (reddest[1] - dark.min()) / (reddest[0] - dark.min())
        tails = (np.quantile(bands, 0.995, axis=1) - lower) / np.maximum(lower - dark, 1e-12)
        # In unbroken forest the reddest cells are leaves too, and say nothing about the balance.
        has_bare_ground = reddest[1] < 0.9 * typical[1] or tails[0] > 8
        unnatural = ratio < 0.8 or (ratio > 4 and has_bare_ground)
        unnatural |= dark[0] - dark[1] > 0.25 * (lower[1] - dark[1])
        # Red has the longer bright tail. If it has not, the bands are swapped, and that must not be hidden.
        if not unnatural or tails[0] < tails[1]:
            return None
        gains = (_VEGETATION[1] - _VEGETATION[0]) / (typical - dark)
        return gains, _VEGETATION[0] - gains * dark
    green, blue = (reddest - dark)[1:] / (reddest - dark)[0]
    # Tropical soil may be as red as this, but then the darkest ground is still clearly green.
    dark_red = (dark[0] - dark[1]) / max(lower[1] - dark[1], 1e-12)
    too_red = dark_red > 0.3 or (green < 0.66 and dark_red > -0.3)
    if not too_red and min(green, blue) < 1.6:
        return None
    gains = _SOIL / (reddest - dark)
    return gains, np.array([0, 0.15 * gains[1] * (lower[1] - dark[1]), 0]) - gains * dark
