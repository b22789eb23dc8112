"""The layers and notices of a comparison of two maps."""

from engine.text.messages import phrase

HIGH_IN_BOTH = phrase("comparison.both", "High on both")
HIGH_ONLY_IN = phrase("comparison.only", "Only on '{name}'")
RANK_DIFFERENCE = phrase("comparison.difference", "Rank on '{second}' against '{first}'")
LOWER = phrase("comparison.lower", "Lower")
HIGHER = phrase("comparison.higher", "Higher")
TOO_FEW = phrase(
    "comparison.too-few",
    "The maps have no scores. A score needs {fewest} or more landslides in the area that both maps cover.",
)
