"""A map's legend, scale bar and north arrow, as rows of a panel."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from engine.figures import contours, stream_lines
from engine.figures.colours import ramp_colours
from engine.figures.map_layers import MapLayer, MapView
from engine.figures.map_shapes import BORDER_DASHES, CASING, LINES, MARK, POINTS, main_dimension
from engine.figures.maps import HATCH, length_text, round_down
from engine.figures.page import Page, Row, paragraph, stack
from engine.figures.palette import INK, MUTED
from engine.project import Style
from engine.text import quantity, tr, trn

SWATCH_WIDTH, SWATCH_HEIGHT, INDENT = 7.0, 3.2, 9.0
GAP = Row(2.5)
MOST_CLASSES = 24


def legend(layers: Sequence[MapLayer], width: float, end: Row = GAP) -> list[Row]:
    """Rows that may be parted between columns. Shapes must have been read."""
    rows: list[Row] = []
    for layer in (layer for layer in layers if layer.label or layer.style.classes or layer.is_raster):
        style, heading = layer.style, stack([paragraph(layer.label, width, 8, weight="bold", most=3), Row(1)])
        if style.kind == "ramp":
            rows.append(stack([heading, _ramp(layer, min(width, 60)), GAP]))
        elif style.classes:
            entries = [
                _entry(layer, c.colour, str(c.label), width, c.value) for c in style.classes[:MOST_CLASSES]
            ]
            if (more := len(style.classes) - MOST_CLASSES) > 0:
                entries.append(
                    paragraph(
                        trn("and {count:,} more class", "and {count:,} more classes", more),
                        width,
                        colour=MUTED,
                    )
                )
            entries = [stack([heading, entries[0]]), *entries[1:]] if len(entries) > 1 else entries
            # A short list is not parted.
            rows += [stack([*entries, GAP])] if len(entries) <= 6 else [*entries, GAP]
        elif style.kind != "image":
            rows.append(_entry(layer, style.colour, layer.label, width))
    return [*rows[:-1], stack([rows[-1], end])] if rows else rows


def map_key(view: MapView, width: float, metres_a_unit: float) -> list[Row]:
    """The legend, with the streams and the contours."""
    lines = []
    if (topography := view.topography) and topography.streams:
        lines.append(_line(stream_lines.COLOUR, tr("Streams, traced from the DEM"), width))
    if topography and topography.gradient:
        interval = contours.contour_interval(topography.gradient, metres_a_unit)
        lines.append(
            _line(contours.COLOUR, tr("Contours every {interval:g} m", interval=interval), width, 0.35)
        )
    if topography and topography.has_voids:
        lines.append(
            _entry(
                MapLayer(view.dem, Style(kind="classes")),
                "#ffffff",
                tr("No elevation: sea, or not mapped"),
                width,
            )
        )
    rows = legend(view.layers, width, end=Row(0) if lines else GAP)
    return [*rows, stack([*lines, GAP])] if lines else rows


def _line(colour: str, label: str, width: float, thick: float = 0.7) -> Row:
    words = paragraph(label, width - INDENT, 7.5, most=3)

    def draw(page: Page, x: float, y: float) -> None:
        page.line((x, x + SWATCH_WIDTH), (y + 0.1 + SWATCH_HEIGHT / 2,) * 2, thick, colour)
        words.draw(page, x + INDENT, y)

    return Row(words.height + 0.9, draw)


def _entry(layer: MapLayer, colour: str, label: str, width: float, value: object = None) -> Row:
    words, pen = paragraph(label, width - INDENT, 7.5, most=3), layer.pen
    if remark := layer.remarks.get(value):
        words = stack([words, paragraph(remark, width - INDENT, 6.5, colour=MUTED, most=12), Row(0.3)])
    dimension = None if layer.is_surface else main_dimension(layer.source)

    def draw(page: Page, x: float, y: float) -> None:
        middle, box = y + 0.1 + SWATCH_HEIGHT / 2, (x, y + 0.1, SWATCH_WIDTH, SWATCH_HEIGHT)
        if dimension == POINTS:
            page.line(
                [x + SWATCH_WIDTH / 2], [middle], 0, colour, marker=pen.marker, ms=MARK * page.zoom, mew=0
            )
        elif dimension == LINES or layer.is_borders:
            dashes, thick = BORDER_DASHES if layer.is_borders else pen.line_style, pen.width or 0.9
            ends = (x, x + SWATCH_WIDTH), (middle, middle)
            if pen.casing:
                page.line(*ends, thick + CASING, pen.casing)
            page.line(*ends, thick, colour, linestyle=dashes)
        elif layer.style.kind == "hatch":
            page.box(*box, fill=False, edgecolor=colour, hatch=HATCH, hatch_linewidth=0.35 * page.zoom)
        elif layer.is_surface:
            page.box(*box, 0.3, facecolor=to_rgba(colour, layer.opacity), edgecolor=MUTED)
        else:
            face = to_rgba(colour, layer.style.fill * layer.opacity)
            page.box(*box, max(pen.width or 0, 0.7), facecolor=face, edgecolor=colour, ls=pen.line_style)
        words.draw(page, x + INDENT, y)

    return Row(words.height + 0.9, draw)


def _ramp(layer: MapLayer, width: float) -> Row:
    colours = ramp_colours(layer.style.ramp)[np.newaxis].copy()
    colours[..., 3] = round(255 * layer.opacity)

    def draw(page: Page, x: float, y: float) -> None:
        page.picture(x, y, width, SWATCH_HEIGHT, colours)
        page.box(x, y, width, SWATCH_HEIGHT, 0.3, fill=False, edgecolor=MUTED)
        for share, side, text in zip(
            (0, 0.5, 1), ("left", "center", "right"), _ramp_labels(layer.style), strict=True
        ):
            page.text(x + share * width, y + SWATCH_HEIGHT + 3, text, 7, ha=side)

    return Row(SWATCH_HEIGHT + 4, draw)


def _ramp_labels(style: Style) -> list[str]:
    if style.ends:
        return [str(style.ends[0]), "", str(style.ends[1])]
    middle = abs(style.low * style.high) ** 0.5 if style.logarithmic else (style.low + style.high) / 2
    return [quantity(value, style.unit) for value in (style.low, middle, style.high)]


def scale_and_north(metres_a_unit: float, width: float, north: float) -> Row:
    """`north` is in degrees clockwise from the top of the page."""
    length = round_down((min(width, 70) - 20) * metres_a_unit)
    bar, parts = length / metres_a_unit, 4 if f"{length:g}"[0] == "2" else 5

    def draw(page: Page, x: float, y: float) -> None:
        for n in range(parts):
            page.box(
                x + n * bar / parts,
                y + 6.5,
                bar / parts,
                1.4,
                edgecolor=INK,
                facecolor="white" if n % 2 else INK,
            )
        page.text(x, y + 5.4, "0", 7, ha="center")
        page.text(x + bar, y + 5.4, length_text(length), 7, ha="center")
        page.text(*turned(x, y, 0, 4), tr("N"), 8, weight="bold", ha="center", va="center")
        for side, colour in ((-1.9, INK), (1.9, "white")):
            corners = [turned(x, y, *corner) for corner in ((0, 2.2), (side, -4.3), (0, -2.8))]
            page.add(Polygon(corners, fc=colour, ec=INK, lw=0.4 * page.zoom))

    def turned(x: float, y: float, across: float, along: float) -> tuple[float, float]:
        sine, cosine = math.sin(math.radians(north)), math.cos(math.radians(north))
        middle = x + min(width, 70) - 5.5, y + 5.5
        return middle[0] + across * cosine + along * sine, middle[1] + across * sine - along * cosine

    return Row(11.5, draw)


def legend_page(layers: Sequence[MapLayer], warning: str = "") -> Page:
    """The legend alone, for viewers that draw none."""
    width = 54.0
    key = stack([*legend(layers, width), *([paragraph(warning, width)] if warning else [])])
    page = Page(width + 6, key.height + 5)
    key.draw(page, 3, 3)
    return page
