"""Evening out haze that is thicker in one part of an image, from the darkest vegetation of each part."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.detection.calibration import Spectrum, vegetated
from engine.grid import Grid

_TILES = 16
_LEAST_TILE = 250
"""Metres. A smaller tile may hold no dark vegetation."""
_OPAQUE = 0.6
"""Haze that hides more of the ground than this is cloud."""


@dataclass(frozen=True)
class Haze:
    grid: Grid
    share: np.ndarray
    """For each band and tile of `grid`, the share of the light that comes from haze beyond the clearest part's."""
    white: np.ndarray
    """Each band's value under haze alone."""

    def remove(self, bands: np.ndarray, part: Grid) -> np.ndarray:
        x, y = part.centres(np.arange(part.height), np.arange(part.width))
        left, bottom, right, top = self.grid.bounds
        down = _weights((top - y) / (top - bottom), self.share.shape[1])
        across = _weights((x - left) / (right - left), self.share.shape[2])
        white = self.white[:, None, None]
        return white - (white - bands) / (1 - down @ self.share @ across.T)


def uneven_haze(bands: np.ndarray, grid: Grid, spectrum: Spectrum) -> Haze | None:
    """None if the darkest vegetation differs across `bands` as land cover makes it: by little, or in patches."""
    side = max(max(grid.shape) / _TILES, _LEAST_TILE / grid.cell, 10)
    rows, columns = (
        np.linspace(0, length, max(int(length / side), 1) + 1).astype(int) for length in grid.shape
    )
    green = np.isfinite(bands).all(axis=0)
    if max(len(rows), len(columns)) < 5 or not green.any():
        return None
    green[green] = vegetated(bands[:, green], least=0.2)
    darkest = np.full((len(bands), len(rows) - 1, len(columns) - 1), np.nan)
    for row, column in np.ndindex(darkest.shape[1:]):
        tile = np.s_[rows[row] : rows[row + 1], columns[column] : columns[column + 1]]
        if green[tile].mean() > 0.1:
            darkest[:, row, column] = np.quantile(bands[:, *tile][:, green[tile]], 0.05, axis=1)
    if np.isfinite(darkest[0]).sum() < 4:
        return None
    clear = np.nanquantile(darkest, 0.1, axis=(1, 2))
    step = np.median(bands[1][green]) - clear[0]
    if step <= 0:
        return None
    is_photograph = 200 < np.nanmax(bands) <= 255 and not spectrum.infrared
    white = np.full(len(bands), 256 if is_photograph else clear[0] + spectrum.haze * step)
    # Leaves vary too much in the near-infrared for their darkest to show haze.
    shown = [0, 0] if spectrum.infrared else [0, 1, 2]
    share = ((darkest - clear[:, None, None]) / (white - clear)[:, None, None])[shown]
    unknown = ~(share[0] < _OPAQUE)
    if unknown.all():
        return None
    nearest = ndimage.distance_transform_edt(unknown, return_distances=False, return_indices=True)
    # Haze is broad: a few bright tiles are fields or scars.
    measured = np.clip(share[:, *nearest], 0, _OPAQUE)
    share = ndimage.grey_opening(measured, (1, 3, 3), mode="nearest")
    share = ndimage.gaussian_filter(share, (0, 0.7, 0.7), mode="nearest")
    is_patchy = np.var((measured - share)[0, ~unknown]) > 0.2 * np.var(measured[0, ~unknown])
    if is_patchy or share[0].max() * (white[0] - clear[0]) < spectrum.least_haze * step:
        return None
    return Haze(grid, share.astype("float32"), white.astype("float32"))


def _weights(places: np.ndarray, tiles: int) -> np.ndarray:
    """Linear interpolation between the middles of `tiles`, at `places` from 0 to 1."""
    middles = (np.arange(tiles) + 0.5) / tiles
    return np.array([np.interp(places, middles, unit) for unit in np.eye(tiles)], "float32").T
