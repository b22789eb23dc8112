"""Find and order landslides by what their fields hold."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from engine.inventory import ID
from engine.inventory.edits import Features
from engine.inventory.months import folded
from engine.io.row_filter import filter_rows
from engine.text import tr

_OPERATOR = re.compile(r"[=<>]|\s(like\s+'|in\s*\(|between\s+[\d']|is\s+(not\s+)?null)", re.IGNORECASE)


def is_condition(text: str) -> bool:
    return bool(_OPERATOR.search(text))


def find_landslides(features: Features, fields: list[str], text: str) -> list[int]:
    """The ids that meet an SQL condition, or whose fields hold every one of some words."""
    if is_condition(text):
        table = pd.DataFrame([feature.values for feature in features.values()], list(features), fields)
        return filter_rows(table.assign(**{ID: table.index}), text, tr("this inventory")).index.tolist()
    words = folded(text).split()
    rows = {id_: " ".join(map(str, (id_, *feature.values.values()))) for id_, feature in features.items()}
    plain = {id_: row.lower() if row.isascii() else folded(row) for id_, row in rows.items()}
    return [id_ for id_, row in plain.items() if all(word in row for word in words)]


def in_order(values: Mapping[int, Any], descending: bool) -> list[int]:
    """The ids by their values. Empty ones come last either way."""
    filled = {id_: value for id_, value in values.items() if value is not None}
    if not all(isinstance(value, int | float) for value in filled.values()):
        filled = {id_: str(value).casefold() for id_, value in filled.items()}
    return sorted(filled, key=filled.__getitem__, reverse=descending) + [i for i in values if i not in filled]
