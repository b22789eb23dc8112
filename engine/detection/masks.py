"""What removes a candidate."""

from enum import StrEnum


class Mask(StrEnum):
    CLOUD = "cloud"
    WATER = "water"
    SIZE = "size"
    SLOPE = "slope"
