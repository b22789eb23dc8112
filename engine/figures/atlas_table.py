"""The pages of an atlas that list its sheets. Call within `themed`."""

from collections.abc import Sequence

from engine.figures.page import Page, Row, paragraph, stack
from engine.figures.palette import INK, RULE
from engine.figures.sheet import MARGIN, Sheet, SheetLayout, header, write_page_number

NAME_WIDTH, FIGURE_WIDTH, PADDING = 60.0, 24.0, 1.2


def table_pages(
    sheet: Sheet, plan: SheetLayout, note: str, headings: Sequence[str], rows: Sequence[Sequence[str]]
) -> list[Row]:
    """What each page holds. The first column is of names, and the others of figures."""
    width, height = (side - 2 * MARGIN for side in plan.layout.size)
    pitch = min(FIGURE_WIDTH, (width - NAME_WIDTH) / (len(headings) - 1))
    top = [header(sheet, width), Row(2), paragraph(note, width, 8), Row(3), _line(headings, pitch, "bold")]
    pages = [list(top)]
    for line in (_line(row, pitch, "normal") for row in rows):
        if len(pages[-1]) > len(top) and stack([*pages[-1], line]).height > height:
            pages.append(list(top))
        pages[-1].append(line)
    return [stack(page) for page in pages]


def draw_table_page(content: Row, plan: SheetLayout, number: str) -> Page:
    page = Page(*plan.layout.size, plan.layout.zoom)
    content.draw(page, MARGIN, MARGIN)
    write_page_number(page, number)
    return page


def _line(cells: Sequence[str], pitch: float, weight: str) -> Row:
    widths = [NAME_WIDTH, *[pitch] * (len(cells) - 1)]
    words = [
        paragraph(cell, width - 2, 8, weight=weight, most=3, to_right=n > 0)
        for n, (cell, width) in enumerate(zip(cells, widths, strict=True))
    ]
    height = max(cell.height for cell in words) + 2 * PADDING

    def draw(page: Page, x: float, y: float) -> None:
        page.line((x, x + sum(widths)), (y + height,) * 2, 0.4, INK if weight == "bold" else RULE)
        for cell, width in zip(words, widths, strict=True):
            cell.draw(page, x, y + PADDING)
            x += width

    return Row(height, draw)
