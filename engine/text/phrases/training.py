"""Notices about the landslides, ground and factors that a model learns from or is tested on."""

from engine.text.messages import msg, phrase, with_hint

OFF_THE_DEM = phrase(
    "training.off-dem",
    "{count:,} of the {total:,} landslides lies outside the DEM and was left out.",
    "{count:,} of the {total:,} landslides lie outside the DEM and were left out.",
)
OFF_THE_SURVEY = phrase(
    "training.off-survey",
    "{count:,} of the {total:,} landslides lies outside the surveyed area or the DEM and was left out.",
    "{count:,} of the {total:,} landslides lie outside the surveyed area or the DEM and were left out.",
)
ON_LEVEL_GROUND = phrase(
    "training.on-level-ground",
    "{count:,} landslide lies entirely on level ground and was left out. It may be in the wrong place, or "
    "mark a deposit.",
    "{count:,} landslides lie entirely on level ground and were left out. They may be in the wrong place, "
    "or mark deposits.",
)
DUPLICATES = phrase(
    "training.duplicates",
    "{count:,} landslide is in more than one inventory, and counts once.",
    "{count:,} landslides are in more than one inventory, and count once.",
)
HELD_OUT = with_hint(
    phrase(
        "training.held-out",
        "The model does not learn from {names}, which is kept aside for testing.",
        "The model does not learn from {names}, which are kept aside for testing.",
    ),
    msg("To learn from an inventory that is kept aside, choose it under 'Also learn from' (--also)."),
)
SURVEY_INFERRED = with_hint(
    phrase(
        "training.survey-inferred",
        "No surveyed area was given, and the landslides spread over only {share:.0%} of the slopes. Stable "
        "points were taken only near them, because the rest may not have been surveyed.",
    ),
    msg("If a larger area was surveyed, add it as the surveyed area."),
)
CORRIDOR = with_hint(
    phrase(
        "training.corridor",
        "The landslides lie within {metres:,.0f} m of {lines}, so they may have been mapped from there. "
        "Only that corridor counts as surveyed.",
    ),
    msg("If a larger area was surveyed, add it as the surveyed area."),
)
CORRIDOR_FACTOR = phrase(
    "training.corridor-factor",
    "The factor '{name}' was left out. It shows where people searched for landslides, and not where "
    "landslides occur.",
)
FEW_REGIONS = phrase(
    "training.few-regions",
    "The {landslides:,} landslides are too few, or too close together, for {wanted} regions. The score uses "
    "{regions} regions, so it is less certain.",
)
GAPS_COST = phrase(
    "training.gaps-cost",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides "
    "lies in its gaps. Training uses only the covered area, so that landslide is not used.",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides "
    "lie in its gaps. Training uses only the covered area, so these landslides are not used.",
)
GAPS_FREE = phrase(
    "training.gaps-free",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and no landslide lies in its gaps. "
    "Training uses only the covered area.",
)
GAPS_TOO_LARGE = with_hint(
    phrase(
        "training.gaps-too-large",
        "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} "
        "landslides lies in its gaps. The factor is left out, because too much data would be lost.",
        "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} "
        "landslides lie in its gaps. The factor is left out, because too much data would be lost.",
    ),
    msg("To use it anyway, choose the factors yourself and include it."),
)
DISGUISE = with_hint(
    phrase(
        "training.disguise",
        "The factor '{name}' was left out, because it only repeats the inventory. It marks the mapped "
        "landslides and stops at their edges, like a layer that was made after the event.",
    ),
    msg(
        "Use a layer from before the event. To use this one anyway, choose the factors yourself and include "
        "it."
    ),
)
WIDER_GRID = phrase(
    "training.wider-grid", "A {wanted:g} m grid would give too many points, so a {used:g} m grid was used."
)
TOUCH_SEEN = phrase(
    "test.touch-seen",
    "{count:,} landslide touches a training landslide, and was left out of the test.",
    "{count:,} landslides touch a training landslide, and were left out of the test.",
)
UNDATED = phrase(
    "test.undated",
    "{count:,} landslide has no date that puts it before or after {until}, and was left out.",
    "{count:,} landslides have no date that puts them before or after {until}, and were left out.",
)
NOT_DATES = phrase("test.not-dates", "Not read as dates: {values}.")
OTHER_CELLS = phrase(
    "map.other-cells",
    "The model was trained on cells of {learned:.3g} m, but these cells are {cell:.3g} m. Slope and "
    "curvature change with the cell size, so the map may be biased.",
)
