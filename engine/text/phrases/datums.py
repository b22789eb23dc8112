"""Which shift was applied between two datums."""

from engine.text import phrase

BUILT_IN = phrase(
    "datum.built_in", "The built-in datum shift from {datum} to {target} was used. It is good to {error:g} m."
)
STATED = phrase("datum.stated", "The stated datum shift from {datum} to WGS 84 was used: {shift}.")
ACCEPTED = phrase(
    "datum.accepted", "The built-in datum shift of {datum} was accepted, though it may be inexact."
)
NONE = phrase("datum.none", "As stated, no datum shift was applied to {datum}.")
UNKNOWN = phrase(
    "datum.unknown",
    "The shift from the datum {datum} to WGS 84 is not known to within a cell. You will be asked for it when you add "
    "a file on another datum, or export longitudes and latitudes.",
)
