"""Latitude and longitude: figures along the top and the right of a map's frame, and crosses within it."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pyproj import Transformer

from engine.figures.page import Page
from engine.figures.palette import INK
from engine.grid import Bounds
from engine.text import tr

STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18_000, 36_000, 108_000)
"""Seconds of arc."""
APART, SAMPLES = 22.0, 65


def angle_text(seconds: int, *, is_latitude: bool) -> str:
    seconds = (seconds + 648_000) % 1_296_000 - 648_000
    minutes, rest = divmod(abs(seconds), 60)
    angle = f"{minutes // 60}°{minutes % 60:02}′" + (f"{rest:02}″" if rest else "")
    if is_latitude:
        return tr("{angle} S", angle=angle) if seconds < 0 else tr("{angle} N", angle=angle)
    return tr("{angle} W", angle=angle) if seconds < 0 else tr("{angle} E", angle=angle)


def draw_graticule(
    page: Page, axes: Axes, crs: str, bounds: Bounds, box: tuple[float, float, float, float]
) -> None:
    """`box` is the frame's left, top, width and height on the page."""
    (left, bottom, right, top), (x, y, width, height) = bounds, box
    to_degrees, along = Transformer.from_crs(crs, "EPSG:4326", always_xy=True), np.linspace(0, 1, SAMPLES)
    on_top = to_degrees.transform(left + along * (right - left), np.full(SAMPLES, top))
    on_right = to_degrees.transform(np.full(SAMPLES, right), top - along * (top - bottom))
    if not np.isfinite([on_top, on_right]).all():
        return
    marked = {}
    for is_top, length, (east, north) in ((True, width, on_top), (False, height, on_right)):
        east = np.unwrap(east, period=360)
        # Some systems lie at right angles to the meridians.
        is_latitude = bool(np.ptp(north) > np.ptp(east) * math.cos(math.radians(north[0])))
        seconds = 3600 * (north if is_latitude else east)
        step = next((step for step in STEPS if step >= np.ptp(seconds) * APART / length), STEPS[-1])
        values = np.arange(math.ceil(seconds.min() / step), seconds.max() / step).astype(int) * step
        order, marked[is_latitude] = np.argsort(seconds), values / 3600
        for value, at in zip(values, length * np.interp(values, seconds[order], along[order]), strict=True):
            text = angle_text(int(value), is_latitude=is_latitude) if 5 < at < length - 5 else ""
            if is_top:
                page.line((x + at,) * 2, (y - 1.2, y))
                page.text(x + at, y - 1.9, text, 6.5, ha="center")
            else:
                page.line((x + width, x + width + 1.2), (y + at,) * 2)
                page.text(x + width + 3.6, y + at, text, 6.5, ha="center", rotation=90)
    if len(marked) == 2:
        east, north = np.meshgrid(marked[False], marked[True])
        look: dict[str, Any] = {"color": INK, "ms": 6 * page.zoom, "mew": 0.5 * page.zoom, "zorder": 2.5}
        axes.plot(*to_degrees.transform(east.ravel(), north.ravel(), direction="INVERSE"), "+", **look)
