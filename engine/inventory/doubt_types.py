"""What can look wrong in an inventory. The values are stored, and exported with each doubt."""

from enum import StrEnum


class Doubt(StrEnum):
    INVALID = "invalid"
    DUPLICATE = "duplicate"
    OVERLAP = "overlap"
    RIDGE = "ridge"
    SLIVER = "sliver"
    FLAT = "flat"
    OUTSIDE = "outside"


class Evidence(StrEnum):
    """What was seen. Those after the first five come with an amount, in the unit that ends their value."""

    NO_SHAPE = "no_shape"
    SELF_INTERSECTION = "self_intersection"
    TOO_FEW_CORNERS = "too_few_corners"
    BAD_RINGS = "bad_rings"
    REPAIRED = "repaired"
    SHARED = "overlap_share"
    NEAR = "distance_m"
    DIVERGENCE = "divergence_deg"
    WIDTH = "width_m"
    STEEPEST = "steepest_deg"
    OFF_DEM = "off_dem_share"
