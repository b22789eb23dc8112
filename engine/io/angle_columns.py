"""A latitude or longitude that is spread over several columns: degrees, minutes, seconds and hemisphere."""

import re
from dataclasses import dataclass

import pandas as pd

MINUTES = re.compile(r"m|mm|mins?|minut\w*|menit|dakika|分|мин\w*|['′’]")
SECONDS = re.compile(r"s|ss|se[ckg]s?|se[ckg][ou]nd\w*|detik|saniye|秒|сек\w*|[\"″”]")
HEMISPHERE = re.compile(r"h|hem\w*|ns|sn|ew|we|eo|ref|dir\w*|card\w*|[nsewo]")
UNNAMED = re.compile(r"column_\d+")
# O is west in Spanish, Portuguese, French and Italian.
EAST_WEST = r"e|east|este|leste|est|bt|东经?", r"w|west|o|oeste|ouest|ovest|bb|西经?"
NORTH_SOUTH = r"n|north|norte|nord|lu|北纬?", r"s|south|su[rld]|ls|南纬?"


@dataclass(frozen=True)
class AngleColumns:
    minutes: str | None
    seconds: str | None
    negative: pd.Series
    """The rows that a column, or the heading itself, puts in the south or the west."""


def heading_words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[经纬]度)", " ", heading)
    return re.findall(r"[^\W_]+|['′’\"″”]", spaced.casefold())


def angle_columns(
    table: pd.DataFrame, degrees: str, axis_words: list[str], sides: tuple[str, str], *, whole: bool
) -> AngleColumns:
    """The columns that go with `degrees`: named after its axis, or else standing beside it.

    Only `whole` degrees have minutes. Beside others, `lat_min` is the edge of a box.
    """
    headings = list(table.columns)

    def own_words(heading: str) -> list[str]:
        return [word for word in heading_words(heading) if word not in axis_words and not word.isdigit()]

    def find(part: re.Pattern[str], beside: list[int], among: list[str]) -> str | None:
        fitting = [
            h for h in among if h != degrees and own_words(h) and all(map(part.fullmatch, own_words(h)))
        ]
        named = [h for h in fitting if set(heading_words(h)) & set(axis_words)]
        near = [headings[index] for index in beside if 0 <= index < len(headings)]
        return next(
            iter(named + [h for h in near if h in fitting or (h in among and UNNAMED.fullmatch(h))]), None
        )

    def holds(heading: str, pattern: str) -> bool:
        counts = table[heading].value_counts()
        return bool(2 * counts[counts.index.str.fullmatch(pattern, case=False)].sum() > counts.sum())

    at = headings.index(degrees)
    lettered = [h for h in headings if holds(h, "|".join(sides))]
    # A heading is believed whatever stands under it, so that an odd cell is reported and not passed over.
    parts = [
        h
        for h in headings
        if whole and h not in lettered and (not UNNAMED.fullmatch(h) or holds(h, r"-?\d.*"))
    ]
    minutes = find(MINUTES, [at + 1], parts)
    seconds = find(SECONDS, [headings.index(minutes) + 1], parts) if minutes else None
    last = headings.index(seconds or minutes or degrees)
    apart = [h for h in lettered if re.fullmatch(r"hem\w*|ns|ew|eo", "".join(own_words(h)))]
    if side := find(HEMISPHERE, [last + 1, at - 1], lettered) or next(iter(apart), None):
        return AngleColumns(minutes, seconds, table[side].str.fullmatch(sides[1], case=False, na=False))
    positive, negative = (any(re.fullmatch(side, word) for word in own_words(degrees)) for side in sides)
    return AngleColumns(minutes, seconds, pd.Series(negative and not positive, table.index))
