"""A CSV file or a workbook as a table of text, however people lay it out."""

import csv
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Collection
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError

from engine.blanks import BLANKS, ERROR_CELLS
from engine.errors import InputError
from engine.io.coordinates import headed_pairs, parse_coordinate, plain_coordinate, without_thousands
from engine.io.files import WORKBOOK_SUFFIXES
from engine.io.shape_cells import parse_shape
from engine.io.text import encoding_errors
from engine.limits import require_bytes, require_features
from engine.progress import SILENT, Progress
from engine.text import tr

HEADER_SEARCH_ROWS = 50
ONE_COLUMN = "\x1f"
SEPARATORS = ",;\t| " + ONE_COLUMN
Rows = list[list[str]]

# An outline in one cell can be long.
csv.field_size_limit(2**30)


def read_table_file(
    path: Path, sheet: str | None, encoding: str | None, progress: Progress = SILENT
) -> pd.DataFrame:
    """Every cell is text or empty. The index is the row's number in the file."""
    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    rows = _sheet_rows(path, sheet) if is_workbook else _text_rows(path, encoding)
    progress.check()
    if not any(map(any, rows)):
        raise InputError(tr("{path} is empty.", path=path), tr("Choose another file."), field="file")
    return _body(path, rows, _layout(rows)[1])


def typed(column: pd.Series) -> pd.Series:
    """Numbers where a whole column plainly holds them. Codes like 007, and 1,234, stay as typed."""
    texts = column.dropna()
    if len(texts) and texts.isin(["True", "False"]).all():  # as a workbook's yes and no arrive
        return (texts == "True").astype("boolean").reindex(column.index)
    texts = texts[~texts.str.lower().isin(BLANKS)].str.replace(r"(?<=\d)\s(?=\d{3}\b)", "", regex=True)
    (texts,) = without_thousands([texts])
    number = re.compile(r"[-+]?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?")
    with_comma = texts[texts.str.contains(",")]
    ambiguous = len(with_comma) and with_comma.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
    if texts.empty or ambiguous or not texts.str.fullmatch(number).all():
        return column
    numbers = pd.to_numeric(texts.str.replace(",", "."))
    has_gaps = numbers.dtype.kind == "i" and len(numbers) < len(column)
    return (numbers.astype("Int64") if has_gaps else numbers).reindex(column.index)


def _text_rows(path: Path, encoding: str | None) -> Rows:
    try:
        require_bytes(path.name, path.stat().st_size)
        with path.open("rb") as file:
            lines = sum(piece.count(b"\n") for piece in iter(partial(file.read, 2**20), b""))
        require_features(path.name, lines - 1, 0)
        with encoding_errors(path, encoding):
            text = unicodedata.normalize("NFC", path.read_text(encoding or "utf-8-sig")) + "\n"
        stream = io.StringIO(re.sub(r'\A"?sep=."?(?=\n)', "", text))

        def rows(separator: str, most: int | None = None) -> Rows:
            stream.seek(0)
            return list(islice(csv.reader(stream, delimiter=separator, skipinitialspace=True), most))

        separator = max(SEPARATORS, key=lambda mark: _layout(rows(mark, HEADER_SEARCH_ROWS))[0])
        return _closed_rows(path, rows(separator), separator)
    except (OSError, csv.Error) as error:
        raise InputError(
            tr("{path} cannot be read as a table ({error}).", path=path, error=error),
            tr("Save it again as CSV."),
            field="file",
        ) from error


def _closed_rows(path: Path, rows: Rows, separator: str) -> Rows:
    """A quote that is never closed would swallow every later row into one cell."""
    last = rows[-1][-1] if rows[-1] else ""
    if last.endswith("\n") and any(separator in line for line in last.split("\n")[1:]):
        raise InputError(
            tr("Row {row} of {path} opens a quote and never closes it.", row=len(rows), path=path),
            tr("Close or remove the quote."),
            field="file",
        )
    return rows


def _sheet_rows(path: Path, wanted: str | None) -> Rows:
    try:
        require_bytes(path.name, path.stat().st_size)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of how pandas calls it
            book = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    except (OSError, ValueError, CalamineError) as error:
        raise InputError(
            tr("{path} cannot be read as a workbook.", path=path),
            tr("Save it again as XLSX or CSV."),
            field="file",
        ) from error
    sheets = {
        name: table.fillna("").replace(" 00:00:00$", "", regex=True).to_numpy().tolist()
        for name, table in book.items()
        if len(table)
    }
    if wanted in sheets:
        return sheets[wanted]
    ranks = {name: _layout(rows)[0][0] for name, rows in sheets.items()}
    likely = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if not sheets or (wanted is None and len(likely) == 1):
        return sheets[likely[0]] if sheets else []
    raise _which_sheet(path, wanted, likely if wanted is None else sheets)


def _which_sheet(path: Path, wanted: str | None, sheets: Collection[str]) -> InputError:
    return InputError(
        tr("{path} has several sheets.", path=path)
        if wanted is None
        else tr("{path} has no sheet '{sheet}'.", path=path, sheet=wanted),
        tr("Choose one of: {choices}.", choices=", ".join(sheets)),
        field="layer",
        choices=tuple(sheets),
    )


def _layout(rows: Rows) -> tuple[tuple[int, int], int]:
    """How much the rows look like a table of places, and which row holds the headings: -1 if none does."""
    head = [[cell.strip() for cell in row] for row in rows[:HEADER_SEARCH_ROWS]]
    for index, row in enumerate(head):
        if any(pair.is_plain for pair in headed_pairs(row)):
            return (4, 0), index
    places = [index for index, row in enumerate(head) if _may_hold_a_place(row)]
    above = range(places[0] if places else len(head))
    start = max(above, key=lambda index: _as_headings(head[index], index), default=-1)
    if not places:
        return (0, len(head[start]) if head else 0), start
    width = max(len(head[index]) for index in places)
    if start < 0 or not any(head[start]):
        return (1, width), -1
    has_shapes = any(parse_shape(cell) is not None for cell in head[places[0]])
    named = has_shapes or bool(headed_pairs(head[start]))
    return (2 + named if width <= len(head[start]) else 0, width), start


def _as_headings(row: list[str], index: int) -> tuple[int, bool, int]:
    """A faulty first row of values must not pass for the headings, and nor must a title."""
    words = [cell for cell in row if cell and not math.isfinite(parse_coordinate(cell))]
    return len(words), not re.search(r"\d", "".join(row)), -index if len(words) > 1 else index


def _may_hold_a_place(row: list[str]) -> bool:
    numbers = sum(math.isfinite(parse_coordinate(plain_coordinate(cell))) for cell in row if len(cell) < 40)
    return numbers > 1 or any(parse_shape(cell) is not None for cell in row)


def _body(path: Path, rows: Rows, start: int) -> pd.DataFrame:
    first = rows[start] if start >= 0 else [""] * max(map(len, rows))
    header = [" ".join(cell.replace("\ufeff", "").split()) for cell in first]
    body = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            raise InputError(
                tr("Row {row} of {path} has more values than there are headings.", row=number, path=path),
                tr("Put quotes around values that hold the separator, such as numbers with decimal commas."),
                field="file",
            )
        if any(cells) and cells[: len(header)] != header:
            body[number] = (cells + [""] * len(header))[: len(header)]
    names: list[str] = []
    for index, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{index}")
    table = pd.DataFrame.from_dict(body, orient="index", columns=names, dtype="str")
    table = table.mask(table.isin(["", *map(str.upper, ERROR_CELLS)]))
    unused = [
        name for name, given in zip(names, header, strict=True) if not given and table[name].isna().all()
    ]
    return table.drop(columns=unused).rename(columns={"geometry": "geometry_text"})
