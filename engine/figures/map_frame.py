"""A map in its frame, with a grid and coordinates, on the sheet or in the report. Call within `themed`."""

import math

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from engine.figures.contours import contour_interval, draw_contours
from engine.figures.graticule import draw_graticule
from engine.figures.map_key import map_key, scale_and_north
from engine.figures.map_layers import MapView
from engine.figures.maps import draw_map, round_down
from engine.figures.page import Page, Row, side_by_side
from engine.figures.palette import INK
from engine.figures.stream_lines import draw_streams
from engine.grid import Bounds
from engine.progress import SILENT, Progress
from engine.text import number

GUTTER, TICK_ROOM = 6.0, 4.5


def draw_report_map(
    view: MapView, width: float, most_height: float, *, dpi: float, progress: Progress = SILENT
) -> Figure:
    """A map and its key, in millimetres. It may be resized, so it has a scale bar and states no ratio."""
    count = 3
    pitch = (width - 2 * TICK_ROOM + GUTTER) / count

    def key(columns: int, metres_a_unit: float = 1) -> Row:
        return side_by_side(
            [
                *map_key(view, pitch - GUTTER, metres_a_unit),
                scale_and_north(metres_a_unit, pitch - GUTTER, view.north),
            ],
            columns,
            pitch,
        )

    def fit(across: float, down: float) -> float:
        return max((right - left) / (across - 2 * TICK_ROOM), (top - bottom) / max(down - 2 * TICK_ROOM, 10))

    left, bottom, right, top = view.bounds
    below, beside = fit(width, most_height - key(count).height - 2), fit(width - pitch, most_height)
    is_beside = beside < below and key(1).height < most_height - TICK_ROOM
    metres_a_unit = beside if is_beside else below
    across, down = (right - left) / metres_a_unit, (top - bottom) / metres_a_unit
    if is_beside:
        page = Page(across + 2 * TICK_ROOM + pitch, max(down + TICK_ROOM, key(1).height) + TICK_ROOM)
        key(1, metres_a_unit).draw(page, page.width - pitch + GUTTER / 2, TICK_ROOM)
    else:
        page = Page(width, down + 2 * TICK_ROOM + 2 + key(count).height)
        key(count, metres_a_unit).draw(page, TICK_ROOM, down + 2 * TICK_ROOM + 2)
    x = TICK_ROOM if is_beside else (width - across) / 2
    draw_frame(page, view, (x, TICK_ROOM, across, down), metres_a_unit, dpi, progress)
    return page.figure


def draw_frame(
    page: Page,
    view: MapView,
    room: tuple[float, float, float, float],
    metres_a_unit: float,
    dpi: float,
    progress: Progress,
) -> None:
    left, bottom, right, top = shown = framed_ground(view, room, metres_a_unit)
    width, height = (right - left) / metres_a_unit, (top - bottom) / metres_a_unit
    x, y = room[0] + (room[2] - width) / 2, room[1]
    axes = page.axes(x, y, width, height)
    draw_map(axes, view.layers, shown, view.dem, dpi=dpi, weight=page.zoom, progress=progress)
    if (topography := view.topography) and topography.gradient:
        progress.check()
        interval = contour_interval(topography.gradient, metres_a_unit)
        draw_contours(axes, view.dem, shown, interval, metres_a_unit, page.zoom)
    if topography and topography.streams:
        progress.check()
        draw_streams(axes, topography.streams, view.dem, shown, metres_a_unit, page.zoom)
    if view.crs:
        draw_graticule(page, axes, view.crs, shown, (x, y, width, height))
    sides = 1 if view.crs else 2
    axes.set_aspect("auto")
    axes.spines[:].set(linewidth=0.7 * page.zoom, color=INK)
    step = round_down(55 * metres_a_unit)
    eastings = np.arange(math.ceil(left / step), right / step) * step
    northings = np.arange(math.ceil(bottom / step), top / step) * step
    lines = [((east, bottom), (east, top)) for east in eastings]
    lines += [((left, north), (right, north)) for north in northings]
    grid = LineCollection(lines, colors=INK, alpha=0.25, linewidths=0.3 * page.zoom, zorder=1)
    axes.add_collection(grid, autolim=False)
    for east in eastings:
        at = x + (east - left) / metres_a_unit
        for edge, baseline in ((y + height, y + height + 3.3), (y - 1, y - 1.7))[:sides]:
            page.line((at, at), (edge, edge + 1))
            if 6 < at < page.width - 6:
                page.text(at, baseline, number(east, ",.0f"), 6, ha="center")
    for north in northings:
        at = y + (top - north) / metres_a_unit
        for edge, baseline in ((x - 1, x - 1.7), (x + width, x + width + 3.3))[:sides]:
            page.line((edge, edge + 1), (at, at))
            if y + 5 < at < y + height - 5:
                page.text(baseline, at, number(north, ",.0f"), 6, ha="center", rotation=90)


def framed_ground(view: MapView, room: tuple[float, float, float, float], metres_a_unit: float) -> Bounds:
    left, right = _span(view.bounds[::2], view.ground[::2], room[2] * metres_a_unit)
    bottom, top = _span(view.bounds[1::2], view.ground[1::2], room[3] * metres_a_unit)
    return left, bottom, right, top


def _span(wanted: tuple[float, ...], ground: tuple[float, ...], room: float) -> tuple[float, float]:
    """As much of the ground as there is room for, around the middle of what is wanted."""
    length = min(room, ground[1] - ground[0])
    start = min(max((wanted[0] + wanted[1] - length) / 2, ground[0]), ground[1] - length)
    return start, start + length
