"""Shapes in classes by a field of types or of dates."""

from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.figures.colours import ramp_colours
from engine.figures.palette import GREY, TYPE_COLOURS
from engine.inventory.dates import read_years
from engine.inventory.roles import tidy_labels
from engine.project import Category, Style
from engine.text import tr
from engine.text.phrases.inventory import MOVEMENT_TYPES, OTHER_OR_UNKNOWN

OTHER = ""
MOST_PERIODS = 8


def grouped(style: Style, by: Literal["type", "year"], values: pd.Series) -> Style:
    """A class's value is a type in lower case, or a period such as `2005/2009`. The rest are `OTHER`."""
    classes = _types(values) if by == "type" else _periods(values, style)
    if not classes:
        raise InputError(
            tr("The field '{field}' is empty.", field=values.name)
            if by == "type"
            else tr("The field '{field}' contains no dates.", field=values.name),
            tr("Choose another field."),
            field="field",
        )
    fill = style.fill if style.grouping else max(style.fill, 0.7)
    if (style.grouping, style.field) == (by, values.name):
        classes = _in_earlier_colours(classes, style)
    others = [one for one in style.classes if one.value == OTHER]
    classes += others or [Category(value=OTHER, label=OTHER_OR_UNKNOWN, colour=GREY)]
    changes = {"grouping": by, "field": values.name, "classes": tuple(classes), "fill": fill}
    return style.model_copy(update=changes)


def class_values(values: pd.Series, style: Style) -> np.ndarray:
    found = np.full(len(values), OTHER, object)
    known = [str(one.value) for one in style.classes if one.value != OTHER]
    if style.grouping == "type":
        types = tidy_labels(values).astype("string").str.lower()
        return types.where(types.isin(known), OTHER).to_numpy(object)
    # A date typed later may be open to two readings.
    with suppress(InputError):
        years = read_years(values, style.date_order).years
        for period in known:
            first, last = map(int, period.split("/"))
            found[(years >= first) & (years <= last)] = period
    return found


def _in_earlier_colours(classes: list[Category], style: Style) -> list[Category]:
    """A type keeps its colour as others come and go. Periods keep theirs while all of them stay."""
    earlier = {one.value: one for one in style.classes if one.value != OTHER}
    if style.grouping == "year":
        return list(earlier.values()) if list(earlier) == [one.value for one in classes] else classes
    taken = {earlier[one.value].colour for one in classes if one.value in earlier}
    free = (colour for colour in TYPE_COLOURS if colour not in taken)
    return [earlier.get(one.value) or one.model_copy(update={"colour": next(free)}) for one in classes]


def _types(values: pd.Series) -> list[Category]:
    """The commonest first."""
    counts = tidy_labels(values).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return [
        Category(value=label.lower(), label=MOVEMENT_TYPES.get(label, label), colour=colour)
        for label, colour in zip(counts.index, TYPE_COLOURS, strict=False)
    ]


def _periods(values: pd.Series, style: Style) -> list[Category]:
    """Single years if they are few, and else periods with equally many of those years. The latest is lightest."""
    years = read_years(values, style.date_order, field="field").years
    distinct = np.unique(years[~np.isnan(years)]).astype(int)
    if not len(distinct):
        return []
    periods = np.array_split(distinct, min(len(distinct), MOST_PERIODS))
    colours = ramp_colours("viridis")[np.linspace(0, 235, len(periods)).astype(int)]
    return [
        Category(
            value=f"{period[0]}/{period[-1]}",
            label=f"{period[0]}–{period[-1]}" if len(period) > 1 else str(period[0]),
            colour=f"#{bytes(colour[:3]).hex()}",
        )
        for period, colour in zip(periods, colours, strict=True)
    ]
