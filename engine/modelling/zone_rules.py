"""How a map can be cut into zones, which of them count as high, and what care each asks for."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import Literal

Zoning = Literal["natural-breaks", "quantile", "equal-interval", "landslide-share"]
LEVEL_GROUND = 0
"""The zone of ground that cannot fail. The others count from 1, and a mapped landslide is in the last."""


def first_high_zone(zones: int) -> int:
    """The high zones are the top two fifths: debris starts from them, and what stands on them is exposed."""
    return zones - math.ceil(2 * zones / 5) + 1


def first_highest_zone(zones: int) -> int:
    """What stands on the top fifth is highly exposed."""
    return zones - math.ceil(zones / 5) + 1


def least_unsurveyed_zone(zones: int) -> int:
    """Ground off the corridor of a survey was never searched, and so is never called low."""
    return max(first_high_zone(zones) - 1, 2)


class Care(Enum):
    """For zones where landslides are at least this many times as common as on the surveyed slopes as a whole."""

    AVOID = 2.5
    INSPECT = 1.2
    TAKE_CARE = 0.5
    ORDINARY = 0.0


def care_by_zone(ratios: Sequence[float]) -> list[Care]:
    """From the lowest zone up. A zone never gets less care than a lower one, whatever chance put in it."""
    return [next(care for care in Care if max(ratios[: n + 1]) >= care.value) for n in range(len(ratios))]
