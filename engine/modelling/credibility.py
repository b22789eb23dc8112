"""What a score is worth, and when it is not to be believed. Verdicts, the map sheet and the report all ask here."""

from dataclasses import dataclass
from enum import IntEnum

WORTHLESS = 0.56
"""However many landslides make such a score certain, no decision can rest on it."""
CHANCE_NOISE = 0.01
"""The standard error with which chance itself is measured."""
POOR, WEAK = 0.6, 0.7
"""Scores below these are called so."""
REGIONAL_GAIN = PROMISING = 0.1
CLEAR_GAIN = 0.02
FEW_LANDSLIDES = 50
TOO_FEW_TO_SCORE = 10
KAPPA_BANDS = ((0.205, "none"), (0.395, "minimal"), (0.595, "weak"), (0.795, "moderate"), (0.905, "strong"))


def local_weight(landslides: int) -> float:
    """How far the local landslides, and not those of other regions, say which values are high."""
    return min(landslides / FEW_LANDSLIDES, 1.0)


def kappa_band(kappa: float) -> str:
    """McHugh's (2012) band of an agreement, as a key."""
    return next((band for limit, band in KAPPA_BANDS if kappa < limit), "almost perfect")


class Grade(IntEnum):
    POOR = 0
    WEAK = 1
    FAIR = 2
    GOOD = 3
    VERY_GOOD = 4

    @classmethod
    def of(cls, auroc: float) -> "Grade":
        return cls(sum(round(auroc, 2) >= limit for limit in (POOR, WEAK, 0.8, 0.9)))


@dataclass(frozen=True)
class Skill:
    auroc: float
    low: float
    high: float
    """The 95% interval."""
    chance: float = 0.5
    """What the same outlines score when dropped at random."""
    slope: float = 0.5
    slope_noise: float = 0.0
    within_regions: float | None = None

    @property
    def is_guesswork(self) -> bool:
        return self.low <= self.chance + CHANCE_NOISE or self.auroc <= WORTHLESS

    @property
    def is_only_regional(self) -> bool:
        """The score comes from knowing which regions have many landslides, and not where in them."""
        within = self.within_regions
        return within is not None and within < POOR and self.auroc >= within + REGIONAL_GAIN

    @property
    def is_weak(self) -> bool:
        return Grade.of(self.auroc) <= Grade.WEAK

    @property
    def beats_slope(self) -> bool:
        return self.auroc >= self.slope + max(CLEAR_GAIN, self.slope_noise)

    @property
    def grades(self) -> tuple[Grade, Grade]:
        """One grade, twice, only where the interval bears it out."""
        low, high = Grade.of(self.low), Grade.of(self.high)
        return (low, high) if high - low >= 2 else (Grade.of(self.auroc),) * 2

    @property
    def is_inconclusive(self) -> bool:
        """A fair score on too few landslides to rule out luck is no evidence against a map."""
        return self.is_guesswork and self.auroc >= self.chance + PROMISING and self.high >= WEAK

    @property
    def has_failed(self) -> bool:
        return self.is_guesswork and not self.is_inconclusive
