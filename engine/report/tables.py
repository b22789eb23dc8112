"""A table as the text and the column widths in which it is printed."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.figures.content import decimal_places
from engine.io.printable import one_line
from engine.report.content import LETTER, PADDING, SWATCH, TEXT_WIDTH, Tabulation
from engine.text import number, sentences, tr

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 24, 12, 2000
MOST_DECIMALS = 4
NUMBER = re.compile(r"[-+−<>≥≤ ]*\d[\d,.\s]*%?|")


def tabulate(
    title: str, caption: str, frame: pd.DataFrame, most_rows: int = MOST_ROWS, colours: Sequence[str] = ()
) -> Tabulation:
    shown = frame.iloc[:most_rows, :MOST_COLUMNS]
    if len(shown) < len(frame):
        cut = tr(
            "These are the first {kept} of {total:,} rows.",
            kept=len(shown),
            total=len(frame),
        )
        caption = sentences(caption, cut)
    if frame.shape[1] > MOST_COLUMNS:
        cut = tr(
            "These are the first {kept} of {total:,} columns.",
            kept=MOST_COLUMNS,
            total=frame.shape[1],
        )
        caption = sentences(caption, cut)
    header = tuple(one_line(name, 80) for name in shown.columns)
    columns = [_texts(shown.iloc[:, n], names_rows=n == 0) for n in range(len(header))]
    numeric = tuple(n > 0 and all(map(NUMBER.fullmatch, column)) for n, column in enumerate(columns))
    size, widths = _fit(header, columns, TEXT_WIDTH - SWATCH * bool(colours))
    return Tabulation(
        title,
        caption.strip(),
        header,
        tuple(zip(*columns, strict=True)),
        numeric,
        widths,
        size,
        tuple(colours),
    )


def _texts(column: pd.Series, *, names_rows: bool) -> list[str]:
    """Numbers in a column share their decimals. Those that name rows, such as years, are not grouped."""

    def is_number(value: object) -> bool:
        return (
            isinstance(value, int | float | np.number) and not isinstance(value, bool) and not pd.isna(value)
        )

    def text(value: Any) -> str:
        if is_number(value):
            return number(value, f"{separator}.{decimals}f")
        if isinstance(value, bool | np.bool_):
            return tr("yes") if value else tr("no")
        return "" if pd.isna(value) is True else one_line(value, LONGEST_CELL)

    numbers = np.array([value for value in column if is_number(value)], float)
    places = decimal_places(numbers)
    decimals, separator = MOST_DECIMALS if places is None else places, "" if names_rows else ","
    return [text(value) for value in column]


def _fit(header: tuple[str, ...], columns: list[list[str]], width: float) -> tuple[float, tuple[float, ...]]:
    """Each column gets room for its longest word, and the rest goes to those that would wrap most."""
    words = [
        max(map(len, " ".join((name, *column)).split()), default=1)
        for name, column in zip(header, columns, strict=True)
    ]
    least = np.minimum(words, 24) + 1
    lines = [
        max((len(name) // 2 + 2, *map(len, column))) for name, column in zip(header, columns, strict=True)
    ]
    wanted = np.clip(lines, least, 90)
    room = width - PADDING * len(header)
    size = float(np.clip(room / (least.sum() * LETTER), 6, 8.5))
    letters = room / (size * LETTER)
    if least.sum() < letters < wanted.sum():
        wanted = least + (wanted - least) * (letters - least.sum()) / (wanted - least).sum()
    elif letters <= least.sum():
        wanted = least
    return size, tuple((wanted * room / wanted.sum() + PADDING).tolist())
