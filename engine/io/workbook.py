"""Tables as an Excel workbook, in which text is never taken for a formula.

openpyxl writes all but the rows below the headings, for which it takes ten times as long.
"""

import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from engine.errors import LimitError
from engine.io.archives import deflated_entry
from engine.io.column_texts import Column, column_texts, joined_rows, widened
from engine.io.printable import distinct, printable
from engine.progress import SILENT, Progress
from engine.text import tr, trn

ROWS_AT_ONCE = 5000
MOST_XLSX_ROWS, LONGEST_TEXT = 1_048_575, 32_767
EMPTY_CELL = b'"/>'


def write_xlsx(path: Path, tables: Sequence[tuple[str, pd.DataFrame]], progress: Progress = SILENT) -> None:
    """One sheet for each title and table."""
    for title, table in tables:
        if len(table) > MOST_XLSX_ROWS:
            raise LimitError(
                trn(
                    "'{title}' has {count:,} row, and a workbook can have at most {most:,}.",
                    "'{title}' has {count:,} rows, and a workbook can have at most {most:,}.",
                    len(table),
                    title=title,
                    most=MOST_XLSX_ROWS,
                ),
                tr("Export it as CSV."),
            )
    book = Workbook(write_only=True)
    book.properties.creator = "Scarpline"
    names = distinct(
        [re.sub(r"[\\/*?:\[\]']", " ", printable(title)).strip() or tr("Table") for title, _ in tables], 31
    )
    for name, (_, table) in zip(names, tables, strict=True):
        _add_headings(book.create_sheet(name), table)
    spell = _speller(book.worksheets[0])
    book.save(frame := io.BytesIO())
    rows = {
        sheet.path.lstrip("/"): (table, n / len(tables), (n + 1) / len(tables))
        for n, (sheet, (_, table)) in enumerate(zip(book.worksheets, tables, strict=True))
    }
    with ZipFile(frame) as parts, ZipFile(path, "w") as archive:
        for name in parts.namelist():
            before, end, after = parts.read(name).partition(b"</sheetData>")
            with deflated_entry(archive, name) as file:
                file.write(before)
                if end:
                    table, first, last = rows[name]
                    file.writelines(_rows(table, spell, progress.part(first, last)))
                file.write(end + after)


def _add_headings(sheet: Any, table: pd.DataFrame) -> None:
    sheet.freeze_panes, cells = "A2", []
    for n, (heading, column) in enumerate(table.items()):
        longest = max(len(str(value)) for value in (heading, *column.iloc[:200]))
        sheet.column_dimensions[get_column_letter(n + 1)].width = min(longest + 2, 60)
        cells.append(cell := WriteOnlyCell(sheet, printable(str(heading))))
        cell.data_type, cell.font = "s", Font(name="Calibri", size=11, bold=True)
    sheet.append(cells)


def _rows(table: pd.DataFrame, spell: Callable[[Any], bytes], progress: Progress) -> Iterator[bytes]:
    for start in progress.each(range(0, len(table), ROWS_AT_ONCE)):
        rows = table.iloc[start : start + ROWS_AT_ONCE]
        numbers = [b"%d" % (start + 2 + n) for n in range(len(rows))]
        columns: list[Column] = [b'<row r="', numbers, b'">']
        for n, (_, column) in enumerate(rows.items()):
            letters = get_column_letter(n + 1).encode()
            columns += [b'<c r="' + letters, numbers, column_texts(widened(column), spell, EMPTY_CELL)]
        yield joined_rows([*columns, b"</row>"], len(rows))


def _speller(sheet: Any) -> Callable[[Any], bytes]:
    """It gives what follows a cell's address. The workbook gets the styles that it needs."""
    day, moment, quoted = (WriteOnlyCell(sheet, value) for value in (date.today(), datetime.now(), ""))
    quoted.quotePrefix = True
    day_style, moment_style, quoted_style = day.style_id, moment.style_id, quoted.style_id

    def spell(value: Any) -> bytes:
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, bool):
            return b'" t="b"><v>%d</v></c>' % value
        # A spreadsheet keeps 15 digits of a number, which would change a long identifier.
        if (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, int) and abs(value) < 10**15
        ):
            return b'"><v>%r</v></c>' % value
        if isinstance(value, date) and value.year >= 1900 and not getattr(value, "tzinfo", None):
            style = moment_style if isinstance(value, datetime) and value.time() != time() else day_style
            return b'" s="%d"><v>%r</v></c>' % (style, to_excel(value))
        text = printable(value.isoformat() if isinstance(value, date) else str(value))[:LONGEST_TEXT]
        style = quoted_style if text.startswith(("=", "#")) else 0
        letters = escape(text, quote=False).replace("\r", "&#13;").encode()
        return b'" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>' % (style, letters)

    return spell
