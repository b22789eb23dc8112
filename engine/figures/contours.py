"""Contour lines on a map, as far apart as its scale needs."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from scipy import ndimage

from engine.grid import Bounds
from engine.io.raster import Raster
from engine.text import number

COLOUR, OPACITY = "#5c3a1a", 0.5
WIDTH, INDEX_WIDTH = 0.2, 0.5
INDEX_EVERY = 5
APART, PIXEL = 1.8, 0.4
"""Millimetres on paper: between contours on the steeper slopes, and between the heights that they are drawn from."""
MOST_LEVELS = 200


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
    smooth = ndimage.gaussian_filter(heights, 0.7, mode="nearest", radius=1)
    heights = np.where(np.isnan(smooth), heights, smooth)
    steps = np.arange(math.floor(np.nanmin(heights) / interval) + 1, math.ceil(np.nanmax(heights) / interval))
    x = np.linspace(left, right, 2 * heights.shape[1] + 1)[1::2]
    y = np.linspace(top, bottom, 2 * heights.shape[0] + 1)[1::2]
    for is_index in (False, True):
        if not 0 < len(levels := interval * steps[(steps % INDEX_EVERY == 0) == is_index]) <= MOST_LEVELS:
            continue
        width = (INDEX_WIDTH if is_index else WIDTH) * weight
        lines = axes.contour(
            x,
            y,
            heights,
            levels,
            colors=COLOUR,
            alpha=OPACITY,
            linewidths=width,
            linestyles="solid",
            zorder=1,
        )
        if is_index or len(steps) < 2 * INDEX_EVERY:
            _write_heights(axes, levels, lines.allsegs, bounds, metres_a_unit, weight)


def _write_heights(
    axes: Axes,
    levels: np.ndarray,
    lines: list[list[np.ndarray]],
    bounds: Bounds,
    metres_a_unit: float,
    weight: float,
) -> None:
    """On straight stretches, well apart, and clear of the frame."""
    taken = [text.get_position() for text in axes.texts]
    low, high = np.add(bounds[:2], 6 * metres_a_unit), np.subtract(bounds[2:], 6 * metres_a_unit)
    halo = [withStroke(linewidth=1.1 * weight, foreground="white", alpha=0.75)]
    for level, of_level in zip(levels, lines, strict=True):
        for line in (line for line in of_level if len(line) > 3):
            along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum()) / metres_a_unit
            marks = line[np.searchsorted(along, np.arange(0, along[-1], 3))]
            for before, at, after in zip(marks[4:], marks[5:], marks[6:-4], strict=False):
                across, up = (after - before) / metres_a_unit
                if math.hypot(across, up) < 5.4 or (at < low).any() or (at > high).any():
                    continue
                if all(math.dist(at, other) > 40 * metres_a_unit for other in taken):
                    taken.append(at)
                    turn = (math.degrees(math.atan2(up, across)) + 90) % 180 - 90
                    axes.text(
                        at[0],
                        at[1],
                        number(level, "g"),
                        size=5.5 * weight,
                        color=COLOUR,
                        rotation=turn,
                        ha="center",
                        va="center",
                        path_effects=halo,
                        zorder=2.5,
                    )
