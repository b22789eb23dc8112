"""Which shift was applied between two datums."""

from engine.text import phrase

BUILT_IN = phrase(
    "datum.built_in",
    "The built-in datum shift from {datum} to {target} was used. It is accurate to {error:g} m.",
)
STATED = phrase("datum.stated", "The stated datum shift from {datum} to WGS 84 was used: {shift}.")
ACCEPTED = phrase(
    "datum.accepted", "The built-in datum shift of {datum} was accepted, though it may be inexact."
)
NONE = phrase("datum.none", "As stated, no datum shift was applied to {datum}.")
UNKNOWN = phrase(
    "datum.unknown",
    "No built-in shift from the datum {datum} to WGS 84 is accurate to within one cell. Files on other "
    "datums, and exports of longitudes and latitudes, depend on the datum shift that you state.",
)
