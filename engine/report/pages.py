"""A4 pages on which text of any script can be set."""

import logging
from functools import partial
from typing import cast

from fpdf import FPDF
from fpdf.fonts import TTFFont
from fpdf.image_datastructures import RasterImageInfo

from engine.figures.artists import MM_A_POINT
from engine.figures.fonts import fonts_for, own_font
from engine.figures.page import LEADING, wrap
from engine.figures.palette import ALERT, INK, MUTED, RULE
from engine.io import png
from engine.io.printable import one_line
from engine.report.content import TEXT_WIDTH, Report
from engine.text import number

MARGIN, TOP, BOTTOM = (210 - TEXT_WIDTH) / 2, 22.0, 297 - 20.0
BODY = 10.0
# Shaping is slow. Our own font has every letter before this point in Unicode, and they do without it.
FIRST_SHAPED = "\u0180"
UNSHAPED = frozenset("–—‘’“”…•−≥≤→")

# Missing letters are told as a notice.
logging.getLogger("fpdf").setLevel(logging.ERROR)
logging.getLogger("fontTools").setLevel(logging.ERROR)


class Pages(FPDF):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report, self.top = report, TOP
        self._widths: dict[tuple[str, str], float] = {}
        self.set_margins(MARGIN, TOP)
        self.set_auto_page_break(True, self.h - BOTTOM)
        self.alias_nb_pages("")  # or {nb} in a name would become the number of pages
        self.c_margin = 0
        self.add_font("text", "", own_font())
        self.add_font("text", "B", own_font(bold=True))
        fallbacks = fonts_for(report.text)[0]
        for n, font in enumerate(fallbacks):
            self.add_font(f"fallback{n}", "", font.path, collection_font_number=font.face_index)
        self.set_fallback_fonts([f"fallback{n}" for n in range(len(fallbacks))], exact_match=False)
        # The PDF needs none of the tables for shaping, and fontTools would read them through before it drops them.
        self._fonts = cast(dict[str, TTFFont], self.fonts)
        for added in self._fonts.values():
            for table in {"GDEF", "GPOS", "GSUB"} & set(added.ttfont.keys()):
                del added.ttfont[table]

    def header(self) -> None:
        """The first page has the warning in its letterhead."""
        if self.report.warning and self.page > 1:
            with self.local_context():
                self.set_y(10)
                self.words(self.report.warning, 8, "B", colour=ALERT)
            self.top = max(self.y + 4, TOP)
            self.set_y(self.top)

    def footer(self) -> None:
        with self.local_context():
            self.set_y(BOTTOM + 7)
            self.rule(self.y - 1.5)
            self.words(number(self.page_no()), 7.5, colour=MUTED, align="R", stay=True)
            self.words(self.report.footer, 7.5, colour=MUTED, width=TEXT_WIDTH - 8)

    def words(
        self,
        text: str,
        size: float = BODY,
        style: str = "",
        *,
        colour: str = INK,
        x: float = MARGIN,
        width: float | None = None,
        align: str = "L",
        stay: bool = False,
        link: int | None = None,
    ) -> None:
        """Moves below them, unless told to `stay`."""
        width, leading, top = width or MARGIN + TEXT_WIDTH - x, _leading(size), self.y
        lines, is_plain = self._lines(text, size, style, width), self._choose_font(text, size, style)
        self.set_text_color(colour)
        for line in lines:
            if self.will_page_break(leading):
                self.add_page()
            if is_plain and link is None:
                indent = width - self._width(line, size, style) if align == "R" else 0
                self.text(x + indent, self.y + leading / 2 + 0.3 * self.font_size, line)
            else:
                self.set_x(x)
                self.cell(width, leading, line, align=align, link=link)
            self.set_y(self.y + leading)
        if stay:
            self.set_y(top)

    def height(self, text: str, size: float = BODY, style: str = "", width: float = TEXT_WIDTH) -> float:
        return len(self._lines(text, size, style, width)) * _leading(size) if text else 0.0

    def _lines(self, text: str, size: float, style: str, width: float) -> list[str]:
        return wrap(one_line(text), width, partial(self._width, size=size, style=style))

    def _width(self, text: str, size: float, style: str) -> float:
        if (key := (text, style)) not in self._widths:
            if _is_plain(text):
                font = self._fonts[f"text{style}"]
                self._widths[key] = sum(font.cw[ord(letter)] for letter in text) / 1000 * MM_A_POINT
            else:
                with self.local_context():
                    self._choose_font(text, size, style)
                    self._widths[key] = self.get_string_width(text) / size
        return self._widths[key] * size

    def _choose_font(self, text: str, size: float, style: str) -> bool:
        """Returns whether the text is plain."""
        # A sentence of ours runs from the left even if it begins with a name that does not.
        direction = "ltr" if any(map(str.isascii, filter(str.isalpha, text))) else None
        self.set_text_shaping(not (is_plain := _is_plain(text)), direction=direction)
        self.set_font("text", style, size)
        return is_plain

    def image_source(self, file: bytes) -> bytes | str:
        """What `image` takes for a picture's file. fpdf would unpack a PNG, only to pack it again."""
        if not file.startswith(png.SIGNATURE):
            return file
        images, (width, height, data) = self.image_cache.images, png.packed_rows(file)
        images[name := f"picture {len(images)}"] = RasterImageInfo(
            i=len(images) + 1, usages=0, w=width, h=height, data=data,
            cs="DeviceRGB", bpc=8, f="FlateDecode", dp=f"/Predictor 15 /Colors 3 /Columns {width}",
        )  # fmt: skip
        return name

    def rule(
        self, y: float, colour: str = RULE, width: float = 0.15, span: tuple[float, float] = (0, TEXT_WIDTH)
    ) -> None:
        self.set_draw_color(colour)
        self.set_line_width(width)
        self.line(MARGIN + span[0], y, MARGIN + span[1], y)

    @property
    def room(self) -> float:
        return BOTTOM - self.y

    def need(self, height: float) -> None:
        if height > self.room and self.y > self.top:
            self.add_page()


def _is_plain(text: str) -> bool:
    return text.isascii() or all(letter < FIRST_SHAPED for letter in set(text) - UNSHAPED)


def _leading(size: float) -> float:
    return size * MM_A_POINT * LEADING * 1.06
