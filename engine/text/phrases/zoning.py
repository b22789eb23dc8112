"""The zoning's usual classes, their advice and its layers."""

from engine.text.messages import msg, phrase, with_hint

NOT_ASSESSED = phrase("zoning.not-assessed", "Not assessed")
LANDSLIDE = phrase("zoning.landslide", "Mapped landslide")
NOT_ASSESSED_ADVICE = phrase(
    "zoning.not-assessed-advice",
    "The data say too little about this ground. Have a geologist inspect it before building.",
)
LOW_ADVICE = phrase(
    "zoning.low-advice", "Build with ordinary care. Keep cuts low, and lead water away from slopes."
)
MODERATE_ADVICE = phrase(
    "zoning.moderate-advice",
    "Have a geologist inspect the site, and the slope above it, before building or cutting.",
)
HIGH_ADVICE = phrase(
    "zoning.high-advice", "Build elsewhere if there is a choice. If not, have the slope investigated first."
)
LANDSLIDE_ADVICE = phrase(
    "zoning.landslide-advice",
    "Do not build unless an investigation shows that the ground is stable, or can be made so.",
)
CELLS = phrase("zoning.cells", "Zones, cell by cell")
STABILITY = phrase("zoning.stability", "How often the zone is kept")
OVERRIDE_ON_LANDSLIDE = with_hint(
    phrase(
        "zoning.override-on-landslide", "Override {number} covers a mapped landslide, which keeps its class."
    ),
    msg("If it is no landslide, remove it from the inventory."),
)
