"""The kinds of evidence that a detector can use."""

from enum import StrEnum


class Clue(StrEnum):
    """A feature's name begins with the clue that it comes from."""

    COLOUR = "colour"
    FALSE_COLOUR = "false_colour"
    """Red and near-infrared, in place of colour."""
    INFRARED = "infrared"
    BEFORE = "before"
    LOSS = "loss"
    BARENESS = "bareness"
    """The loss against typical vegetation, where there is no image from before."""
    TERRAIN = "terrain"
    NETWORK = "network"
