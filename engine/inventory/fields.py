"""What the form records about a landslide, and how two records of one landslide become one."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from engine.errors import InputError
from engine.inventory.dates import iso_text, read_date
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
