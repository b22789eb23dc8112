"""The map sheet, at a true and round scale. Call within `themed`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from matplotlib.figure import Figure

from engine.figures.artists import text_width
from engine.figures.locator import locator
from engine.figures.map_frame import GUTTER, TICK_ROOM, draw_frame, framed_ground
from engine.figures.map_key import GAP, map_key, scale_and_north
from engine.figures.map_layers import MapView
from engine.figures.page import (
    Page,
    Row,
    logo_pixels,
    paragraph,
    side_by_side,
    stack,
)
from engine.figures.palette import ALERT, MUTED, RULE
from engine.grid import Bounds
from engine.progress import SILENT, Progress
from engine.text import tr

PAPERS = {"A4": (210, 297), "A3": (297, 420), "A2": (420, 594), "A1": (594, 841), "A0": (841, 1189)}
"""Millimetres, upright."""
ZOOMS = {"A4": 1.0, "A3": 1.2, "A2": 1.5, "A1": 1.9, "A0": 2.5}
ROUND_SCALES = (1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, 6, 7.5, 10)
MARGIN, COLUMN = 10.0, 62.0
LARGEST_CELL = 2.5
"""Millimetres on paper. Larger cells would be read as the borders of plots."""


@dataclass(frozen=True)
class Sheet:
    view: MapView
    title: str
    subtitle: str
    notes: tuple[tuple[str, str], ...]
    """Headings and texts."""
    signatures: tuple[tuple[str, str], ...]
    """Labels, each with a name or, if that is empty, a line to sign on."""
    office: str = ""
    logo: bytes | None = None
    warning: str = ""
    is_part: bool = False
    """It shows less than the whole area, and so gets a locator map."""
    page: str = ""
    """Its place in an atlas."""


@dataclass(frozen=True)
class _Layout:
    size: tuple[float, float]
    zoom: float
    columns: int
    is_beside: bool
    """Whether the panel's columns stand beside the map, or below it."""
    frame: tuple[float, float, float, float]
    """The room for the map: left, top, width and height."""
    fits: float
    """The scale at which the area would just fill that room."""


@dataclass(frozen=True)
class SheetLayout:
    paper: str
    layout: _Layout
    scale: int
    shown: Bounds
    """The ground within the frame."""

    @property
    def landscape(self) -> bool:
        return self.layout.size[0] > self.layout.size[1]

    @property
    def cropped(self) -> bool:
        return self.scale < self.layout.fits


def round_scale(exact: float) -> int:
    power = 10 ** math.floor(math.log10(max(exact, 100)))
    return next(round(step * power) for step in ROUND_SCALES if step * power >= exact)


def largest_scale(cell: float) -> int:
    return round_scale(round(cell * 1000 / LARGEST_CELL))


def plan_sheet(
    sheet: Sheet, paper: str = "A3", orientation: str = "automatic", scale: int | None = None, limit: int = 0
) -> SheetLayout:
    """An automatic scale is no larger than 1:`limit`."""
    layout = min(_layouts(sheet, paper, orientation), key=lambda layout: layout.fits)
    scale = scale or max(round_scale(layout.fits), limit)
    return SheetLayout(
        paper, layout, scale, framed_ground(sheet.view, layout.frame, scale * layout.zoom / 1000)
    )


def draw_sheet(sheet: Sheet, plan: SheetLayout, *, dpi: float = 300, progress: Progress = SILENT) -> Figure:
    layout, scale = plan.layout, plan.scale
    page, metres_a_unit = Page(*layout.size, layout.zoom), scale * layout.zoom / 1000
    header(sheet, page.width - 2 * MARGIN).draw(page, MARGIN, MARGIN)
    draw_frame(page, sheet.view, layout.frame, metres_a_unit, dpi, progress)
    panel = _panel(
        sheet,
        page.width,
        layout.columns,
        layout.is_beside,
        tr("Scale 1:{scale:,} on {paper}", scale=scale, paper=plan.paper),
        metres_a_unit,
        plan.shown,
    )
    if layout.is_beside:
        panel.draw(
            page, page.width - MARGIN + GUTTER - layout.columns * (COLUMN + GUTTER), layout.frame[1] - 1
        )
    else:
        below_map = layout.frame[1] + (plan.shown[3] - plan.shown[1]) / metres_a_unit + 3 * TICK_ROOM
        panel.draw(page, MARGIN, min(below_map, page.height - MARGIN - panel.height))
    write_page_number(page, sheet.page)
    return page.figure


def write_page_number(page: Page, text: str) -> None:
    page.text(page.width - MARGIN, page.height - 0.6 * MARGIN, text, 8, ha="right", weight="bold")


def room_for_tiles(
    sheet: Sheet, paper: str, orientation: str, scale: int, share: float
) -> tuple[str, float, float, int]:
    """The orientation that needs the fewest tiles, the metres in a `share` of its frame's sides, and their count."""
    left, bottom, right, top = sheet.view.bounds
    found = []
    for layout in _layouts(sheet, paper, orientation):
        width, height = (share * side * scale * layout.zoom / 1000 for side in layout.frame[2:])
        count = math.ceil((right - left) / width) * math.ceil((top - bottom) / height)
        found.append(("landscape" if layout.size[0] > layout.size[1] else "portrait", width, height, count))
    return min(found, key=lambda one: one[3])


def _layouts(sheet: Sheet, paper: str, orientation: str) -> Iterator[_Layout]:
    """Smaller type is tried only when a long legend leaves no other way."""
    left, bottom, right, top = sheet.view.bounds
    upright, turned = PAPERS[paper], PAPERS[paper][::-1]
    sizes = {"portrait": [upright], "landscape": [turned]}.get(orientation, [upright, turned])
    zoom, found = ZOOMS[paper], False
    while not found:
        for size, beside in product(sizes, (1, 0, 2)):
            width, height = size[0] / zoom, size[1] / zoom
            columns = beside or max(2, int((width - 2 * MARGIN) // COLUMN))
            start = MARGIN + header(sheet, width - 2 * MARGIN).height
            across, down = width - 2 * MARGIN, height - MARGIN - start
            panel = (
                _panel(sheet, width, columns, bool(beside), "1:1", 1, sheet.view.bounds).height + TICK_ROOM
            )
            if panel < (down if beside else down / 2) and (beside < 2 or width > height):
                across, down = (
                    (across - beside * (COLUMN + GUTTER), down) if beside else (across, down - panel)
                )
                frame = MARGIN + TICK_ROOM, start + TICK_ROOM, across - 2 * TICK_ROOM, down - 2 * TICK_ROOM
                fits = max((right - left) / frame[2], (top - bottom) / frame[3]) * 1000 / zoom
                found = True
                yield _Layout((width, height), zoom, columns, bool(beside), frame, fits)
        zoom *= 0.9


def header(sheet: Sheet, width: float) -> Row:
    logo = logo_pixels(sheet.logo, 32, 14) if sheet.logo else None
    indent = logo[1] + 4 if logo else 0
    lines = [
        *([paragraph(sheet.office, width - indent, 9, colour=MUTED, most=2)] if sheet.office else []),
        paragraph(sheet.title, width - indent, 17, weight="bold", most=2),
        paragraph(sheet.subtitle, width - indent, 10.5, most=4),
        *(
            [paragraph(sheet.warning, width - indent, 9, weight="bold", colour=ALERT)]
            if sheet.warning
            else []
        ),
    ]
    words = stack(lines)
    height = max(words.height, logo[2] if logo else 0)

    def draw(page: Page, x: float, y: float) -> None:
        if logo:
            page.picture(x, y + (height - logo[2]) / 2, logo[1], logo[2], logo[0])
        words.draw(page, x + indent, y)
        page.line((x, x + width), (y + height + 2,) * 2, 0.8)

    return Row(height + 4, draw)


def _panel(
    sheet: Sheet,
    page_width: float,
    columns: int,
    is_beside: bool,
    scale_text: str,
    metres_a_unit: float,
    shown: Bounds,
) -> Row:
    pitch = COLUMN + GUTTER if is_beside else (page_width - 2 * MARGIN + GUTTER) / columns
    width = pitch - GUTTER
    rows = [
        *map_key(sheet.view, width, metres_a_unit),
        stack(
            [
                paragraph(scale_text, width, 8, weight="bold"),
                scale_and_north(metres_a_unit, width, sheet.view.north),
                Row(1),
            ]
        ),
        *([locator(sheet.view, shown, width)] if sheet.is_part else []),
        *(
            stack([paragraph(heading, width, 8, weight="bold"), paragraph(text, width, 6.8, most=50), GAP])
            for heading, text in sheet.notes
        ),
        stack([_signature(label, name, width) for label, name in sheet.signatures]),
    ]
    return side_by_side(rows, columns, pitch)


def _signature(label: str, name: str, width: float) -> Row:
    indent = max(17, text_width(label, 6.8) + 2)
    words = paragraph(name, width - indent, 7.5, most=3)
    height = words.height + 3 if name else 7

    def draw(page: Page, x: float, y: float) -> None:
        page.text(x, y + (4.65 if name else 5.5), label, 6.8, color=MUTED)
        if name:
            words.draw(page, x + indent, y + 2)
        else:
            page.line((x + indent, x + width), (y + 5.8,) * 2, 0.4, RULE)

    return Row(height, draw)
