"""The rules that decide a zone. Zones count from 1; after the office's classes comes that of mapped landslides."""

import math
from enum import IntEnum

NOT_ASSESSED, LOWEST, EMPTY = 0, 1, 255
USUAL_SHARES = 5.0, 35.0, 60.0
"""The percentages of new landslides that Low, Moderate and High are to hold."""
MOST_CLASSES = 8
FEWEST_LANDSLIDES = 30
"""With fewer, their values say too little about where a class should begin."""
SCALES = (1000, 2000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000, 5_000_000)
CELL_MM, LARGEST_CELL_MM = 0.6, 2.5
"""A cell on paper: at most, at the automatic scale and at any scale."""
PATCH_MM, SMOOTHING_MM = 3.0, 1.0
"""On paper: the side of the smallest patch, and the standard deviation of the smoothing."""
WORTH_NAMING = 0.1
"""A polygon names the reasons that hold on this share of it."""


SEVERITY = (3, *range(2, 2 * MOST_CLASSES + 3, 2))
"""For each zone, a rank by which the worst of several is the largest. Not assessed is worse than the lowest class."""


class Reason(IntEnum):
    SUSCEPTIBILITY = 1
    LEVEL = 2
    DEBRIS = 3
    LANDSLIDE = 4
    OVERRIDE = 5
    UNFAMILIAR = 6
    """The map is a guess there, or has no value."""
    SURROUNDINGS = 7
    """A patch too small for the scale took the zone of the ground around it."""
    PARCEL = 8
    """Another part of the same parcel is in this zone."""


def automatic_scale(cell: float) -> int:
    return next((scale for scale in SCALES if 1000 * cell / scale <= CELL_MM), SCALES[-1])


def largest_scale(cell: float) -> int:
    return math.ceil(1000 * cell / LARGEST_CELL_MM)


def debris_zone(classes: int) -> int:
    """The least zone of any ground that debris may reach. Its high reach is in the highest class."""
    return max(LOWEST + 1, math.ceil(classes / 2))
