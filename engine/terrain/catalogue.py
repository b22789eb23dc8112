"""The names, labels and units of the terrain factors, and the sizes of their windows."""

from collections.abc import Sequence
from typing import NamedTuple


class TerrainFactor(NamedTuple):
    label: str
    unit: str
    meaning: str


SCALES = ("small", "medium", "large")

STANDARD = {
    "elevation": TerrainFactor("Elevation", "m", "Height of the ground."),
    "slope": TerrainFactor("Slope", "°", "Steepness of the ground."),
    "aspect": TerrainFactor("Aspect", "°", "The way the slope faces, clockwise from north. Empty on flats."),
    "plan_curvature": TerrainFactor(
        "Plan curvature", "1/m", "Bend of the contour: positive on spurs, negative in hollows."
    ),
    "profile_curvature": TerrainFactor(
        "Profile curvature", "1/m", "Bend down the slope: positive where it steepens."
    ),
    "curvature": TerrainFactor(
        "Curvature", "1/m", "Bend in all directions: positive where the ground is convex."
    ),
    "tri": TerrainFactor(
        "Ruggedness (TRI)", "m", "How much a cell differs in height from its eight neighbours."
    ),
    "catchment_area": TerrainFactor("Catchment area", "m²", "The area that drains through the cell."),
    "twi": TerrainFactor("Wetness index (TWI)", "", "High where much water gathers on gentle ground."),
    "spi": TerrainFactor("Stream power (SPI)", "", "High where much water runs over steep ground."),
    "stream_distance": TerrainFactor("Distance to streams", "m", "Straight distance to the nearest stream."),
}

_IN_WINDOWS = {
    "position": TerrainFactor("Position index", "m", "Height above the mean of the window"),
    "relief": TerrainFactor("Relief", "m", "Range of heights in the window"),
    "relative_height": TerrainFactor(
        "Relative height", "", "0 at the lowest point of the window, 1 at the highest"
    ),
    "mean_slope": TerrainFactor("Mean slope", "°", "Mean steepness in the window"),
}

CONTEXT = {
    "northness": TerrainFactor("Northness", "", "1 facing north, -1 facing south, 0 on flats."),
    "eastness": TerrainFactor("Eastness", "", "1 facing east, -1 facing west, 0 on flats."),
    "height_above_drainage": TerrainFactor(
        "Height above drainage", "m", "Height above the stream that the cell drains to."
    ),
    "roughness": TerrainFactor("Roughness", "°", "Standard deviation of the slope in the small window."),
} | {
    f"{name}_{scale}": TerrainFactor(f"{label}, {scale} window", unit, f"{meaning}.")
    for name, (label, unit, meaning) in _IN_WINDOWS.items()
    for scale in SCALES
}

FACTORS = STANDARD | CONTEXT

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
