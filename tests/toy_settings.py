"""Settings with a table and a rule of when one applies, for the tests of the command line and the forms."""

from typing import Literal

from pydantic import field_validator, model_validator

from engine.workflow.settings import Settings, setting


class Band(Settings):
    name: str = setting(..., "Name", "What the band is called.")
    up_to: float = setting(..., "Up to", "Its steepest slope.", low=0, high=90, unit="°")
    rating: Literal[1, 2, 3] = setting(1, "Rating", "Higher is worse.")
    build: bool = setting(True, "May build", "Whether houses may stand there.")

    @model_validator(mode="after")
    def _safe(self):
        if self.build and self.rating == 3:
            raise ValueError("Nobody may build at rating 3.")
        return self


class RateSettings(Settings):
    way: Literal["bands", "limit"] = setting("bands", "Way", "How to rate.")
    limit: float = setting(
        30.0, "Limit", "Steeper is bad.", low=0, high=90, unit="°",
        applies=lambda s: s.way == "limit", when="It applies only to one limit.",
    )  # fmt: skip
    bands: tuple[Band, ...] = setting(
        (Band(name="gentle", up_to=15), Band(name="steep", up_to=90, rating=3, build=False)),
        "Bands", "The classes of slope.", applies=lambda s: s.way == "bands", when="It applies only to bands.",
    )  # fmt: skip

    @field_validator("bands")
    @classmethod
    def _rising(cls, bands):
        if [band.up_to for band in bands] != sorted(band.up_to for band in bands):
            raise ValueError("Put the gentlest band first.")
        return bands
