"""Where a cell lies in the ground around it, measured in square windows that skip empty cells."""

from collections.abc import Sequence

import numpy as np

from engine.terrain.catalogue import SCALES
from engine.terrain.landmasses import NO_LAND
from engine.terrain.squares import over_squares

SMALLEST_LANDMASS = 100
"""In cells. Specks of ground are too many to measure one by one, and are measured with what lies around them."""


def context_by_landmass(
    dem: np.ndarray, slope: np.ndarray, radii: Sequence[int], landmass: np.ndarray | None
) -> dict[str, np.ndarray]:
    """As `context_factors`, but no window reaches across empty cells to another `landmass`."""
    factors, margin = context_factors(dem, slope, radii), max(radii)
    if landmass is None:
        return factors
    centre = landmass[margin:-margin, margin:-margin]
    sizes = np.bincount(landmass[landmass != NO_LAND])
    for number in np.flatnonzero(sizes >= SMALLEST_LANDMASS):
        if (own := centre == number).any():
            rows, columns = (np.flatnonzero(own.any(axis=axis)) for axis in (1, 0))
            inner = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            outer = tuple(slice(span.start, span.stop + 2 * margin) for span in inner)
            alone = (
                np.where(landmass[outer] == number, values[outer], np.float32(np.nan))
                for values in (dem, slope)
            )
            for name, values in context_factors(next(alone), next(alone), radii).items():
                np.copyto(factors[name][inner], values, where=own[inner])
    return factors


def context_factors(dem: np.ndarray, slope: np.ndarray, radii: Sequence[int]) -> dict[str, np.ndarray]:
    """Factors for the inputs less a margin of the largest radius on each side."""
    margin = max(radii)
    valid = ~np.isnan(dem)
    complete = valid.all()
    centre = dem[margin:-margin, margin:-margin]
    empty = centre - centre
    heights, slopes = (dem, slope) if complete else (np.where(valid, dem, 0), np.where(valid, slope, 0))

    def over_window(values: np.ndarray, radius: int, combine: np.ufunc) -> np.ndarray:
        spare = margin - radius
        values = values[spare : values.shape[0] - spare, spare : values.shape[1] - spare]
        return over_squares(values, radius, combine)

    factors = {}
    for scale, radius in zip(SCALES, radii, strict=True):
        # Adding `empty` turns the count, and with it every mean, into NaN at empty cells.
        count = (2 * radius + 1) ** 2
        if not complete:
            count = over_window(valid.astype(np.float32), radius, np.add) + empty
        above_lowest = centre - over_window(dem, radius, np.fmin)
        relief = over_window(dem, radius, np.fmax) - centre + above_lowest
        level = relief == 0
        mean_slope = over_window(slopes, radius, np.add) / count
        position = centre - over_window(heights, radius, np.add) / count
        position[level] = 0
        factors[f"position_{scale}"] = position
        factors[f"relief_{scale}"] = relief
        factors[f"relative_height_{scale}"] = np.divide(
            above_lowest, relief, out=np.full_like(relief, 0.5), where=~level
        )
        factors[f"mean_slope_{scale}"] = mean_slope
        if scale == SCALES[0]:
            variance = over_window(slopes * slopes, radius, np.add) / count - mean_slope * mean_slope
            factors["roughness"] = np.sqrt(np.maximum(variance, 0))
    return factors
