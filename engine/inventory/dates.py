"""Dates as people keep them in an inventory: years, local spellings, spreadsheet serial numbers."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import get_args

import numpy as np
import pandas as pd

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.inventory.date_orders import Order
from engine.inventory.months import folded, month_named
from engine.text import listed, tr

ORDERS: tuple[Order, ...] = get_args(Order)

Span = tuple[date, date]
Readings = dict[Order, Span]

EARLIEST_YEAR = 1000
SPREADSHEET_EPOCH = date(1899, 12, 30)
_TIME_OF_DAY = re.compile(
    r"(t|\s+)\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?\s*([ap]\.? ?m\.?)?"
    r"\s*(z|utc|gmt|[a-z]{1,3}t|wib|wita)?\s*([+-]\d{1,2}(:?\d{2})?)?$"
)
_FILLER = re.compile("de|del|of|the|st|nd|rd|th|er|o|r|г|года|年|月|日|년|월|일")
_NO_DATE = BLANKS | {"0", "0.0", "unknown", "-9999", "9999"}


@dataclass(frozen=True)
class Dates:
    """The first and the last day that each value can mean: a year spans 365. NaT where there is no date."""

    first: np.ndarray
    last: np.ndarray
    unread: tuple[str, ...]
    """The distinct values that are neither blank nor a date."""

    @property
    def known(self) -> np.ndarray:
        return ~np.isnat(self.first)

    @property
    def years(self) -> np.ndarray:
        """NaN where there is no date. A span of several years counts in its last."""
        return np.where(self.known, self.last.astype("datetime64[Y]").astype(float) + 1970, np.nan)


def read_dates(values: pd.Series, order: Order | None = None, *, field: str = "date_order") -> Dates:
    """Where the column as a whole leaves day and month open, raise an `InputError` for the setting `field`."""
    return _read(values, order, field, lambda span: span)


def read_years(values: pd.Series, order: Order | None = None, *, field: str = "date_order") -> Dates:
    """Whole years only, and so without a question unless the year itself is in doubt."""
    return _read(values, order, field, lambda span: (_span(span[0].year)[0], _span(span[1].year)[1]))


def read_date(text: str, order: Order | None = None, *, field: str = "date") -> Span:
    """One date that a user typed."""
    dates = read_dates(pd.Series([text]), order, field=field)
    if not dates.known[0]:
        raise InputError(
            tr("'{text}' is not a date in the past.", text=text),
            tr("Write a year, a month or a day, as in 2008, 2008-05 or 2008-05-12."),
            field=field,
        )
    return dates.first[0].item(), dates.last[0].item()


def iso_text(span: Span) -> str:
    """The shortest spelling that can be read in one way only."""
    first, last = span
    if first == last:
        return first.isoformat()
    if (first.year, first.month) == (last.year, last.month):
        return first.isoformat()[:7]
    return str(first.year) if first.year == last.year else f"{first.year}-{last.year}"


def are_mostly_dates(values: Iterable[object]) -> bool:
    """Blanks aside, and in any order of day, month and year."""
    texts = [text for text in map(_text, values) if folded(text) not in _NO_DATE]
    return 2 * sum(bool(_readings(text)) for text in texts) > len(texts)


def _read(values: pd.Series, order: Order | None, field: str, rounded: Callable[[Span], Span]) -> Dates:
    codes, distinct = pd.factorize(values)
    texts = [_text(value) for value in distinct]
    readings = [{key: rounded(span) for key, span in _readings(text).items()} for text in texts]
    dated = [found for found in readings if found]
    # One 25/10 settles the order of its whole column; with a 10/25 beside it, nothing is settled.
    open_orders = [order] if order else [key for key in ORDERS if all(key in found for found in dated)]
    spans = np.full((len(texts) + 1, 2), "NaT", "datetime64[D]")
    for index, found in enumerate(readings):
        possible = {key: span for key, span in found.items() if key in open_orders} or found
        if len(set(possible.values())) == 1:
            spans[index] = next(iter(possible.values()))
        elif possible and not order:
            raise _ambiguity(values.name, texts[index], possible, field)
    unread = (text for text, span in zip(texts, spans, strict=False) if np.isnat(span[0]))
    return Dates(spans[codes, 0], spans[codes, 1], tuple(t for t in unread if folded(t) not in _NO_DATE))


def _ambiguity(name: object, text: str, possible: Readings, field: str) -> InputError:
    meanings = listed([f"{iso_text(span)} ({key})" for key, span in possible.items()], last="or")
    return InputError(
        tr("The date {text} can mean {meanings}.", text=text, meanings=meanings)
        if name is None
        else tr(
            "The date {text} in the field {field} can mean {meanings}.",
            text=text,
            field=name,
            meanings=meanings,
        ),
        tr("Choose the order of day, month and year."),
        field=field,
        choices=tuple(possible),
    )


def _text(value: object) -> str:
    return value.isoformat()[:10] if isinstance(value, date) else str(value).strip()


def _readings(text: str) -> Readings:
    """What the text means under each order that makes it a date."""
    text = _TIME_OF_DAY.sub("", folded(text))
    if stamp := re.fullmatch(r"(-?\d{11,14})(\.0+)?", text):
        return _valid((key, _time_stamp(stamp[1])) for key in ORDERS)
    if number := re.fullmatch(r"(\d{4,8})([.,]0+)?|(\d{5})[.,]\d+", text):
        return _valid((key, _number(number[1] or number[3])) for key in ORDERS)
    numbers = re.findall(r"\d+", text)
    months = [month_named(word) for word in re.findall(r"[^\W\d_]+", text) if not _FILLER.fullmatch(word)]
    if None in months or len(months) > 1 or re.search(r"[<>]|^-", text) or not numbers:
        return {}
    widths = [len(digits) for digits in numbers]
    if widths == [4, 4] and not months:
        start, end = (_readings(digits).get("year-first") for digits in numbers)
        return dict.fromkeys(ORDERS, (start[0], end[1])) if start and end and start <= end else {}
    return _valid((key, _arranged(numbers, months[0] if months else None, key)) for key in ORDERS)


def _number(digits: str) -> tuple[int, ...]:
    if len(digits) == 5:
        return (SPREADSHEET_EPOCH + timedelta(int(digits))).timetuple()[:3]
    parts = (digits[:4], digits[4:6], digits[6:]) if len(digits) != 7 else ()
    return tuple(int(part) for part in parts if part)


def _time_stamp(digits: str) -> tuple[int, ...]:
    """Year, month, day and time run together; or else milliseconds since 1970, as ArcGIS writes dates."""
    if re.fullmatch(r"(19|20)\d{10}(\d\d)?", digits):
        with suppress(ValueError):
            return datetime.strptime(digits[:12], "%Y%m%d%H%M").timetuple()[:3]
    return (
        (date(1970, 1, 1) + timedelta(milliseconds=int(digits))).timetuple()[:3]
        if len(digits) < 14 or digits[0] == "-"
        else ()
    )


def _arranged(numbers: list[str], month: int | None, order: Order) -> tuple[int, ...]:
    """Year, month and day, as far as they are given; nothing where they do not fit the order."""
    parts = len(numbers) + bool(month)
    full = [index for index, digits in enumerate(numbers) if len(digits) == 4]
    if parts > 3 or (not full and parts < 3):
        return ()
    at = full[0] if full else 0 if order == "year-first" else len(numbers) - 1
    if len(numbers[at]) not in (2, 4) or 0 < at < len(numbers) - 1:
        return ()
    year, rest = int(numbers[at]), [int(digits) for index, digits in enumerate(numbers) if index != at]
    if not full:
        year += 2000 if year + 2000 <= date.today().year else 1900
    if month:
        return (year, month, *rest)
    if at == 0 or len(rest) < 2 or order == "month-first":
        return (year, *rest)
    return (year, *reversed(rest)) if order == "day-first" else ()


def _valid(candidates: Iterable[tuple[Order, tuple[int, ...]]]) -> Readings:
    found = {}
    for order, parts in candidates:
        try:
            span = _span(*parts) if parts else None
        except (ValueError, OverflowError):
            continue
        if span and _is_past(span[0]):
            found[order] = span
    return found


def _span(year: int, month: int | None = None, day: int | None = None) -> Span:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    if day is None:
        return date(year, month, 1), date(year, month, monthrange(year, month)[1])
    return date(year, month, day), date(year, month, day)


def _is_past(day: date) -> bool:
    """With a year to spare for a wrong clock. Later years are those of another calendar, or mistakes."""
    return EARLIEST_YEAR <= day.year <= date.today().year + 1
