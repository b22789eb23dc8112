"""A table's values as text, for the formats that are written as text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Column = bytes | Sequence[bytes | memoryview] | np.ndarray
"""One text for all rows, or one for each."""


def column_texts(column: pd.Series, spell: Callable[[Any], object], empty: object) -> np.ndarray:
    """`spell(value)` for each row, or `empty`. A value that comes many times is spelled once."""
    if column.dtype == object:  # It may hold lists, or both 1 and True.
        known = column.notna().to_numpy()
        codes, values = np.where(known, known.cumsum() - 1, -1), column[known]
    else:
        codes, values = column.factorize()
    return np.array([*map(spell, values.tolist()), empty], object)[codes]


def widened(column: pd.Series) -> pd.Series:
    """Widened as it is, a float32 of 0.1 would show as 0.100000001."""
    return column.astype(str).astype(float) if column.dtype == "float32" else column


def joined_rows(columns: Sequence[Column], count: int) -> bytes:
    """Row after row."""
    cells = np.empty((count, len(columns)), object)
    for n, column in enumerate(columns):
        cells[:, n] = np.fromiter(column, object) if isinstance(column, list) else np.array(column, object)
    return b"".join(cells.ravel().tolist())
