"""Notices that only releases 1.0 and 1.1 stored. `engine.project.earlier_english` finds them in old projects."""

from engine.text.messages import phrase

SUSPECT = phrase(
    "earlier.suspect",
    "The factor '{name}' may show the mapped landslides themselves: {landslides:.0%} of the landslide points and "
    "{stable:.1%} of the stable points have the value '{value}'. Alone it scores {alone:.2f}. If it was mapped after "
    "the landslides or made from them, train without it.",
)
ONE_REGION = phrase(
    "earlier.one-region",
    "These classes of '{name}' occur in one region only, so a model that had never seen them scored them: {classes}.",
)
WEAK = phrase(
    "earlier.weak",
    "For a better model, add factors such as geology, land cover or roads. Also add the surveyed area, and check the "
    "inventory for outlines that are not landslides.",
)
FEW = phrase(
    "earlier.few", "There are few landslides ({total}), so the score and the map are both uncertain."
)
SURVEY = phrase(
    "earlier.survey",
    "No surveyed area was given, and the landslides spread over only {share:.0%} of the DEM. The stable points were "
    "taken from around them.",
)
UNSEEN = phrase(
    "earlier.unseen",
    "The model never saw these classes of '{name}', so they are hatched on the map: {classes}.",
)
GAPS = phrase(
    "earlier.gaps",
    "'{name}' has no value on {share:.1%} of the DEM. Its usual value is used there, and those cells are hatched.",
)
SMALL_GAPS = phrase(
    "earlier.small-gaps",
    "'{name}' has no value in a few cells. Its usual value is used there, and they are hatched.",
)
EMPTY_ZONES = phrase("earlier.empty-zones", "No cell is in these zones: {zones}.")
SHORT_REACH = phrase(
    "earlier.short-reach",
    "The mapped landslides stopped on steep ground, so the reach ends {length:,.0f} m from its sources. A larger "
    "landslide, or one that turns into a flow, will go further.",
)
OTHER_SLOPES = phrase(
    "earlier.other-slopes",
    "Slopes outside the reach's sources can fail too: {share:.0%} of the mapped landslides began there, although the "
    "map was fitted to them.",
)
SLOPE_MASK = phrase(
    "earlier.slope-mask",
    "The slope mask removed more than it left: {area:,.3g} km². To find flows on gentle ground, set the gentlest "
    "slope to 0.",
)
REGION = phrase("earlier.region", "Region {number}: {auroc:.2f}")
RUNOUT = phrase("earlier.runout", "Runout, {level}")
