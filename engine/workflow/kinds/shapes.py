"""What every import of shapes records."""

from typing import Literal

from pydantic import Field

from engine.inventory.date_orders import Order
from engine.project import Facts

SetAsideReason = Literal["no shape", "points", "lines", "polygons", "duplicates"]


class ColumnRecord(Facts):
    """What each column of a user's file was taken for. None is not settled, and "" is no column."""

    headings: tuple[str, ...] = ()
    x: str | None = None
    y: str | None = None
    shape: str | None = None
    zone: str | None = None
    crs: str | None = None
    """The coordinate system that the user stated."""
    encoding: str | None = None
    date_field: str | None = None
    date_order: Order | None = None
    type_field: str | None = None
    presence_field: str | None = None
    chosen: tuple[str, ...] = ()
    """Which of these the user chose. They are used again for the next file with the same headings."""


class CleaningRecord(Facts):
    """Rows of the user's file, by their number in it, and its columns. Releases before 1.2 kept no columns."""

    columns: ColumnRecord | None = None
    repaired: tuple[int, ...] = ()
    set_aside: dict[SetAsideReason, tuple[int, ...]] = Field(default_factory=dict)
