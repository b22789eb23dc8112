"""The fields in which an inventory keeps its event dates and its types, and what they say of each landslide."""

import dataclasses
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.blanks import BLANKS
from engine.inventory.date_fields import date_fields
from engine.inventory.date_orders import Order
from engine.inventory.dates import read_years
from engine.inventory.fields import DATE
from engine.inventory.months import folded
from engine.inventory.movements import obvious_kind

TYPE_FIELD = re.compile(r"movement|mov_?typ|(?<![a-z])(type?|tipo|tipe|jenis|тип)(?![a-z])|slide_?type|类型")
FREE_TEXT = re.compile(r"name|nom|note|comment|remark|descr|obs|title|inventory|layer")
MOST_TYPES = 60
"""A field with more different values than this holds names or measures, and not types."""


def type_field(table: pd.DataFrame) -> str | None:
    """The field whose values name kinds of movement, or else the fullest that is named as a type."""

    def names_movements(name: str) -> bool:
        counts = table[name].value_counts() if table[name].dtype.kind == "O" else pd.Series()
        if len(counts) > MOST_TYPES or FREE_TEXT.search(folded(name)):
            return False
        known = [
            n
            for text, n in counts.items()
            if re.fullmatch(r"\D{1,40}", str(text)) and obvious_kind(str(text))
        ]
        return 2 * sum(known) > counts.sum()

    fields = [name for name in table.columns if name != "geometry" and table[name].notna().any()]
    ranks = {name: (names_movements(name), bool(TYPE_FIELD.search(folded(name)))) for name in fields}
    likely = [name for name in fields if any(ranks[name])]
    return max(likely, key=lambda name: (ranks[name], table[name].count()), default=None)


def tidy_labels(values: pd.Series) -> pd.Series:
    """Spellings that differ only in case, spaces or how accents are stored, as the commonest. Blanks are empty."""
    codes, distinct = pd.factorize(values.convert_dtypes().astype("string"))
    texts = (
        pd.Series(distinct, dtype="string").str.normalize("NFC").str.split().str.join(" ").astype("string")
    )
    texts = texts.mask(texts.str.lower().isin(BLANKS))
    counts = pd.Series(texts.array.take(codes, allow_fill=True)).value_counts()
    commonest = {text.casefold(): text for text in reversed(counts.index)}
    tidy = texts.map(lambda text: commonest[text.casefold()], na_action="ignore").astype("string")
    return pd.Series(tidy.array.take(codes, allow_fill=True), values.index, name=values.name)


@dataclasses.dataclass(frozen=True)
class FieldRoles:
    """Where an inventory keeps its event dates and its types. A row takes the first of them that it fills."""

    dates: Mapping[str, Order | None] = dataclasses.field(default_factory=dict)
    """Each with the order of day, month and year, if the user has stated it."""
    types: tuple[str, ...] = ()

    def years(self, table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
        """Each row's year, or NaN, and the texts that were no date."""
        years, unread = np.full(len(table), np.nan), list[str]()
        for name, order in self.dates.items():
            dates = read_years(table[name], order)
            years = np.where(np.isnan(years), dates.years, years)
            unread += dates.unread
        return years, unread

    def labels(self, table: pd.DataFrame) -> pd.Series:
        """Each row's type."""
        labels = pd.Series(None, table.index, "string")
        for name in self.types:
            labels = labels.fillna(table[name].convert_dtypes().astype("string"))
        return tidy_labels(labels)


def guessed_roles(table: pd.DataFrame) -> FieldRoles:
    dates = sorted(date_fields(table), key=lambda name: name.casefold() != DATE)
    return FieldRoles(dict.fromkeys(dates), tuple(filter(None, [type_field(table)])))
