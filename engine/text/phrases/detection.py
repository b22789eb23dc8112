"""What detection notices about the images."""

from engine.text.messages import msg, phrase, with_hint

LITTLE_VEGETATION = with_hint(
    phrase(
        "detection.little_vegetation",
        "The images show little vegetation, so its loss says little about landslides.",
    ),
    msg("Check which bands are red and near-infrared, and review every candidate."),
)
MOVED = phrase(
    "detection.moved",
    "The images lie {distance:,.0f} m apart. The earlier one was moved to fit the later one.",
)
CLOUDS = phrase(
    "detection.clouds", "Clouds hide {share:.0%} of the ground. Landslides under them cannot be found."
)
SWAPPED = with_hint(
    phrase("detection.swapped", "Far more ground turned green than bare."),
    msg("Check that the images before and after are not swapped."),
)
REBALANCED = phrase(
    "detection.rebalanced",
    "The bands of an image seem to have been scaled separately, so their balance was estimated from the ground. "
    "The original image would give better outlines.",
)
UNEVEN_HAZE = phrase(
    "detection.uneven_haze",
    "One part of an image is hazier or paler than the rest, and was corrected. Review the outlines there with care.",
)
NO_WEIGHTS = with_hint(
    phrase(
        "detection.no_weights",
        "The weights of the neural network were not found, so detection worked without it. This is less accurate.",
    ),
    msg("The manual's page on detection says how to add the weights."),
)
OTHER_CELLS = phrase(
    "detection.other_cells",
    "The detector was taught on cells of {taught:.3g} m, but these cells are {cell:.3g} m. "
    "Review the outlines with care.",
)
