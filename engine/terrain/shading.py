"""Shaded relief, in NumPy alone so that drawing a map never waits for a kernel."""

from dataclasses import dataclass

import numpy as np

from engine.grid import Grid
from engine.north import compass_of

UPPER_LEFT, ALTITUDE = 315.0, 45.0
SEVERAL_DIRECTIONS = (-90, -45, 0, 45)
"""Degrees from the main direction (Mark 1992, USGS Open-File Report 92-422)."""
DARKEST_ANGLE = 90 + ALTITUDE
"""Between the light and a cliff that faces away from it."""
LEVEL_BRIGHTNESS = 1 - (90 - ALTITUDE) / DARKEST_ANGLE


@dataclass(frozen=True)
class Lighting:
    azimuth: float | None = None
    """Degrees from true north. None is the upper left of the map, which keeps ridges from looking like valleys."""
    exaggeration: float = 1.0
    several_directions: bool = False

    def on_grid(self, grid: Grid) -> float:
        """The light's direction, clockwise from the top of the grid."""
        if self.azimuth is None:
            return UPPER_LEFT
        compass, angle = compass_of(grid), np.radians(self.azimuth)
        x = np.sin(angle) * compass.east_x + np.cos(angle) * compass.north_x
        y = np.sin(angle) * compass.east_y + np.cos(angle) * compass.north_y
        return float(np.degrees(np.arctan2(x, y)))


USUAL_LIGHTING = Lighting()


def hillshade(
    dem: np.ndarray,
    cell: float,
    direction: float = UPPER_LEFT,
    exaggeration: float = 1.0,
    several_directions: bool = False,
) -> np.ndarray:
    """Brightness from 0 to 1, under a light that is so many degrees clockwise from the top.

    It falls evenly with the angle between the light and the ground's normal. The usual cosine of that angle hardly
    changes on slopes that face the light, and is 0 on all that lie in shadow.
    """
    dem = np.asarray(dem, np.float32)
    east, south = _rise(dem.T, cell / exaggeration).T, _rise(dem, cell / exaggeration)
    squared = east * east + south * south

    def fall_towards(degrees: float) -> np.ndarray:
        angle = np.float32(np.radians(degrees))
        return south * np.cos(angle) - east * np.sin(angle)

    if several_directions:
        # Each light counts by the squared cosine of its angle to the aspect. These weights add up to 2.
        falls = (fall_towards(direction + turn) for turn in SEVERAL_DIRECTIONS)
        fall = sum(one * one * one for one in falls) / np.maximum(2 * squared, np.float32(1e-20))
    else:
        fall = fall_towards(direction)
    height = np.float32(np.radians(ALTITUDE))
    cosine = (np.sin(height) + np.cos(height) * fall) / np.sqrt(1 + squared)
    cosine[np.isnan(dem)] = np.nan
    return 1 - np.arccos(np.clip(cosine, -1, 1, out=cosine)) / np.float32(np.radians(DARKEST_ANGLE))


def _rise(dem: np.ndarray, cell: float) -> np.ndarray:
    """Gradient along the first axis, one-sided where a neighbour is missing."""
    steps = np.full_like(dem, np.nan, shape=(dem.shape[0] + 1, dem.shape[1]))
    np.subtract(dem[1:], dem[:-1], out=steps[1:-1])
    # The larger plus the smaller is the sum of two steps, or twice the only one.
    rise = np.fmax(steps[1:], steps[:-1]) + np.fmin(steps[1:], steps[:-1])
    rise[np.isnan(rise)] = 0
    return rise / np.float32(2 * cell)
