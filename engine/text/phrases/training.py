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
    "{count:,} landslide lies wholly on level ground and was left out. It may be misplaced, or mark a deposit.",
    "{count:,} landslides lie wholly on level ground and were left out. They may be misplaced, or mark deposits.",
)
DUPLICATES = phrase(
    "training.duplicates",
    "{count:,} landslide is in more than one inventory, and counts once.",
    "{count:,} landslides are in more than one inventory, and count once.",
)
HELD_OUT = with_hint(
    phrase(
        "training.held-out",
        "The model does not learn from {names}, which is held out for a test.",
        "The model does not learn from {names}, which are held out for tests.",
    ),
    msg("To learn from a held-out inventory, choose it under 'Also learn from' (--also)."),
)
SURVEY_INFERRED = with_hint(
    phrase(
        "training.survey-inferred",
        "No surveyed area was given, and the landslides spread over only {share:.0%} of the slopes. Stable ground"
        " was taken from around them, since the rest may never have been searched.",
    ),
    msg("If more was searched, add the surveyed area."),
)
CORRIDOR = with_hint(
    phrase(
        "training.corridor",
        "The landslides keep within {metres:,.0f} m of {lines}, as if they were mapped from there. Only that "
        "corridor counts as surveyed.",
    ),
    msg("If more was searched, add the surveyed area."),
)
CORRIDOR_FACTOR = phrase(
    "training.corridor-factor",
    "The factor '{name}' was left out, since it shows where landslides were looked for, and not where they occur.",
)
FEW_REGIONS = phrase(
    "training.few-regions",
    "The {landslides:,} landslides fill only {regions} regions, not {wanted}, so the score is less certain.",
)
GAPS_COST = phrase(
    "training.gaps-cost",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides lies in "
    "its gaps. Training keeps to the ground it covers, so that one is lost.",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides lie in "
    "its gaps. Training keeps to the ground it covers, so they are lost.",
)
GAPS_FREE = phrase(
    "training.gaps-free",
    "The factor '{name}' covers {share:.1%} of the surveyed area, and no landslide lies in its gaps. Training keeps "
    "to the ground it covers.",
)
GAPS_TOO_LARGE = with_hint(
    phrase(
        "training.gaps-too-large",
        "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides "
        "lies in its gaps. It is left out, since too much would be lost.",
        "The factor '{name}' covers {share:.1%} of the surveyed area, and {count:,} of the {total:,} landslides "
        "lie in its gaps. It is left out, since too much would be lost.",
    ),
    msg("To use it anyway, name it among the factors."),
)
DISGUISE = with_hint(
    phrase(
        "training.disguise",
        "The factor '{name}' is the inventory in disguise, and was left out: it marks the mapped landslides and "
        "stops at their edges, as a layer made after the event does.",
    ),
    msg("Use one from before the event or, to use this one anyway, name it among the factors."),
)
WIDER_GRID = phrase(
    "training.wider-grid", "A {wanted:g} m grid would give too many points, so it is {used:g} m wide."
)
TOUCH_SEEN = phrase(
    "test.touch-seen",
    "{count:,} landslide touches one that the model saw, and was left out of the test.",
    "{count:,} landslides touch one that the model saw, and were left out of the test.",
)
UNDATED = phrase(
    "test.undated",
    "{count:,} landslide has no date that puts it before or after {until}, and was left out.",
    "{count:,} landslides have no date that puts them before or after {until}, and were left out.",
)
NOT_DATES = phrase("test.not-dates", "Not read as dates: {values}.")
OTHER_CELLS = phrase(
    "map.other-cells",
    "The model learned from cells of {learned:.3g} m and these are {cell:.3g} m. Slope and curvature change with "
    "the size of a cell, so the map may be biased.",
)
