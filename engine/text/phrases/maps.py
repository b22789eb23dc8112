"""The layers and zones of maps, models, tests, the reach and exposure."""

from engine.text.messages import phrase

VERY_LOW = phrase("zone.very-low", "Very low")
LOW = phrase("zone.low", "Low")
MODERATE = phrase("zone.moderate", "Moderate")
HIGH = phrase("zone.high", "High")
VERY_HIGH = phrase("zone.very-high", "Very high")
BETWEEN = phrase("zone.between", "{low:.2f} to {high:.2f}")
LEVEL = phrase("zone.level", "Level ground or water")
NOT_MAPPED = phrase("zone.not-mapped", "Not mapped")

LESS_SUSCEPTIBLE = phrase("map.less", "Less susceptible")
MORE_SUSCEPTIBLE = phrase("map.more", "More")
ZONES = phrase("map.zones", "Zones")
SPREAD = phrase("map.spread", "Spread")
GAPS = phrase("map.gaps", "A factor has no value (unreliable)")
GUESSED = phrase("map.guessed", "Unfamiliar ground (unreliable)")
SEARCH_NEXT = phrase("map.search", "Where to look for landslides next")

COMPARED_GROUND = phrase("model.ground", "Area used")
REGION = phrase("model.region", "Region {number}: AUROC {auroc:.2f}")
SAMPLE_POINTS = phrase("model.points", "Sample points")
LANDSLIDE_POINT = phrase("model.landslide", "Landslide")
STABLE_POINT = phrase("model.stable", "Stable")
FOUND = phrase("test.found", "In the top 20%")
MISSED = phrase("test.missed", "Elsewhere")

REACH_ZONES = phrase("reach.zones", "Source and runout zones")
SOURCE = phrase("reach.source", "Source")
RUNOUT_LOW = phrase("reach.runout-low", "Runout, low")
RUNOUT_MODERATE = phrase("reach.runout-moderate", "Runout, moderate")
RUNOUT_HIGH = phrase("reach.runout-high", "Runout, high")
OUT_OF_REACH = phrase("reach.out", "Out of reach")

HIGHLY_EXPOSED = phrase("exposure.highly", "Highly exposed")
EXPOSED = phrase("exposure.exposed", "Exposed")
LESS_EXPOSED = phrase("exposure.less", "Less exposed")
EXPOSURE_OF = phrase("exposure.of", "Exposure of {name}")
HIGHLY_EXPOSED_SHARE = phrase("exposure.share-of", "Highly exposed: {name}")
OVER_HALF = phrase("exposure.over-half", "Over 50%")
FIFTH_TO_HALF = phrase("exposure.fifth-to-half", "20 to 50%")
UP_TO_FIFTH = phrase("exposure.up-to-fifth", "Up to 20%")
NONE_EXPOSED = phrase("exposure.none", "None")
NOTHING_TO_COUNT = phrase("exposure.nothing", "Nothing to count")
NO_AMOUNT = phrase(
    "exposure.no-amount",
    "{count:,} of '{name}' has no {field}, and adds nothing to its sum.",
    "{count:,} of '{name}' have no {field}, and add nothing to its sum.",
)
