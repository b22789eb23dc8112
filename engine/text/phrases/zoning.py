"""The zoning's usual classes, their advice and its layers."""

from engine.text.messages import msg, phrase, with_hint

NOT_ASSESSED = phrase("zoning.not-assessed", "Not assessed")
LANDSLIDE = phrase("zoning.landslide", "Mapped landslide")
NOT_ASSESSED_ADVICE = phrase(
    "zoning.not-assessed-advice",
    "There is too little information about this place. Ask a geologist to inspect it before building.",
)
LOW_ADVICE = phrase(
    "zoning.low-advice", "Build with normal care. Keep slope cuts low, and drain water away from slopes."
)
MODERATE_ADVICE = phrase(
    "zoning.moderate-advice",
    "Ask a geologist to inspect the site, and the slope above it, before building or cutting a slope.",
)
HIGH_ADVICE = phrase(
    "zoning.high-advice", "Build elsewhere if possible. If not, ask for an investigation of the slope first."
)
LANDSLIDE_ADVICE = phrase(
    "zoning.landslide-advice",
    "Do not build unless an investigation shows that the ground is stable, or can be stabilised.",
)
CELLS = phrase("zoning.cells", "Zones, cell by cell")
STABILITY = phrase("zoning.stability", "How often the zone is kept")
OVERRIDE_ON_LANDSLIDE = with_hint(
    phrase(
        "zoning.override-on-landslide", "Override {number} covers a mapped landslide, which keeps its class."
    ),
    msg("If it is not a landslide, remove it from the inventory."),
)
