"""The orders in which a date's parts are written. Settings read these without loading any library."""

from typing import Literal

from engine.text import msg

Order = Literal["day-first", "month-first", "year-first"]
ORDER_LABELS = {
    "day-first": msg("Day, month, year"),
    "month-first": msg("Month, day, year"),
    "year-first": msg("Year first"),
}
