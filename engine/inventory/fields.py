"""What the form records about a landslide, and how two records of one landslide become one."""

import dataclasses
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.inventory.dates import Order, date_fields, iso_text, read_date, read_years
from engine.inventory.months import folded
from engine.inventory.movements import obvious_kind
from engine.text import msg, tr
from engine.text.messages import Words
from engine.text.phrases.inventory import MOVEMENT_TYPES
from engine.text.typed import UnclearNumber, read_number

DATE, NOTES, PHOTOS = "date", "notes", "photos"
LABELS = {
    DATE: msg("Date"),
    "movement": msg("Movement"),
    "material": msg("Material"),
    "activity": msg("Activity"),
    "confidence": msg("Confidence"),
    NOTES: msg("Notes"),
    PHOTOS: msg("Photos"),
}
CHOICES = {
    "movement": tuple(MOVEMENT_TYPES),
    "material": ("rock", "debris", "earth"),
    "activity": ("active", "reactivated", "suspended", "dormant", "stabilised", "relict"),
    "confidence": ("certain", "probable", "possible"),
}
CHOICE_LABELS: dict[str, Words] = {
    **MOVEMENT_TYPES,
    "rock": msg("rock"),
    "debris": msg("debris"),
    "earth": msg("earth"),
    "active": msg("active"),
    "reactivated": msg("reactivated"),
    "suspended": msg("suspended"),
    "dormant": msg("dormant"),
    "stabilised": msg("stabilised"),
    "relict": msg("relict"),
    "certain": msg("certain"),
    "probable": msg("probable"),
    "possible": msg("possible"),
}
"""The form shows these, and stores the key, so that a file means the same in every language."""
SEPARATORS = {NOTES: "\n", PHOTOS: "; "}
TYPE_FIELD = re.compile(r"movement|mov_?typ|(?<![a-z])(type?|tipo|tipe|jenis|тип)(?![a-z])|slide_?type|类型")
FREE_TEXT = re.compile(r"name|nom|note|comment|remark|descr|obs|title|inventory|layer")
MOST_TYPES = 60
"""A field with more different values than this holds names or measures, and not types."""


def merged_values(records: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """The first value that any record has for each field. Notes and photos are all kept."""
    merged: dict[str, Any] = {}
    texts: dict[str, list[str]] = {}
    for record in records:
        for field, value in record.items():
            if pd.isna(value) or value == "":
                continue
            first = merged.setdefault(field, value)
            if field.casefold() in SEPARATORS and isinstance(value, str) and isinstance(first, str):
                texts.setdefault(field, []).append(value)
    for field, several in texts.items():
        if len(several) > 1:
            separator = SEPARATORS[field.casefold()]
            merged[field] = separator.join(dict.fromkeys(separator.join(several).split(separator)))
    return merged


def photo_names(value: object) -> list[str]:
    return [name for name in value.split(SEPARATORS[PHOTOS]) if name] if isinstance(value, str) else []


def typed_value(field: str, kind: str, text: str) -> str | int | float | None:
    """What a user typed, as a field of the SQL type `kind` holds it."""
    if not (text := text.strip()):
        return None
    if kind.startswith("DATE") or (field.casefold() == DATE and kind.startswith("TEXT")):
        return _typed_date(field, kind, text)
    if kind.startswith("TEXT"):
        return text
    if kind == "BOOLEAN":
        yes, no = (tr("yes").lower(), "yes", "true", "1"), (tr("no").lower(), "no", "false", "0")
        if text.lower() not in yes + no:
            raise InputError(
                tr("{field} cannot be {text}.", field=field, text=text), tr("Write yes or no."), field=field
            )
        return int(text.lower() in yes)
    whole = "INT" in kind
    number = read_number(text, whole=whole)
    if isinstance(number, UnclearNumber):
        raise InputError(tr("{field} cannot be {text}.", field=field, text=text), number.remedy, field=field)
    number = math.nan if isinstance(number, str) else number
    bits = {"TINYINT": 7, "SMALLINT": 15, "MEDIUMINT": 31}.get(kind, 63)
    if not abs(number) < (2**bits if whole else math.inf):
        if not whole:
            cause = tr("{field} cannot be {text}: this field is for numbers.", field=field, text=text)
        elif bits < 63:
            cause = tr(
                "{field} cannot be {text}: this field is for whole numbers below {limit:,}.",
                field=field,
                text=text,
                limit=2**bits,
            )
        else:
            cause = tr("{field} cannot be {text}: this field is for whole numbers.", field=field, text=text)
        raise InputError(cause, tr("Write the number without separators."), field=field)
    return number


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


def _typed_date(field: str, kind: str, text: str) -> str:
    try:
        span = read_date(text, field=field)
    except InputError as error:
        remedy = (
            tr("Write the year first, as in 2008-05-12, or the month's name.")
            if error.choices
            else error.remedy
        )
        raise InputError(error.cause, remedy, field=field) from error
    if kind.startswith("DATE") and span[0] != span[1]:
        raise InputError(
            tr("{field} accepts only complete dates.", field=field),
            tr("Write the date as in 2008-05-12."),
            field=field,
        )
    return iso_text(span) + "T00:00:00.000" * (kind == "DATETIME")
