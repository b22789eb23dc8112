"""What every import of shapes records."""

from typing import Literal

from pydantic import Field

from engine.project import Facts

SetAsideReason = Literal["no shape", "points", "lines", "polygons", "duplicates"]


class CleaningRecord(Facts):
    """Rows of the user's file, by their number in it."""

    repaired: tuple[int, ...] = ()
    set_aside: dict[SetAsideReason, tuple[int, ...]] = Field(default_factory=dict)
