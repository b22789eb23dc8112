"""One place, as people type it or paste it from a phone, a web map or a GPS."""

import math
import re
from dataclasses import dataclass

from engine.io.coordinates import parse_coordinate, plain_coordinate

LONGEST = 500
IN_LINK = re.compile(r"(?:@|geo:|[?&](?:q|ll|query)=)(-?\d+\.\d+)(?:,|%2C)[ +]?(-?\d+\.\d+)")
UTM_ZONE = re.compile(r"(?:UTM\s*)?(?:ZON[EA]\s*)?(\d{1,2}) ?[C-X][\s,;]+(?=E?\s*\d{5})")
LABEL = re.compile(r"\b(?:(LAT|LINTANG|NORTHING|Y)|LON|LNG|BUJUR|EASTING|X)[A-Z]*\.?\s*[:=]?")
BETWEEN = re.compile(r"[\s,;/]+|(?<=[NSEW])(?=\d)")


@dataclass(frozen=True)
class TypedPlace:
    x: float
    y: float
    is_ordered: bool
    """The text says which number is which. Otherwise `x` is just the first."""
    utm_zone: int | None = None


def parse_place(text: str) -> TypedPlace | None:
    if link := IN_LINK.search(text):
        return TypedPlace(float(link[2]), float(link[1]), True)
    text = plain_coordinate(text[:LONGEST]).upper().strip("()[] ")
    if zone := UTM_ZONE.match(text):
        text = text[zone.end() :]
    text = re.sub(r"(?<=\d) ?M(?= ?[EN]\b|[\s,;]|$)", "", text)
    label = LABEL.search(text)
    text = LABEL.sub(" ", text).strip()
    # Commas and spaces also stand inside a number, so the cut is where the two halves are most alike.
    cuts = [(text[: gap.start()], text[gap.end() :]) for gap in BETWEEN.finditer(text)]
    cuts = [cut for cut in cuts if all(map(_is_coordinate, cut))]
    if not cuts:
        return None
    first, second = min(cuts, key=lambda cut: abs(_numbers(cut[0]) - _numbers(cut[1])))
    sides = [bool(re.search("[NS]", half)) for half in (first, second) if re.search("[NSEW]", half)]
    if len(sides) == 2 and sides[0] == sides[1]:
        return None
    y_first = re.search("[NS]", first) or re.search("[EW]", second) or (label and label[1])
    x, y = map(parse_coordinate, (second, first) if y_first else (first, second))
    return TypedPlace(x, y, bool(sides or label or zone), int(zone[1]) if zone else None)


def _is_coordinate(text: str) -> bool:
    return len(re.findall("[A-Z]", text)) < 2 and math.isfinite(parse_coordinate(text))


def _numbers(text: str) -> int:
    return len(re.findall(r"\d+(?:\.\d+)?", text))
