"""Coordinates as they are headed and typed in field tables."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from engine.errors import InputError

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
)
BLANKS = {"", "-", "?", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none"}
SEXAGESIMAL = re.compile(
    r"(?P<degrees>\d{1,3})\s*[°ºd: ]\s*(?P<minutes>[0-5]?\d(?:\.\d+)?)\s*"
    r"(?:['′’m: ]\s*(?P<seconds>[0-5]?\d(?:\.\d+)?)?)?[\"″”'′’ ]*"
)


def find_axes(headings: Sequence[str]) -> tuple[str, str] | None:
    """The headings of the x and the y column."""

    def words(heading: str) -> list[str]:
        bare = re.sub(r"\(.*\)|\[.*\]", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
        found = re.findall(r"[^\W_]+", bare.casefold())
        return [word for word in found if not QUALIFIERS.fullmatch(word)] or [w for w in found if w in "en"]

    named = {found[0]: heading for heading in reversed(headings) if len(found := words(heading)) == 1}
    for pair in AXIS_WORDS:
        x, y = (next((named[word] for word in axis.split() if word in named), None) for axis in pair)
        if x and y:
            return x, y
    return None


def parse_coordinates(x: pd.Series, y: pd.Series, path: Path) -> tuple[pd.Series, pd.Series]:
    texts = without_thousands([column.fillna("").map(_plain) for column in (x, y)])
    return _numbers(texts[0], path), _numbers(texts[1], path)


def without_thousands(columns: list[pd.Series]) -> list[pd.Series]:
    """312,367 may be a decimal; beside 9,557,227 or 1,250.5 it is a whole number with its thousands marked."""
    for mark, decimal in (",.", ".,"):
        grouped = [c.str.fullmatch(rf"-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?") for c in columns]
        pairs = list(zip(grouped, columns, strict=True))
        if any((found & (column.str.count("[,.]") > 1)).any() for found, column in pairs):
            return [column.where(~found, column.str.replace(mark, "")) for found, column in pairs]
    return columns


def _plain(text: str) -> str:
    return (
        unicodedata.normalize("NFKC", text.replace("º", "°"))
        .replace("−", "-")
        .replace("–", "-")
        .strip()
        .lstrip("'")
    )


def _numbers(texts: pd.Series, path: Path) -> pd.Series:
    values = texts.map(_coordinate).astype(float)
    for row in values.index[values.isna() & ~texts.str.lower().isin(BLANKS)]:
        raise InputError(
            f"Row {row} of {path} has '{texts[row]}' under {texts.name}, which is not a coordinate.",
            "Correct it, or empty the cell to set the row aside.",
            field="file",
        )
    return values


def _coordinate(text: str) -> float:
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
