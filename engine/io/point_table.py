"""Points from a CSV file or a spreadsheet, as people type them."""

import csv
import io
import re
import zipfile
from functools import partial
from pathlib import Path

import geopandas as gpd
import pandas as pd

from engine.errors import InputError
from engine.io.coordinates import BLANKS, find_axes, parse_coordinates, without_thousands
from engine.io.files import WORKBOOK_SUFFIXES
from engine.io.text import encoding_errors
from engine.limits import require_bytes, require_features
from engine.progress import SILENT, Progress
from engine.text import tr

HEADER_SEARCH_ROWS = 50
TOTALS = r"(grand |sub)?(totals?|sum|mean|average):?"


def read_point_table(
    path: Path, sheet: str | None, encoding: str | None, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    """The index is the row's number in the file. A row without coordinates has no geometry."""
    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    rows = _sheet_rows(path, sheet) if is_workbook else _text_rows(path, encoding)
    start = _header_row(rows)
    if start is None:
        raise InputError(
            tr("{path} has no columns that are headed as coordinates.", path=path),
            tr("Head its two coordinate columns x and y, Easting and Northing, or Longitude and Latitude."),
            field="file",
        )
    progress.check()
    table = _body(path, rows, start)
    progress.check()
    axes = find_axes(list(table.columns))
    assert axes
    # A sum under a column of coordinates is no place.
    totals = table.iloc[:, 0].str.fullmatch(TOTALS, case=False, na=False)
    x, y = parse_coordinates(table.mask(totals, axis=0), axes, path)
    points = gpd.GeoSeries(gpd.points_from_xy(x, y), table.index).where(x.notna() & y.notna())
    for name in table.columns:
        progress.check()
        table[name] = x if name == x.name else y if name == y.name else _typed(table[name])
    return gpd.GeoDataFrame(table.rename(columns={"geometry": "geometry_text"}), geometry=points)


def _text_rows(path: Path, encoding: str | None) -> list[list[str]]:
    try:
        require_bytes(path.name, path.stat().st_size)
        with path.open("rb") as file:
            lines = sum(piece.count(b"\n") for piece in iter(partial(file.read, 2**20), b""))
        require_features(path.name, lines - 1, 0)
        with encoding_errors(path, encoding):
            text = path.read_text(encoding or "utf-8-sig") + "\n"
        for delimiter in ",;\t| ":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            head = [row for _, row in zip(range(HEADER_SEARCH_ROWS), reader, strict=False)]
            if _header_row(head) is not None:
                return _closed_rows(path, head + list(reader), delimiter)
    except (OSError, csv.Error) as error:
        raise InputError(
            tr("{path} cannot be read as a table ({error}).", path=path, error=error),
            tr("Save it again as CSV."),
            field="file",
        ) from error
    return []


def _closed_rows(path: Path, rows: list[list[str]], delimiter: str) -> list[list[str]]:
    """A quote that is never closed would swallow every later row into one cell."""
    if (
        rows[-1]
        and any(delimiter in line for line in rows[-1][-1].split("\n")[1:])
        and rows[-1][-1].endswith("\n")
    ):
        raise InputError(
            tr("Row {row} of {path} opens a quote and never closes it.", row=len(rows), path=path),
            tr("Close or remove the quote."),
            field="file",
        )
    return rows


def _sheet_rows(path: Path, wanted: str | None) -> list[list[str]]:
    try:
        book = pd.read_excel(
            path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(
            tr("{path} cannot be read as a workbook.", path=path),
            tr("Save it again as XLSX or CSV."),
            field="file",
        ) from error
    sheets = {
        name: rows
        for name, table in book.items()
        if _header_row(rows := table.to_numpy().tolist()) is not None
    }
    if wanted in sheets:
        return sheets[wanted]
    if not sheets or (wanted is None and len(sheets) == 1):
        return next(iter(sheets.values()), [])
    cause = (
        tr("{path} has several sheets with coordinates.", path=path)
        if wanted is None
        else tr("{path} has no sheet '{sheet}' with coordinates.", path=path, sheet=wanted)
    )
    raise InputError(
        cause,
        tr("Choose one of: {choices}.", choices=", ".join(sheets)),
        field="layer",
        choices=tuple(sheets),
    )


def _header_row(rows: list[list[str]]) -> int | None:
    return next((index for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if find_axes(row)), None)


def _body(path: Path, rows: list[list[str]], start: int) -> pd.DataFrame:
    header = [" ".join(cell.replace("\ufeff", "").split()) for cell in rows[start]]
    body = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            raise InputError(
                tr(
                    "Row {row} of {path} has more values than there are headings, so its columns are uncertain.",
                    row=number,
                    path=path,
                ),
                tr("Put quotes around values that hold the separator, such as numbers with decimal commas."),
                field="file",
            )
        if any(cells) and cells[: len(header)] != header:
            body[number] = (cells + [""] * len(header))[: len(header)]
    names: list[str] = []
    for index, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{index}")
    table = pd.DataFrame.from_dict(body, orient="index", columns=names, dtype="str").replace("", None)
    return table.drop(
        columns=[
            name for name, given in zip(names, header, strict=True) if not given and table[name].isna().all()
        ]
    )


def _typed(column: pd.Series) -> pd.Series:
    """Numbers where a whole column plainly holds them. Codes like 007, and 1,234, stay as typed."""
    texts = column.dropna()
    texts = texts[~texts.str.lower().isin(BLANKS)].str.replace(r"(?<=\d)\s(?=\d{3}\b)", "", regex=True)
    (texts,) = without_thousands([texts])
    number = re.compile(r"[-+]?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?")
    with_comma = texts[texts.str.contains(",")]
    ambiguous = len(with_comma) and with_comma.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
    if texts.empty or ambiguous or not texts.str.fullmatch(number).all():
        return column
    return pd.to_numeric(texts.str.replace(",", ".")).reindex(column.index)
