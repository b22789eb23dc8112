"""A scheme: ratings, and weights or the comparisons that give them."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any, Self

from pydantic import field_validator, model_validator

from engine.judgement.rules import MOST_INCONSISTENT, STRONGEST
from engine.maps.settings import zone_count_setting
from engine.maps.wording import ZONINGS
from engine.modelling.zone_rules import Zoning
from engine.text import msg, tr
from engine.workflow.settings import Settings, setting

FACTOR = msg("Factor"), msg("Its name in the project, such as slope or geology.")
LARGEST = 1_000_000


class Rating(Settings):
    factor: str = setting(..., *FACTOR)
    class_: str | None = setting(
        None, msg("Class"), msg("For a factor of classes: the label."), unset=msg("none")
    )
    from_: float | None = setting(
        None,
        msg("From value"),
        msg("For a measured factor: where this class begins. The lowest class needs none."),
        low=-1e30,
        high=1e30,
        unset=msg("none"),
    )
    rating: float = setting(
        ...,
        msg("Rating"),
        msg("A higher rating means that a landslide is more likely."),
        low=-LARGEST,
        high=LARGEST,
    )

    @field_validator("class_", mode="before")
    @classmethod
    def _code_as_label(cls, label: Any) -> Any:
        return str(label) if type(label) is int else label

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if self.class_ is not None and self.from_ is not None:
            raise ValueError(tr("Give either a class or the value at which one begins."))
        return self


class Weight(Settings):
    factor: str = setting(..., *FACTOR)
    weight: float = setting(..., msg("Weight"), msg("The weights need not add up to 1."), low=0, high=LARGEST)


class Comparison(Settings):
    factor: str = setting(..., *FACTOR)
    against: str = setting(..., msg("Compared with"), msg("The other factor."))
    times: float = setting(
        ...,
        msg("Times"),
        msg("How many times more important the first factor is, from 1/9 to 9."),
        low=0.11,
        high=STRONGEST,
    )

    @field_validator("times", mode="before")
    @classmethod
    def _fraction(cls, times: Any) -> Any:
        with suppress(ValueError, ZeroDivisionError, OverflowError):
            if isinstance(times, str) and "/" in times:
                return float(Fraction(times))
        return times


class OverlaySettings(Settings):
    title: str | None = setting(
        None, msg("Name of scheme"), msg("The report uses this name."), unset=msg("none")
    )
    ratings: tuple[Rating, ...] = setting(
        (), msg("Ratings"), msg("One for each class of each factor."), unset=msg("none")
    )
    weights: tuple[Weight, ...] = setting(
        (), msg("Weights"), msg("One for each factor, unless comparisons give them."), unset=msg("none")
    )
    comparisons: tuple[Comparison, ...] = setting(
        (), msg("Comparisons"), msg("One for each pair of factors, instead of weights."), unset=msg("none")
    )
    accept_inconsistent: bool = setting(
        False,
        msg("Accept inconsistent comparisons"),
        msg(
            "Makes the map even if the consistency ratio is over {most}. The map and its documents then "
            "show a warning.",
            most=MOST_INCONSISTENT,
        ),
        expert=True,
    )
    zoning: Zoning = setting(
        "equal-interval",
        msg("Zones by"),
        msg(
            "With equal intervals, a zone means the same wherever the scheme is used. The other methods "
            "always put some places in the highest zone."
        ),
        labels=ZONINGS,
        expert=True,
    )
    zones: int = zone_count_setting()

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(row.factor for row in self.ratings))

    def ratings_of(self, factor: str) -> list[Rating]:
        return [row for row in self.ratings if row.factor == factor]

    def is_by_class(self, factor: str) -> bool:
        return any(row.class_ is not None for row in self.ratings_of(factor))
