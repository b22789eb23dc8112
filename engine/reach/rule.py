"""The numbers that decide a reach, and its grades."""

from typing import NamedTuple

GRADES = LOW, MODERATE, HIGH = 1, 2, 3
SOURCE_ZONE = 4
GRADE_STEP = 4.0
"""Degrees by which each grade's reach angle is steeper than the last."""
GRADE_SHORTENING = 0.7
"""Each grade's longest run, as a share of the last one's."""
OVERSHOOT = 0.5
"""A reach that passes most landslides by this share of their length does not stop where they did."""
SHORT_OF_COVERAGE = 0.75
"""A reach that covers less of the mapped runout than this cannot be relied on."""
WITHIN_RUN = 0.99
"""The share of the mapped runout that a calibrated longest run takes in."""


class Rule(NamedTuple):
    angle: float
    """Debris stops where the line back to its start, along its path, is gentler than this, in degrees."""
    spread: float
    """The degrees by which its edge may open out from the steepest way down."""
    length: float | None = None
    """The metres after which it stops however steep the ground is, as a small slide does."""

    def at_grade(self, grade: int) -> "Rule":
        length = self.length and self.length * GRADE_SHORTENING ** (grade - 1)
        return Rule(self.angle + GRADE_STEP * (grade - 1), self.spread, length)


DEFAULT_RULE = Rule(angle=25.0, spread=5.0)
