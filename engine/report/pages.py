"""A4 pages on which text of any script can be set."""

import logging
from typing import Any

from fpdf import FPDF, image_parsing

from engine.figures.fonts import fonts_for, own_font
from engine.figures.page import LEADING, MM_A_POINT
from engine.figures.palette import ALERT, INK, MUTED, RULE
from engine.io.printable import one_line
from engine.report.content import TEXT_WIDTH, Report
from engine.text import number

MARGIN, TOP, BOTTOM = (210 - TEXT_WIDTH) / 2, 22.0, 297 - 20.0
BODY = 10.0
# Shaping is slow, and scripts before this point in Unicode do without it.
FIRST_SHAPED = "\u0300"
UNSHAPED = frozenset("–—‘’“”…•−≥≤→")

image_parsing.SETTINGS.compression_level = 2

# Missing letters are told as a notice.
logging.getLogger("fpdf").setLevel(logging.ERROR)
logging.getLogger("fontTools").setLevel(logging.ERROR)


class Pages(FPDF):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report, self.top = report, TOP
        self._heights: dict[tuple[str, float, str, float | None], float] = {}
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
            self.words(number(self.page_no()), 7.5, colour=MUTED, align="R", new_y="TOP")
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
        dry_run: bool = False,
        **options: Any,
    ) -> Any:
        """Returns the height."""
        text = one_line(text)
        shaped = any(letter >= FIRST_SHAPED for letter in set(text) - UNSHAPED)
        # A sentence of ours runs from the left even if it begins with a name that does not.
        self.set_text_shaping(
            shaped, direction="ltr" if any(map(str.isascii, filter(str.isalpha, text))) else None
        )
        self.set_font("text", style, size)
        self.set_text_color(colour)
        self.set_x(x)
        options = {"align": "L", "new_x": "LMARGIN", "new_y": "NEXT", **options}
        width, leading = width or MARGIN + TEXT_WIDTH - x, size * MM_A_POINT * LEADING * 1.06
        # fpdf's line breaking takes time with the square of a line's length.
        if self.get_string_width(text) > width:
            return self.multi_cell(width, leading, text, dry_run=dry_run, output="HEIGHT", **options)
        if not dry_run:
            self.cell(width, leading, text, **options)
        return leading

    def height(self, text: str, size: float = BODY, style: str = "", width: float | None = None) -> float:
        if not text:
            return 0.0
        if (key := (text, size, style, width)) not in self._heights:
            self._heights[key] = self.words(text, size, style, width=width, dry_run=True)
        return self._heights[key]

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
