"""Tables as CSV, in which text is never taken for a formula."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.io.column_texts import column_texts, widened
from engine.progress import SILENT, Progress

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

ROWS_AT_ONCE = 5000
# Where lists are parted by semicolons, a spreadsheet starts a new cell after each.
FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r])|(?<=;)(?=[=+\-@])")
NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+([eE][+-]?\d+)?%?")


def write_csv(path: Path, table: pd.DataFrame, progress: Progress = SILENT) -> None:
    columns = [_cells(column) for _, column in progress.part(0, 0.5).each(list(table.items()))]

    def rows() -> Iterable[Iterable[object]]:
        yield (inert(str(name)) for name in table.columns)
        for start in progress.part(0.5, 1).each(range(0, len(table), ROWS_AT_ONCE)):
            yield from zip(
                *(column[start : start + ROWS_AT_ONCE].tolist() for column in columns), strict=True
            )

    write_rows(path, rows())


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Text must be `inert`. Excel needs the byte-order mark."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")
        csv.writer(file).writerows(rows)


def inert(value: object) -> object:
    """CSV cannot mark a cell as text, so an apostrophe does."""
    return FORMULA.sub("'", value) if isinstance(value, str) and not NUMBER.fullmatch(value) else value


def _cells(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "M":  # Without the time of day, unless some have one.
        column = column.astype(str).where(column.notna())
    return column_texts(widened(column), inert if column.dtype.kind == "O" else str, "")
