"""Tables as an Excel workbook, in which text is never taken for a formula."""

import io
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from engine.errors import LimitError
from engine.io.printable import distinct, printable
from engine.progress import SILENT, Progress
from engine.text import tr, trn

ROWS_AT_ONCE = 2000
MOST_XLSX_ROWS = 1_048_575


def write_xlsx(path: Path, tables: Sequence[tuple[str, pd.DataFrame]], progress: Progress = SILENT) -> None:
    """One sheet for each title and table."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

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

    def cell(sheet: Any, value: Any, *, bold: bool = False) -> Any:
        value = _plain(value)
        if not (bold or (isinstance(value, str) and value.startswith(("=", "#")))):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.quotePrefix = "s", not bold
        if bold:
            text.font = Font(name="Calibri", size=11, bold=True)
        return text

    try:
        for done, (name, (_, table)) in enumerate(zip(names, tables, strict=True)):
            sheet = book.create_sheet(name)
            sheet.freeze_panes = "A2"
            for n, heading in enumerate(table.columns):
                longest = max(len(str(value)) for value in (heading, *table.iloc[:200, n]))
                sheet.column_dimensions[get_column_letter(n + 1)].width = min(longest + 2, 60)
            sheet.append([cell(sheet, str(heading), bold=True) for heading in table.columns])
            for number, row in enumerate(_decimal(table).itertuples(index=False, name=None)):
                if number % ROWS_AT_ONCE == 0:
                    progress.update((done + number / len(table)) / len(tables))
                sheet.append([cell(sheet, value) for value in row])
        book.save(packed := io.BytesIO())
    finally:
        # Each sheet is a temporary file until then.
        for sheet in book.worksheets:
            with suppress(Exception):
                sheet.close()
    path.write_bytes(packed.getbuffer())


def _decimal(table: pd.DataFrame) -> pd.DataFrame:
    """Widened as it is, a float32 of 0.1 would show as 0.100000001."""
    table = table.copy()
    for n, dtype in enumerate(table.dtypes):
        if dtype == "float32":
            table.isetitem(n, table.iloc[:, n].to_numpy().astype(str).astype(float))
    return table


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    if pd.isna(value) is True:
        return None
    if isinstance(value, date):
        if getattr(value, "tzinfo", None) or value.year < 1900:
            return value.isoformat()
        return value.date() if isinstance(value, pd.Timestamp) and value == value.normalize() else value
    value = value.item() if hasattr(value, "item") else value
    # A spreadsheet keeps 15 digits of a number, which would change a long identifier.
    if (isinstance(value, int) and abs(value) < 10**15) or (
        isinstance(value, float) and math.isfinite(value)
    ):
        return value
    return printable(str(value))
