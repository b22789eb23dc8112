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


def margin_for(cell: float) -> int:
    return _radius(HILLSIDE, cell)


def falls(heights: np.ndarray, cell: float) -> np.ndarray:
    """The whole degrees by which the ground falls away from each cell. `heights` has `margin_for` cells all round."""
    from engine.terrain.extremes import extremes  # these load numba
    from engine.terrain.surface import in_degrees

    far, near = margin_for(cell), _radius(BANK, cell)
    own = heights[far:-far, far:-far]
    gradient = (own - extremes(heights, far, lowest=True)) / np.float32(far * cell)
    skip = far - near
    close = heights[skip : heights.shape[0] - skip, skip : heights.shape[1] - skip]
    bank = np.maximum(own - extremes(close, near, lowest=True), extremes(close, near, lowest=False) - own)
    # A coarse cell at the foot of a slope holds part of that slope. A water surface, which falls nowhere, does not.
    is_bank = (bank >= max(BANK_FALL, near * cell * np.tan(np.radians(BANK_SLOPE)))) & (gradient > 0)
    np.maximum(gradient, bank / np.float32(near * cell), out=gradient, where=is_bank)
    return np.fmin(in_degrees(gradient.astype(np.float32, copy=False)), NO_GROUND).astype(np.uint8)


def can_fail(fall: np.ndarray, least_slope: int) -> np.ndarray:
    return (fall >= least_slope) & (fall != NO_GROUND)


def _radius(metres: float, cell: float) -> int:
    return max(1, round(metres / cell))
