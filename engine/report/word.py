"""The report as a Word document, built on Word's own styles so that an office can restyle it."""

import io
import unicodedata
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.text.run import CT_R
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table
from docx.text.font import Font
from docx.text.paragraph import Paragraph

from engine.figures.page import logo_pixels
from engine.figures.palette import ALERT, INK, MUTED, RULE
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
from engine.text import tr
from engine.text.language import current_language

FONT = "Calibri"
# Points of type size, bold, colour, and points before and after.
STYLES = {
    "Normal": (10.5, False, INK, 0, 6),
    "Title": (22, True, INK, 0, 2),
    "Subtitle": (13, False, ACCENT, 0, 2),
    "Heading 1": (14, True, ACCENT, 14, 4),
    "Heading 2": (11.5, True, INK, 8, 3),
    "Caption": (9, False, MUTED, 6, 6),
    "List Bullet": (10.5, False, INK, 0, 4),
    "Footer": (8, False, MUTED, 0, 0),
    "Header": (8, True, ALERT, 0, 6),
    "Small": (9, False, INK, 0, 3),
    "Table Text": (9, False, INK, 2, 2),
}


def write_docx(report: Report, path: Path, progress: Progress = SILENT) -> None:
    document = docx.Document()
    _set_up(document, report)
    _letterhead(document, report)
    for n, block in enumerate(progress.each(report.blocks)):
        start = len(document.element.body) - 1
        _write(document, report, block)
        if isinstance(block, content.Paragraph | content.Alert) and opens_with_picture(report.blocks[n:]):
            document.element.body[start].get_or_add_pPr().keepNext_val = True
        # A break of its own would leave an empty page, after one that is full.
        if n and report.blocks[n - 1] == content.PageBreak():
            next(document.element.body[start].iter(qn("w:p"))).get_or_add_pPr().pageBreakBefore_val = True
    # An archive that fails on a full disk would fail again, with a traceback, as it is collected.
    document.save(packed := io.BytesIO())
    path.write_bytes(packed.getbuffer())


def _set_up(document: Document, report: Report) -> None:
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((210 - TEXT_WIDTH) / 2)
    about.title, about.author, about.comments, about.last_modified_by = report.title, report.author, "", ""
    about.language = current_language().code.replace("_", "-")
    about.created = about.modified = datetime.now(UTC)
    styles: Any = document.styles
    for name, (size, bold, colour, before, after) in STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, 1)
        for inherited in style.element.xpath(
            "w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs | w:pPr/w:contextualSpacing"
        ):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = FONT, Pt(size), bold
        style.font.color.rgb, style.font.cs_bold = _colour(colour), bold
        _size_other_scripts(style.font)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    _add_text(page.header.paragraphs[0], report.warning)
    footer = page.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(Mm(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    _add_text(footer, report.footer)
    footer.add_run("\t")
    _child(footer._p, "fldSimple", instr="PAGE")


def _letterhead(document: Document, report: Report) -> None:
    if report.logo:
        document.add_picture(io.BytesIO(report.logo), Mm(logo_pixels(report.logo, 40, 14)[1]))
    if report.office:
        _add_text(_paragraph(document), report.office, colour=MUTED)
    _add_text(_paragraph(document, "Title"), report.title)
    _add_text(_paragraph(document, "Subtitle"), report.subtitle)
    _add_text(_paragraph(document), report.byline, colour=MUTED)


def _write(document: Document, report: Report, block: Block) -> None:
    match block:
        case content.Heading(text, level):
            _add_text(_paragraph(document, f"Heading {level}"), text)
        case content.Paragraph(text, small):
            _add_text(_paragraph(document, "Small" if small else None), text)
        case content.Alert(text):
            _add_text(_paragraph(document), text, bold=True, colour=ALERT)
        case content.Bullets(texts):
            for text in texts:
                _add_text(_paragraph(document, "List Bullet"), text)
        case content.Findings(pairs):
            _table(document, pairs, (34, TEXT_WIDTH - 34), size=10, bold=(0,), rules=())
        case content.Numbers():
            _table(document, block.rows, block.widths, bold=(1, 3))
        case content.Tabulation():
            _caption(document, block).paragraph_format.keep_with_next = True
            extra = int(bool(block.colours))
            rows = [("",) * extra + row for row in (block.header, *block.rows)]
            widths, numeric = (SWATCH,) * extra + block.widths, (False,) * extra + block.numeric
            table = _table(document, rows, widths, block.size, numeric=numeric)
            for row, colour in zip(table.rows[1:], block.colours, strict=False):
                _child(row.cells[0]._tc.get_or_add_tcPr(), "shd", val="clear", fill=colour[1:])
            _child(table.rows[0]._tr.get_or_add_trPr(), "tblHeader")
            for cell in table.rows[0].cells:
                _child(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill=TINT[1:])
                cell.paragraphs[0].runs[0].bold = True
        case content.Picture():
            _picture(document, block)
        case content.FrontMatter():
            _paragraph(document).paragraph_format.space_after = Pt(12)
            half, sections = -(-len(report.sections) // 2), report.sections
            rows = list(zip_longest(sections[:half], sections[half:], fillvalue=""))
            _table(document, rows, [TEXT_WIDTH / 2] * 2, rules=("top",))
            _paragraph(document).paragraph_format.space_after = Pt(18)
            roles = [tr("{role}, with date", role=label) for label in SIGNATURES]
            for cell in _table(document, [roles], [TEXT_WIDTH / 3] * 3, 8, rules=()).rows[0].cells:
                borders = OxmlElement("w:pBdr")
                cell.paragraphs[0]._p.get_or_add_pPr().append(borders)
                _child(borders, "top", val="single", sz="4", space="2", color=MUTED[1:])


def _picture(document: Document, block: content.Picture) -> None:
    holder = _paragraph(document)
    holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    picture = holder.add_run().add_picture(io.BytesIO(block.image), Mm(block.width), Mm(block.height))
    picture._inline.docPr.set("descr", one_line(block.title))
    _caption(document, block)


def _paragraph(document: Document, style: str | None = None) -> Paragraph:
    """By its style's id, since python-docx searches all styles for a name."""
    paragraph = document.add_paragraph()
    paragraph._p.style = style and style.replace(" ", "")
    return paragraph


def _table(
    document: Document,
    rows: Sequence[Sequence[str]],
    widths: Sequence[float],
    size: float = 9,
    *,
    numeric: Sequence[bool] = (),
    bold: Sequence[int] = (),
    rules: Sequence[str] = ("top", "bottom", "insideH"),
) -> Table:
    table = document.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    borders, margins = OxmlElement("w:tblBorders"), OxmlElement("w:tblCellMar")
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)
    table._tbl.tblPr.find(qn("w:tblLayout")).addnext(margins)
    for side in rules:
        _child(borders, side, val="single", sz="4", color=RULE[1:])
    for side in ("left", "right"):
        _child(margins, side, w=str(Mm(CELL_PADDING).twips), type="dxa")

    @cache  # Copying a row is many times quicker than setting one up.
    def blank_row(*, stays_with_next: bool) -> Any:
        row = table.add_row()
        if rules:  # A paragraph of findings may be longer than a page, and Word would cut it off.
            _child(row._tr.get_or_add_trPr(), "cantSplit")
        for n, cell in enumerate(row.cells):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = "TableText"
            paragraph.paragraph_format.keep_with_next = stays_with_next or None
            if numeric and numeric[n]:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            font = _add_text(paragraph, "", bold=n in bold).font
            font.size = Pt(size)
            _size_other_scripts(font)
        table._tbl.remove(row._tr)
        return row._tr

    together = len(rows) if len(rows) < 12 else 3
    for number, texts in enumerate(rows, 1):
        table._tbl.append(row := deepcopy(blank_row(stays_with_next=bool(rules) and number < together)))
        for run, text in zip(list(row.iter(qn("w:r"))), texts, strict=True):
            _fill(run, text)
    _paragraph(document, "Table Text")
    return table


def _caption(document: Document, block: content.Picture | content.Tabulation) -> Paragraph:
    caption = _paragraph(document, "Caption")
    _add_text(caption, block.title, bold=True, colour=INK)
    if block.caption:
        caption.add_run().add_break()
        _add_text(caption, block.caption)
    return caption


def _add_text(paragraph: Paragraph, text: str, *, bold: bool = False, colour: str | None = None) -> Any:
    run = paragraph.add_run()
    if bold:
        run.bold = run.font.cs_bold = True
    if colour:
        run.font.color.rgb = _colour(colour)
    _fill(run._r, text)
    return run


def _fill(run: CT_R, text: str) -> None:
    run.add_t(one_line(text))
    # Word orders right-to-left words rightly only in a run that says so.
    directions = {unicodedata.bidirectional(letter) for letter in set(text)}
    if directions & {"R", "AL"} and "L" not in directions:
        Font(run).rtl = True


def _size_other_scripts(font: Any) -> None:
    """Word keeps a size of its own for Arabic, Indic and Thai letters."""
    size = font.element.rPr.sz
    size.addnext(OxmlElement("w:szCs", dict(size.attrib)))


def _child(parent: Any, tag: str, **attributes: str) -> None:
    parent.append(OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()}))


def _colour(colour: str) -> RGBColor:
    return RGBColor.from_string(colour[1:].upper())
