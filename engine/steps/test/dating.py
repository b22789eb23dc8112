"""One inventory cut in two by its dates."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.inventory import ID
from engine.inventory.dates import Dates, read_date, read_dates
from engine.inventory.roles import FieldRoles
from engine.progress import Progress
from engine.steps.test.settings import TestSettings
from engine.text import abridged, tr
from engine.text.phrases.training import NOT_DATES, UNDATED

EARLIER_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class Split:
    field: str
    until: str
    earlier: np.ndarray
    later: np.ndarray
    """Ids. A landslide whose date is unknown, or could lie on either side, is in neither."""
    years: pd.Series
    """By id."""
    years_after: float
    """From the split to the last landslide."""


def split_by_date(
    table: pd.DataFrame, roles: FieldRoles, settings: TestSettings, progress: Progress
) -> Split:
    field = _date_field(table, settings.date_field, tuple(roles.dates))
    order = settings.date_order or roles.dates.get(field)
    dates = read_dates(table[field], order)
    ends = np.unique(dates.last[dates.known])
    if len(ends) < 2:
        raise InputError(
            tr("The field {field} has only one date to split by.", field=field)
            if len(ends)
            else tr("The field {field} has no dates to split by.", field=field),
            tr("Choose a field with the date or year of each landslide."),
            field="date_field",
        )
    if settings.until:
        last = np.datetime64(read_date(settings.until, order, field="until")[1])
    else:
        shares = (
            np.searchsorted(np.sort(dates.last[dates.known]), ends[:-1], side="right") / dates.known.sum()
        )
        last = ends[np.abs(shares - EARLIER_SHARE).argmin()]
    earlier, later = dates.last <= last, dates.first > last
    until = str(last).removesuffix("-12-31")
    if not earlier.any() or not later.any():
        raise InputError(
            tr(
                "{earlier:,} landslides are dated up to {until}, and {later:,} after it.",
                earlier=earlier.sum(),
                until=until,
                later=later.sum(),
            ),
            tr("Choose a date from {first} to {last}.", first=str(ends[0]), last=str(ends[-2])),
            field="until",
        )
    if undated := int((~earlier & ~later).sum()):
        progress.notice(UNDATED(count=undated, until=until))
        if dates.unread:
            progress.notice(NOT_DATES(values=abridged(dates.unread, 6)))
    ids, after = table[ID].to_numpy(), (ends[-1] - last) / np.timedelta64(1, "D") / 365.25
    return Split(field, until, ids[earlier], ids[later], _years(table, dates), float(after))


def years_of(table: pd.DataFrame, roles: FieldRoles) -> pd.Series:
    """By id. Empty unless one field plainly holds the dates: a test needs none, and so asks no question."""
    if len(roles.dates) == 1:
        with suppress(InputError):
            return pd.Series(roles.years(table)[0], table[ID].to_numpy())
    return pd.Series(dtype=float)


def _years(table: pd.DataFrame, dates: Dates) -> pd.Series:
    return pd.Series(dates.years, table[ID].to_numpy())


def _date_field(table: pd.DataFrame, given: str | None, likely: tuple[str, ...]) -> str:
    fields = [str(name) for name in table.columns.drop(ID)]
    if found := [name for name in fields if name == given] or [
        n for n in fields if n.lower() == (given or "").lower()
    ]:
        return found[0]
    if not given and len(likely) == 1:
        return likely[0]
    raise InputError(
        tr("The inventory has no field {field}.", field=given)
        if given
        else tr("It is not clear which field contains the dates."),
        tr("Choose one of: {names}.", names=", ".join(likely or fields))
        if fields
        else tr("Add a later inventory instead."),
        field="date_field",
        choices=tuple(likely),
    )
