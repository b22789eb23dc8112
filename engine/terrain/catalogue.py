"""The names, labels and units of the terrain factors, and the sizes of their windows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.text import Message, msg


class TerrainFactor(NamedTuple):
    label: Message
    unit: str
    meaning: Message


SCALES = ("small", "medium", "large")

STANDARD = {
    "elevation": TerrainFactor(msg("Elevation"), "m", msg("Height of the ground.")),
    "slope": TerrainFactor(msg("Slope"), "°", msg("Steepness of the ground.")),
    "aspect": TerrainFactor(
        msg("Aspect"),
        "°",
        msg("The direction that the slope faces, clockwise from true north. Flat cells have no value."),
    ),
    "plan_curvature": TerrainFactor(
        msg("Plan curvature"),
        "1/m",
        msg("Curvature along the contour: positive on spurs, negative in hollows."),
    ),
    "profile_curvature": TerrainFactor(
        msg("Profile curvature"),
        "1/m",
        msg("Curvature down the slope: positive where the slope becomes steeper."),
    ),
    "curvature": TerrainFactor(
        msg("Curvature"), "1/m", msg("Curvature in all directions: positive where the ground is convex.")
    ),
    "tri": TerrainFactor(
        msg("Ruggedness (TRI)"), "m", msg("How much a cell differs in height from its eight neighbours.")
    ),
    "catchment_area": TerrainFactor(
        msg("Catchment area"), "m²", msg("The area that drains through the cell.")
    ),
    "twi": TerrainFactor(
        msg("Wetness index (TWI)"), "", msg("High where much water gathers on gentle ground.")
    ),
    "spi": TerrainFactor(msg("Stream power (SPI)"), "", msg("High where much water runs over steep ground.")),
    "stream_distance": TerrainFactor(
        msg("Distance to streams"), "m", msg("Straight distance to the nearest stream.")
    ),
}

_POSITION = msg("Height above the mean of the window.")
_RELIEF = msg("Range of heights in the window.")
_RELATIVE_HEIGHT = msg("0 at the lowest point of the window, 1 at the highest.")
_MEAN_SLOPE = msg("Mean steepness in the window.")

CONTEXT = {
    "northness": TerrainFactor(
        msg("Northness"), "", msg("1 facing north, -1 facing south, 0 on flat ground.")
    ),
    "eastness": TerrainFactor(msg("Eastness"), "", msg("1 facing east, -1 facing west, 0 on flat ground.")),
    "height_above_drainage": TerrainFactor(
        msg("Height above drainage"), "m", msg("Height above the stream that the cell drains to.")
    ),
    "roughness": TerrainFactor(
        msg("Roughness"), "°", msg("Standard deviation of the slope in the small window.")
    ),
    "position_small": TerrainFactor(msg("Position index, small window"), "m", _POSITION),
    "position_medium": TerrainFactor(msg("Position index, medium window"), "m", _POSITION),
    "position_large": TerrainFactor(msg("Position index, large window"), "m", _POSITION),
    "relief_small": TerrainFactor(msg("Relief, small window"), "m", _RELIEF),
    "relief_medium": TerrainFactor(msg("Relief, medium window"), "m", _RELIEF),
    "relief_large": TerrainFactor(msg("Relief, large window"), "m", _RELIEF),
    "relative_height_small": TerrainFactor(msg("Relative height, small window"), "", _RELATIVE_HEIGHT),
    "relative_height_medium": TerrainFactor(msg("Relative height, medium window"), "", _RELATIVE_HEIGHT),
    "relative_height_large": TerrainFactor(msg("Relative height, large window"), "", _RELATIVE_HEIGHT),
    "mean_slope_small": TerrainFactor(msg("Mean slope, small window"), "°", _MEAN_SLOPE),
    "mean_slope_medium": TerrainFactor(msg("Mean slope, medium window"), "°", _MEAN_SLOPE),
    "mean_slope_large": TerrainFactor(msg("Mean slope, large window"), "°", _MEAN_SLOPE),
}

FACTORS = STANDARD | CONTEXT

ROUTED = ("catchment_area", "stream_distance", "streams")
"""These depend on ground at any distance, and are kept. All others are derived, a tile at a time, from sources."""

Source = Literal["dem", "catchment_area", "drainage_level", "landmasses"]


def sources_of(factor: str) -> tuple[Source, ...]:
    """A DEM in one piece has no `landmasses`."""
    if factor == "height_above_drainage":
        return "dem", "drainage_level"
    if factor in ("twi", "spi"):
        return "dem", "catchment_area", "landmasses"
    return ("dem", "landmasses") if scale_of(factor) else ("dem",)


def scale_of(factor: str) -> str | None:
    """The window in which it is measured."""
    return SCALES[0] if factor == "roughness" else next(filter(factor.endswith, SCALES), None)


WINDOWS = (90.0, 270.0, 810.0)
"""Widths in metres: about a landslide's source, a hillside, and a valley."""

LARGEST_RADIUS = 500


def window_radii(widths: Sequence[float], cell: float) -> list[int]:
    """Cells on each side of the centre.

    Coarse cells widen the windows so that no two are the same; very fine ones shrink them in proportion.
    """
    metres_a_step = max(2 * cell, max(widths) / LARGEST_RADIUS)
    radii = [0]
    for width in widths:
        radii.append(max(int(width / metres_a_step), radii[-1] + 1))
    return radii[1:]
