"""Which ground can fail. Sea, lakes, plains and valley floors cannot, and must not pass for stable slopes.

Ground can fail if it stands above other ground nearby. So the edge of a terrace can, although it is flat, and the
plain below cannot, although debris may reach it.
"""

import numpy as np

LEAST_SLOPES = (5, 4, 3, 2, 1)
"""In degrees. The first is the rule; the others are for country in which gentler ground has failed."""
HELD_ON_SLOPES = 0.9
"""The share of the mapped landslides that must lie on ground that can fail."""
HILLSIDE, BANK = 100.0, 10.0
"""The metres over which a fall is measured."""
BANK_FALL, BANK_SLOPE = 2.5, 10.0
"""A low, short slope can fail if it has this many metres and degrees, which a DEM's noise on a plain seldom has."""
NO_GROUND = 255
STRIP = 8
"""In margins: so few rows at a time stay in the processor's cache."""


def margin_for(cell: float) -> int:
    return _radius(HILLSIDE, cell)


def falls(heights: np.ndarray, cell: float) -> np.ndarray:
    """The whole degrees by which the ground falls away from each cell. `heights` has `margin_for` cells all round."""
    from engine.modelling.cells import steepest_falls  # these load numba
    from engine.terrain.extremes import extremes
    from engine.terrain.surface import in_degrees

    heights, far, near = np.ascontiguousarray(heights, np.float32), margin_for(cell), _radius(BANK, cell)
    least_bank = max(BANK_FALL, near * cell * float(np.tan(np.radians(BANK_SLOPE))))
    found, skip = np.empty(np.subtract(heights.shape, 2 * far), np.uint8), far - near
    for top in range(0, len(found), STRIP * far):
        strip = heights[top : top + (STRIP + 2) * far]
        close = np.ascontiguousarray(strip[skip : len(strip) - skip, skip : strip.shape[1] - skip])
        around = (
            extremes(strip, far, lowest=True),
            extremes(close, near, lowest=True),
            extremes(close, near, lowest=False),
        )
        gradient = steepest_falls(strip, around, np.array([far * cell, near * cell], np.float32), least_bank)
        found[top : top + STRIP * far] = np.fmin(in_degrees(gradient), NO_GROUND)
    return found


def can_fail(fall: np.ndarray, least_slope: int) -> np.ndarray:
    # Gentler ground wraps round to above `NO_GROUND`, so that one array of the grid's size will do.
    excess = fall - np.uint8(least_slope)
    return np.less(excess, NO_GROUND - least_slope, out=excess.view(bool))


def _radius(metres: float, cell: float) -> int:
    return max(1, round(metres / cell))
