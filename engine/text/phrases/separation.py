"""What a project keeps about source and runout."""

import math

from engine.text.messages import Phrase, msg, phrase, with_hint

SOURCE = phrase("separation.source", "Source")
RUNOUT = phrase("separation.runout", "Runout")
CHANNELS = phrase("separation.channels", "Channels")

STRAY_CORRECTIONS = phrase(
    "separation.stray_corrections",
    "{count:,} correction is no longer inside a landslide. It is kept, but not used.",
    "{count:,} corrections are no longer inside a landslide. They are kept, but not used.",
)
STRAY_SOURCES = phrase(
    "separation.stray_sources",
    "{count:,} of the {total:,} mapped sources is not inside a landslide and was not used.",
    "{count:,} of the {total:,} mapped sources are not inside a landslide and were not used.",
)
DIRECTION_UNKNOWN = phrase(
    "separation.direction_unknown",
    "The DEM shows no slope direction under {count:,} of the landslides ({ids}). It is flat there, or has "
    "no heights. That landslide is kept whole, as a source.",
    "The DEM shows no slope direction under {count:,} of the landslides ({ids}). It is flat there, or has "
    "no heights. These landslides are kept whole, as sources.",
)
DIRECTION_DOUBTFUL = with_hint(
    phrase(
        "separation.direction_doubtful",
        "The DEM shows no clear slope direction under {count:,} of the landslides ({ids}).",
        "The DEM shows no clear slope direction under {count:,} of the landslides ({ids}).",
    ),
    msg("Check the position of the split line."),
)
POINTS = phrase(
    "separation.points",
    "{count:,} of the landslides is a point. It is kept as its own source.",
    "{count:,} of the landslides are points. Each is kept as its own source.",
)
FIELD_RENAMED = phrase("separation.field_renamed", "The inventory's own field '{old}' is kept as '{new}'.")

RIGHT_SOURCE = phrase("separation.right_source", "Source, correct")
RIGHT_RUNOUT = phrase("separation.right_runout", "Runout, correct")
MISSED_SOURCE = phrase("separation.missed_source", "Source missed")
FALSE_SOURCE = phrase("separation.false_source", "Runout classed as source")
PUBLISHED_MODEL = phrase("separation.published_model", "Published model")
DEFAULT_MODEL = phrase("separation.default_model", "Scarpline, default")


ALL_SIZES = phrase("separation.all_sizes", "All sizes")
BAND_UNDER = phrase("separation.band_under", "Under {high:,.0f} m²")
BAND_BETWEEN = phrase("separation.band_between", "{low:,.0f} to {high:,.0f} m²")
BAND_OVER = phrase("separation.band_over", "{low:,.0f} m² or more")
BAND_SAMPLED = phrase(
    "separation.band_sampled", "{band}: tested on {tested:,} of the {total:,}, chosen at random."
)
BANDS_EMPTY = phrase(
    "separation.bands_empty", "{bands}: no landslide with a known source is left to test on."
)


def area_band(low: float, high: float) -> Phrase:
    if high == math.inf:
        return BAND_OVER(low=low) if low else ALL_SIZES
    return BAND_BETWEEN(low=low, high=high) if low else BAND_UNDER(high=high)
