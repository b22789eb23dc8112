"""Drawn and described inventories."""

from engine.text.messages import phrase

DRAWN = phrase("inventory.drawn", "drawn in Scarpline")
SCARP, CRACK = phrase("inventory.scarp", "Scarp"), phrase("inventory.crack", "Crack")
OTHER_OR_UNKNOWN = phrase("inventory.other_or_unknown", "Other or unknown")
COPY_OF = phrase("inventory.copy_of", "a copy of '{name}'")
MOVEMENT_TYPES = {
    "fall": phrase("inventory.fall", "fall"),
    "topple": phrase("inventory.topple", "topple"),
    "slide": phrase("inventory.slide", "slide"),
    "rotational slide": phrase("inventory.rotational_slide", "rotational slide"),
    "planar slide": phrase("inventory.planar_slide", "planar slide"),
    "spread": phrase("inventory.spread", "spread"),
    "flow": phrase("inventory.flow", "flow"),
    "complex": phrase("inventory.complex", "complex"),
}

MEASURED = phrase("inventory.measured", "Measured landslides")
DENSITY = phrase("inventory.density", "Landslide density")
PAST_THE_DEM = phrase(
    "inventory.past_the_dem",
    "{count:,} landslide is partly outside the DEM. Its relief and slope describe the part inside.",
    "{count:,} landslides are partly outside the DEM. Their relief and slope describe the parts inside.",
)
UNREAD_DATES = phrase("inventory.unread_dates", "Not read as dates, and counted as unknown: {texts}.")
