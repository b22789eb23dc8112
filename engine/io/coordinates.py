"""Coordinates as they are headed and typed in field tables."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.io.angle_columns import EAST_WEST, NORTH_SOUTH, angle_columns, heading_words
from engine.text import tr

# Degrees come first: they place a point without a stated coordinate system.
AXIS_WORDS = (
    (
        "longitude lon long lng longitud longitudine boylam bujur 经度 долгота",
        "latitude lat latitud latitudine enlem lintang 纬度 широта",
    ),
    ("x xcoord coordx utmx x坐标", "y ycoord coordy utmy y坐标"),
    ("easting eastings east este rechtswert utme e", "northing northings north norte hochwert utmn n"),
    # Beside other coordinates, these are a landslide's length and width.
    ("länge", "breite"),
)
QUALIFIERS = re.compile(
    r"point|gps|location|utm(\d+[ns]?)?|wgs\d*|(19)?84|\d+[ns]|[ck]oord\w*|dd\d*|dms|deg\w*|decimal"
    r"|m|meters?|metres?|cent\w+|[ensw]|pos\w*"
    r"|d|gr|grad\w*|graus?|derajat|derece|度|град\w*|south|west|sur|sul|oeste"
)
LONGEST_HEADING = 200
# Hemispheres in Spanish, Portuguese, French, Italian, Indonesian, Russian and Chinese.
SIDES = {
    "W": r"O|oeste|ouest|ovest|west|BB|з\.? ?д\.?|西经?",
    "E": r"l?este?|east|ost|BT|в\.? ?д\.?|东经?",
    "S": r"su[rld]|south|LS|ю\.? ?ш\.?|南纬?",
    "N": r"nor[dt]e?|north|LU|с\.? ?ш\.?|北纬?",
}
SIDE = re.compile(
    "(?=[^\\W\\d])(?<![^\\W\\d])(?:"
    + "|".join(f"(?P<{side}>{words})" for side, words in SIDES.items())
    + ")(?![^\\W\\d])",
    re.IGNORECASE,
)
SEXAGESIMAL = re.compile(
    r"(?P<degrees>\d{1,3})\s*[°ºd: ]\s*(?P<minutes>[0-5]?\d(?:\.\d+)?)\s*"
    r"(?:['′’m: ]\s*(?P<seconds>[0-5]?\d(?:\.\d+)?)?)?[\"″”'′’ ]*"
)


@dataclass(frozen=True)
class HeadedPair:
    x: str
    y: str
    is_plain: bool
    """The headings name the axes and nothing else, unlike crown_lat."""


def headed_pairs(headings: Sequence[str]) -> list[HeadedPair]:
    """The columns whose headings suggest an x and its y, the likeliest first."""

    def words(heading: str) -> list[str]:
        found = heading_words(re.sub(r"\(.*\)|\[.*\]", " ", heading))
        found = [word for word in found if word.isalnum()]
        return [word for word in found if not QUALIFIERS.fullmatch(word)] or [w for w in found if w in "en"]

    split = {heading: words(heading) for heading in headings if len(heading) < LONGEST_HEADING}
    pairs = []
    for family in AXIS_WORDS:
        xs, ys = (
            {
                h: [w for w in found if w not in axis]
                for word in axis
                for h, found in split.items()
                if word in found
            }
            for axis in map(str.split, family)
        )
        pairs += [HeadedPair(x, y, not xs[x]) for x in xs for y in ys if x != y and xs[x] == ys[y]]
    return sorted(pairs, key=lambda pair: not pair.is_plain)


def parse_coordinates(table: pd.DataFrame, axes: tuple[str, str], path: Path) -> tuple[pd.Series, pd.Series]:
    """A result is named after its column, unless it was joined from several."""
    texts = without_thousands([table[axis].fillna("").map(plain_coordinate) for axis in axes])
    x, y = _numbers(texts[0], path), _numbers(texts[1], path)
    if not (x.abs().le(360) & y.abs().le(90)).any():
        return x, y
    x, y = (
        _whole_angle(table, degrees, " ".join(words).split(), sides, path)
        for degrees, words, sides in zip(
            (x, y), zip(*AXIS_WORDS, strict=True), (EAST_WEST, NORTH_SOUTH), strict=True
        )
    )
    as_degrees = set(heading_words(axes[1])) & set(AXIS_WORDS[0][1].split())
    if as_degrees and x.name and y.name and _are_whole(x) and _are_whole(y):
        raise InputError(
            tr(
                "The columns {x} and {y} of {path} hold whole degrees only, which can be wrong by 100 km.",
                x=axes[0],
                y=axes[1],
                path=path,
            ),
            tr("Name the other columns lat_min, lat_sec, lon_min and lon_sec, or give decimal degrees."),
            field="file",
        )
    return x, y


def _whole_angle(
    table: pd.DataFrame, degrees: pd.Series, axis_words: list[str], sides: tuple[str, str], path: Path
) -> pd.Series:
    columns = angle_columns(table, str(degrees.name), axis_words, sides, whole=_are_whole(degrees))
    # Between 0° and -1°, the sign stands before a zero or before the minutes.
    angle, negative = degrees.abs(), columns.negative | np.signbit(degrees)
    for power, heading in enumerate(filter(None, (columns.minutes, columns.seconds)), 1):
        texts = table[heading].fillna("").map(plain_coordinate)
        part = _numbers(texts.str.replace(r"[\"′”]|\s*(min|se[cg])\w*", "", regex=True), path)
        for row in part.index[part.abs() > 60]:
            raise _no_coordinate(path, row, texts)
        negative |= np.signbit(part) & part.notna()
        # A missing part leaves the place unknown, unless the minutes have decimals or no row gives seconds.
        if power == 2:
            part = part.mask(part.isna() & (part.isna().all() | ((angle * 60).round(9) % 1 > 0)), 0)
        angle = angle + part.abs() / 60**power
    return angle.where(~negative, -angle).rename(None if columns.minutes else degrees.name)


def _are_whole(values: pd.Series) -> bool:
    return bool((values.dropna() % 1 == 0).all())


def without_thousands(columns: list[pd.Series]) -> list[pd.Series]:
    """312,367 may be a decimal; beside 9,557,227 or 1,250.5 it is a whole number with its thousands marked."""
    marked_twice = [column.str.count("[,.]") > 1 for column in columns]
    for mark, decimal in (",.", ".,") if any(twice.any() for twice in marked_twice) else ():
        grouped = [c.str.fullmatch(rf"-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?") for c in columns]
        if any((found & twice).any() for found, twice in zip(grouped, marked_twice, strict=True)):
            pairs = zip(grouped, columns, strict=True)
            return [column.where(~found, column.str.replace(mark, "")) for found, column in pairs]
    return columns


def plain_coordinate(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("º", "°")).replace("−", "-").replace("–", "-")
    return SIDE.sub(lambda side: str(side.lastgroup), text).strip().lstrip("'")


def _numbers(texts: pd.Series, path: Path) -> pd.Series:
    values = texts.map(parse_coordinate).astype(float)
    for row in values.index[values.isna() & ~texts.str.lower().isin(BLANKS)]:
        raise _no_coordinate(path, row, texts)
    return values


def _no_coordinate(path: Path, row: int, texts: pd.Series) -> InputError:
    return InputError(
        tr(
            "Row {row} of {path} has '{text}' under {heading}, which is not a coordinate.",
            row=row,
            path=path,
            text=texts[row],
            heading=texts.name,
        ),
        tr("Correct it, or empty the cell to set the row aside."),
        field="file",
    )


def parse_coordinate(text: str) -> float:
    negative = text.startswith("-") or bool(re.search(r"^[SWsw]|[SWw]$", text))
    text = re.sub(r"^[-+NSEWnsew]\s*|\s*(m ?[EN]?|[NSEWnew])$", "", text)
    if angle := SEXAGESIMAL.fullmatch(text.replace(",", ".")):
        value = sum(float(part or 0) / 60**power for power, part in enumerate(angle.groups()))
    else:
        text = re.sub(r"[ '’°]", "", text)
        if grouped := re.fullmatch(r"\d{1,3}([.,])\d{2,3}(\1\d{2,3})*(?!\1)[.,]\d+", text):
            text = text.replace(grouped[1], "")
        text = text.replace(",", ".")
        value = float(text) if re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text) else math.nan
    return -value if negative else value
