"""What the sizes of an inventory's landslides say about how completely it was mapped."""

from enum import Enum, auto

COMPLETE_ROLLOVER = 400
"""Square metres: the most common size in the complete inventories of Malamud et al. (2004)."""
POOR_FIT = 0.05


class SizePattern(Enum):
    USUAL = auto()
    FEW_SMALL = auto()
    IRREGULAR = auto()


def size_pattern(rollover: float, misfit: float, outlines: int) -> SizePattern:
    # With few landslides, chance alone leaves a gap of this size.
    if misfit > max(POOR_FIT, 1.36 / outlines**0.5) or rollover <= 0:
        return SizePattern.IRREGULAR
    return SizePattern.FEW_SMALL if rollover > 3 * COMPLETE_ROLLOVER else SizePattern.USUAL
