"""A setting's table, from a CSV file whose first line names the columns."""

import csv
import re
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.text import quoted, tr
from engine.workflow.settings import Setting

SEPARATORS = ",;\t"
GUARD = re.compile(r"(?:^|(?<=;))'(?=[=+\-@])")
"""What an export puts before text that a spreadsheet would take for a formula."""


def read_table(path: Path, setting: Setting) -> list[dict[str, Any]]:
    """An empty cell takes its column's default. The values are left for the settings to check."""
    lines = _lines(path, setting)
    separator = max(SEPARATORS, key=(lines[0] if lines else "").count)
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=separator)]
    except csv.Error as error:
        raise _no_table(path, setting) from error
    headings, *body = [row for row in rows if any(row)] or [[]]
    columns = _columns(path, setting, headings)
    if not body:
        cause = tr("{path} has no rows under its first line.", path=path)
        raise InputError(cause, tr("Check that the whole file was copied."), field=setting.name)
    table = []
    for number, row in enumerate(body, 1):
        if any(row[len(columns) :]):
            raise InputError(
                tr("Row {row} of {path} has more cells than there are columns.", row=number, path=path),
                tr("Put double quotes around text that contains a comma."),
                field=setting.name,
            )
        cells = zip(columns, row, strict=False)
        table.append({column.name: _value(column, text, separator) for column, text in cells if text})
    return table


def _lines(path: Path, setting: Setting) -> list[str]:
    try:
        return re.sub(r"\Asep=.", "", path.read_text("utf-8-sig")).lstrip("\n").splitlines(keepends=True)
    except UnicodeDecodeError as error:
        raise _no_table(path, setting) from error
    except OSError as error:
        raise InputError(
            tr("{path} cannot be read ({reason}).", path=path, reason=error.strerror),
            tr("Name a CSV file with the columns {columns}.", columns=quoted(setting.columns)),
            field=setting.name,
        ) from error


def _no_table(path: Path, setting: Setting) -> InputError:
    return InputError(
        tr("{path} is not a table in UTF-8 text.", path=path), tr("Save it as CSV UTF-8."), field=setting.name
    )


def _columns(path: Path, setting: Setting, headings: list[str]) -> list[Setting]:
    known = {name.strip("_"): column for name, column in setting.columns.items()}
    remedy = tr("Name the columns in the first line, each once: {columns}.", columns=quoted(known))
    while headings and not headings[-1]:
        headings = headings[:-1]
    names = [re.sub("[ -]", "_", heading.casefold()) for heading in headings]
    if not names:
        raise InputError(tr("{path} is empty.", path=path), remedy, field=setting.name)
    for heading, name in zip(headings, names, strict=True):
        if name not in known or names.count(name) > 1:
            cause = tr("The column '{column}' of {path} is unknown or repeated.", column=heading, path=path)
            raise InputError(cause, remedy, field=setting.name)
    return [known[name] for name in names]


def _value(column: Setting, text: str, separator: str) -> Any:
    text = GUARD.sub("", text.removesuffix("%").strip() if column.unit == "%" else text)
    # A spreadsheet parts cells with semicolons where the comma is the decimal mark.
    return text.replace(",", ".") if column.value_type is float and separator == ";" else column.chosen(text)
