"""Shapes in classes by a field of types or of dates."""

from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.figures.colours import ramp_colours
from engine.figures.palette import GREY, TYPE_COLOURS
from engine.inventory.dates import read_years
from engine.inventory.fields import tidy_labels
from engine.project import Category, Style
from engine.text import tr
from engine.text.phrases.inventory import OTHER_OR_UNKNOWN

OTHER = ""
MOST_PERIODS = 8


def grouped(style: Style, by: Literal["type", "year"], values: pd.Series) -> Style:
    """A class's value is a type in lower case, or a period such as `2005/2009`. The rest are `OTHER`."""
    classes = _types(values) if by == "type" else _periods(values)
    if not classes:
        raise InputError(
            tr("The field '{field}' is empty.", field=values.name)
            if by == "type"
            else tr("The field '{field}' holds no dates.", field=values.name),
            tr("Choose another field."),
            field="field",
        )
    style = style.model_copy(
        update={"grouping": by, "field": values.name, "classes": tuple(classes), "fill": max(style.fill, 0.7)}
    )
    if (class_values(values, style) == OTHER).any():
        classes.append(Category(value=OTHER, label=OTHER_OR_UNKNOWN, colour=GREY))
    return style.model_copy(update={"classes": tuple(classes)})


def class_values(values: pd.Series, style: Style) -> np.ndarray:
    found = np.full(len(values), OTHER, object)
    known = [str(one.value) for one in style.classes if one.value != OTHER]
    if style.grouping == "type":
        types = tidy_labels(values).astype("string").str.lower()
        return types.where(types.isin(known), OTHER).to_numpy(object)
    # A date typed later may be open to two readings.
    with suppress(InputError):
        years = read_years(values).years
        for period in known:
            first, last = map(int, period.split("/"))
            found[(years >= first) & (years <= last)] = period
    return found


def _types(values: pd.Series) -> list[Category]:
    """The commonest first."""
    counts = tidy_labels(values).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return [
        Category(value=label.lower(), label=label, colour=colour)
        for label, colour in zip(counts.index, TYPE_COLOURS, strict=False)
    ]


def _periods(values: pd.Series) -> list[Category]:
    """Single years if they are few, and else periods with equally many of those years. The latest is lightest."""
    years = read_years(values, field="field").years
    distinct = np.unique(years[~np.isnan(years)]).astype(int)
    if not len(distinct):
        return []
    periods = np.array_split(distinct, min(len(distinct), MOST_PERIODS))
    colours = ramp_colours("plasma")[np.linspace(0, 225, len(periods)).astype(int)]
    return [
        Category(
            value=f"{period[0]}/{period[-1]}",
            label=f"{period[0]}–{period[-1]}" if len(period) > 1 else str(period[0]),
            colour=f"#{bytes(colour[:3]).hex()}",
        )
        for period, colour in zip(periods, colours, strict=True)
    ]
