"""Contour lines on a map, as far apart as its scale needs."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path as Outline

from engine.figures.artists import Lettering
from engine.grid import Bounds
from engine.io.raster import Raster
from engine.text import number

COLOUR, OPACITY = "#5c3a1a", 0.5
WIDTH, INDEX_WIDTH = 0.2, 0.5
INDEX_EVERY = 5
APART, PIXEL = 1.8, 0.4
"""Millimetres on paper: between contours on the steeper slopes, and between the heights that they are drawn from."""
MOST_LEVELS = 200
NEIGHBOUR = 0.21
"""The weight of the height on either side, in smoothing."""


def steeper_gradient(dem: Path) -> float:
    """Rise over run, which a quarter of the sloping ground exceeds."""
    with Raster(dem) as raster:
        heights = raster.preview(side=512)
        cell = raster.grid.cell * raster.grid.width / heights.shape[1]
    rises = np.hypot(np.diff(heights, axis=0)[:, 1:], np.diff(heights, axis=1)[1:])
    rises = rises[rises > 0]
    return float(np.percentile(rises, 75)) / cell if len(rises) else 0.0


def contour_interval(gradient: float, metres_a_unit: float) -> float:
    least = max(APART * metres_a_unit * gradient, 1)
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= 0.8 * least)


def draw_contours(
    axes: Axes, dem: Path, bounds: Bounds, interval: float, metres_a_unit: float, weight: float
) -> None:
    with Raster(dem) as raster:
        seen = raster.view(bounds, PIXEL * metres_a_unit, smooth=True)
    if seen is None or min(seen[0].shape) < 2 or np.isnan(seen[0]).all():
        return
    heights, (left, bottom, right, top) = seen
    smooth = _smooth_rows(_smooth_rows(np.pad(heights, 1, "edge")).T).T
    heights = np.where(np.isnan(smooth), heights, smooth)
    steps = np.arange(math.floor(np.nanmin(heights) / interval) + 1, math.ceil(np.nanmax(heights) / interval))
    x = np.linspace(left, right, 2 * heights.shape[1] + 1)[1::2]
    y = np.linspace(top, bottom, 2 * heights.shape[0] + 1)[1::2]
    tracer = contour_generator(x, y, np.ma.masked_invalid(heights), line_type="ChunkCombinedCode")
    for is_index in (False, True):
        if not 0 < len(levels := interval * steps[(steps % INDEX_EVERY == 0) == is_index]) <= MOST_LEVELS:
            continue
        traced: dict[float, Any] = {level: tracer.lines(level) for level in levels}
        lines = {
            level: Outline(points, codes)
            for level, ((points,), (codes,)) in traced.items()
            if codes is not None
        }
        width = (INDEX_WIDTH if is_index else WIDTH) * weight
        look: dict[str, Any] = {"facecolors": "none", "edgecolors": COLOUR, "alpha": OPACITY, "zorder": 1}
        axes.add_collection(PathCollection(list(lines.values()), linewidths=width, **look), autolim=False)
        if is_index or len(steps) < 2 * INDEX_EVERY:
            _write_heights(axes, lines, bounds, metres_a_unit, weight)


def _smooth_rows(heights: np.ndarray) -> np.ndarray:
    """The first and the last are lost."""
    return heights[1:-1] + NEIGHBOUR * (heights[:-2] + heights[2:] - 2 * heights[1:-1])


def _write_heights(
    axes: Axes, lines: dict[float, Outline], bounds: Bounds, metres_a_unit: float, weight: float
) -> None:
    """On straight stretches, well apart, and clear of the frame."""
    taken = [text.get_position() for text in axes.texts]
    low, high = np.add(bounds[:2], 6 * metres_a_unit), np.subtract(bounds[2:], 6 * metres_a_unit)
    look: dict[str, Any] = {
        "size": 5.5 * weight,
        "color": COLOUR,
        "ha": "center",
        "va": "center",
        "zorder": 2.5,
    }
    for level, outline in lines.items():
        of_level = np.split(np.asarray(outline.vertices), np.flatnonzero(outline.codes == Outline.MOVETO)[1:])
        for line in (line for line in of_level if len(line) > 25):
            along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum()) / metres_a_unit
            marks = line[np.searchsorted(along, np.arange(0, along[-1], 3))]
            middles, chords = marks[5:-5], (marks[6:-4] - marks[4:-6]) / metres_a_unit
            fit = (np.hypot(*chords.T) >= 5.4) & ((middles >= low) & (middles <= high)).all(axis=1)
            for at, (across, up) in zip(middles[fit].tolist(), chords[fit].tolist(), strict=True):
                if all(math.dist(at, other) > 40 * metres_a_unit for other in taken):
                    taken.append(at)
                    turn = (math.degrees(math.atan2(up, across)) + 90) % 180 - 90
                    halo = 1.1 * weight, 0.75
                    axes.add_artist(Lettering(*at, number(level, "g"), rotation=turn, halo=halo, **look))
