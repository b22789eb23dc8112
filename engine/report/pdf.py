"""The report as a PDF."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine import __version__
from engine.figures.fonts import missing_font_notice
from engine.figures.page import logo_pixels
from engine.figures.palette import ALERT, INK, MUTED
from engine.io.printable import one_line
from engine.progress import SILENT, Progress
from engine.report import content
from engine.report.content import (
    ACCENT,
    CELL_PADDING,
    SIGNATURES,
    SWATCH,
    TEXT_WIDTH,
    TINT,
    Block,
    Report,
    opens_with_picture,
)
from engine.report.pages import BODY, BOTTOM, MARGIN, Pages
from engine.text import number, tr
from engine.text.language import current_language

SMALL, SPACE = 8.5, 2.6
# A picture shrinks this far rather than leave a gap.
SMALLEST_PICTURE = 0.75
# A table up to this height, in millimetres, is kept on one page.
UNBROKEN_TABLE = 90


def write_pdf(report: Report, path: Path, progress: Progress = SILENT) -> None:
    if missing := missing_font_notice(report.text):
        progress.notice(missing)
    pages = Pages(report)
    pages.set_title(f"{report.title}: {report.subtitle}")
    pages.set_author(report.author or report.office)
    pages.set_creator(f"Scarpline {__version__}")
    pages.set_lang(current_language().code.replace("_", "-"))
    pages.add_page()
    _letterhead(pages)
    contents_at, starts = (0, 0.0), []
    blocks = report.blocks
    for n in progress.part(0, 0.9).each(range(len(blocks))):
        block = blocks[n]
        if isinstance(block, content.Heading):
            pages.need(_lead(pages, blocks[n:]))
            starts += [(pages.page, pages.y)] * (block.level == 1)
        if isinstance(block, content.FrontMatter):
            contents_at = _front_matter(pages)
        elif isinstance(block, content.Picture) and not contents_at[0]:
            below = blocks[n + 1] if content.FrontMatter() in blocks[n:] else None
            spare = sum(_table_heights(pages, below)) + 5 if isinstance(below, content.Tabulation) else 0
            # A table too long to share the page follows on the next.
            fits = pages.room - spare > block.height * SMALLEST_PICTURE + 20
            _picture(pages, block, spare * fits, smallest=0.4)
        else:
            _write(pages, block)
    if contents_at[0]:
        _contents(pages, contents_at, starts)
    path.write_bytes(pages.output())


def _write(pages: Pages, block: Block) -> None:
    match block:
        case content.Heading(text, level):
            pages.ln((5 if level == 1 else 2) * (pages.y > pages.top))
            pages.start_section(one_line(text), level - 1)
            pages.words(text, 14 if level == 1 else 11, "B", colour=ACCENT if level == 1 else INK)
            pages.ln(1.5)
            return
        case content.PageBreak():
            pages.need(BOTTOM)
            return
        case content.Paragraph(text, small):
            pages.need(min(pages.height(text, SMALL if small else BODY), 15))
            pages.words(text, SMALL if small else BODY)
            pages.ln(-1.0 * small)
        case content.Alert(text):
            pages.need(pages.height(text, style="B"))
            pages.words(text, style="B", colour=ALERT)
        case content.Bullets(texts):
            for text in texts:
                pages.need(pages.height(text, width=TEXT_WIDTH - 5))
                pages.words("•", colour=ACCENT, stay=True)
                pages.words(text, x=MARGIN + 5)
                pages.ln(1.3)
        case content.Findings(pairs):
            for label, text in pairs:
                _row(pages, (label, text), (34, TEXT_WIDTH - 34), 9.5, styles="B ", ruled=False)
        case content.Numbers():
            _numbers(pages, block)
        case content.Tabulation():
            _table(pages, block)
        case content.Picture():
            _picture(pages, block)
    pages.ln(SPACE)


def _lead(pages: Pages, blocks: Sequence[Block]) -> float:
    """The room that a heading needs, so as not to stand alone at the foot of a page."""
    match blocks[0] if blocks else None:
        case content.Heading():
            return 13 + _lead(pages, blocks[1:])
        case content.Picture() as picture:
            return picture.height * SMALLEST_PICTURE + _caption_height(pages, picture) + 4
        case content.Bullets(texts):
            return min(sum(pages.height(text, width=TEXT_WIDTH - 5) + 1.3 for text in texts), UNBROKEN_TABLE)
        case content.Tabulation() as table:
            return min(table.rough_height + 5, UNBROKEN_TABLE)
        case content.Paragraph(text) | content.Alert(text) if pages.page > 1 and opens_with_picture(blocks):
            return pages.height(text) + SPACE + _lead(pages, blocks[1:])
        case content.Paragraph(text) if blocks[1:] and isinstance(
            blocks[1], content.Heading | content.Tabulation
        ):
            return min(pages.height(text) + SPACE + _lead(pages, blocks[1:]), 2 * UNBROKEN_TABLE)
    return 22


def _letterhead(pages: Pages) -> None:
    report, top, width, height = pages.report, pages.y - 6, 0.0, 0.0
    if report.logo:
        _, width, height = logo_pixels(report.logo, 40, 20)
        pages.image(io.BytesIO(report.logo), MARGIN + TEXT_WIDTH - width, top, width, height)
    pages.set_y(top)
    beside = TEXT_WIDTH - width - 5
    if report.office:
        pages.words(report.office, 10.5, colour=MUTED, width=beside)
    pages.words(report.title, 21, "B", width=beside)
    pages.words(report.subtitle, 13, colour=ACCENT, width=beside)
    pages.words(report.byline, 9.5, colour=MUTED, width=beside)
    if report.warning:
        pages.words(report.warning, 10, "B", colour=ALERT)
    pages.set_y(max(pages.y, top + height) + 2.5)
    pages.rule(pages.y, ACCENT, 0.5)


def _front_height(report: Report) -> float:
    return 4.4 * -(-len(report.sections) // 2) + 20


def _front_matter(pages: Pages) -> tuple[int, float]:
    """Leave room for the contents, whose page numbers are not known yet, and return where."""
    height, third = _front_height(pages.report), TEXT_WIDTH / 3
    pages.need(height)
    top = BOTTOM - height if pages.page <= 2 else pages.y
    where = pages.page, top
    for n, label in enumerate(SIGNATURES):
        pages.rule(top + height - 4.5, MUTED, span=(n * third, (n + 1) * third - 6))
        pages.set_y(top + height - 4)
        pages.words(tr("{role}, with date", role=label), 7.5, colour=MUTED, x=MARGIN + n * third)
    return where


def _contents(pages: Pages, where: tuple[int, float], starts: list[tuple[int, float]]) -> None:
    last, half, rows = pages.page, TEXT_WIDTH / 2, -(-len(starts) // 2)
    pages.page = where[0]
    pages.current_font_is_set_on_page = False
    pages.rule(where[1])
    for n, (title, (page, y)) in enumerate(zip(pages.report.sections, starts, strict=True)):
        pages.set_y(where[1] + 2.5 + n % rows * 4.4)
        place: dict[str, Any] = {"x": MARGIN + n // rows * half, "width": half - 6, "stay": True}
        pages.words(title, SMALL, link=pages.add_link(y, page=page), **place)
        pages.words(number(page), SMALL, colour=MUTED, align="R", **place)
    pages.page = last
    pages.current_font_is_set_on_page = False


def _numbers(pages: Pages, numbers: content.Numbers) -> None:
    pages.need(min(len(numbers.rows) * 6.2, 60))
    pages.rule(pages.y)
    for row in numbers.rows:
        _row(pages, row, numbers.widths, SMALL, styles=" B")


def _table_heights(pages: Pages, table: content.Tabulation) -> list[float]:
    """Of its caption, its header and each row."""
    head = _row_height(pages, table.header, table.widths, table.size, "B")
    rows = (_row_height(pages, row, table.widths, table.size) for row in table.rows)
    return [_caption_height(pages, table) + 3, head, *rows]


def _table(pages: Pages, table: content.Tabulation) -> None:
    look: dict[str, Any] = {
        "widths": table.widths,
        "size": table.size,
        "indent": SWATCH * bool(table.colours),
    }
    caption, head, *heights = _table_heights(pages, table)
    whole = caption + head + sum(heights)
    pages.need(whole if whole < UNBROKEN_TABLE else whole - sum(heights[4:]))
    pages.ln(1.5)
    _caption(pages, table)
    pages.ln(1.2)
    for n, (row, height) in enumerate(zip(table.rows, heights, strict=True)):
        if n == 0 or height > pages.room:
            pages.need(head + height)
            pages.set_fill_color(TINT)
            pages.rect(MARGIN, pages.y, TEXT_WIDTH, head, "F")
            _row(pages, table.header, styles="B", numeric=table.numeric, height=head, **look)
        if table.colours:
            pages.set_fill_color(table.colours[n])
            pages.set_draw_color(MUTED)
            pages.rect(MARGIN + CELL_PADDING, pages.y + 1.2, SWATCH - CELL_PADDING, 3.4, "DF")
        _row(pages, row, numeric=table.numeric, height=height, **look)
    pages.ln(1.5)


def _row_height(
    pages: Pages, cells: Sequence[str], widths: Sequence[float], size: float, styles: str = " "
) -> float:
    """`styles` has a letter for each cell, or one for all."""
    return 1.8 + max(
        pages.height(cell, size, styles[n % len(styles)].strip(), width - 2 * CELL_PADDING)
        for n, (cell, width) in enumerate(zip(cells, widths, strict=True))
    )


def _row(
    pages: Pages,
    cells: Sequence[str],
    widths: Sequence[float],
    size: float,
    *,
    styles: str = " ",
    numeric: Sequence[bool] = (),
    ruled: bool = True,
    height: float | None = None,
    indent: float = 0,
) -> None:
    height = height or _row_height(pages, cells, widths, size, styles)
    pages.need(height)
    top, x = pages.y, MARGIN + indent + CELL_PADDING * ruled
    for n, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        pages.set_y(top + 0.9)
        align = "R" if numeric and numeric[n] else "L"
        pages.words(
            cell, size, styles[n % len(styles)].strip(), x=x, width=width - 2 * CELL_PADDING, align=align
        )
        x += width
    pages.set_y(top + height)
    if ruled:
        pages.rule(pages.y)


def _picture(
    pages: Pages, picture: content.Picture, spare: float = 0, smallest: float = SMALLEST_PICTURE
) -> None:
    below = _caption_height(pages, picture) + 4 + spare
    pages.need(picture.height * smallest + below)
    scale = min(1.0, (pages.room - below) / picture.height)
    width, height = picture.width * scale, picture.height * scale
    x = MARGIN + (TEXT_WIDTH - width) / 2
    pages.image(pages.image_source(picture.image), x, pages.y + 1, width, height, alt_text=picture.title)
    pages.set_y(pages.y + height + 2)
    _caption(pages, picture)
    pages.ln(1.5)


def _caption(pages: Pages, block: content.Picture | content.Tabulation) -> None:
    pages.words(block.title, SMALL, "B")
    if block.caption:
        pages.words(block.caption, SMALL, colour=MUTED)


def _caption_height(pages: Pages, block: content.Picture | content.Tabulation) -> float:
    return pages.height(block.title, SMALL, "B") + pages.height(block.caption, SMALL)
