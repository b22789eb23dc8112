"""A whole shape in one cell: WKT, a point or an outline from ODK or Kobo, or a pair of coordinates."""

import re

import shapely

from engine.io.typed_place import parse_place

_WKT = re.compile(r"(?:SRID=\d+;)?((?:MULTI)?(?:POINT|POLYGON|LINESTRING)|GEOMETRYCOLLECTION)[ ZM]*\(", re.I)
# Latitude, longitude, height and accuracy.
_ODK_POINT = re.compile(r"\s*(-?\d+\.\d+) (-?\d+\.\d+)(?: -?[\d.]+){0,2}\s*")
# A date, a range or one number with a decimal comma also has two numbers in it.
_PAIR = re.compile(r"\d[.,]\d+\D.*\d[.,]\d|°.*°|\d{6}\D+\d{6}")


def parse_shape(text: str, *, swapped: bool = False) -> shapely.Geometry | None:
    """Two bare numbers are latitude and longitude, or else x and y. `swapped` reads them the other way."""
    text = text.replace("\xa0", " ")
    if wkt := _WKT.match(text):
        return shapely.from_wkt(text[wkt.start(1) :], on_invalid="fix")
    vertices = [_ODK_POINT.fullmatch(part) for part in text.rstrip("; ").split(";")]
    if all(vertices) and (len(vertices) > 1 or text.count(" ") > 1):
        points = [(float(vertex[2]), float(vertex[1])) for vertex in vertices if vertex]
        if len(points) == 1:
            return shapely.Point(points[0])
        return (shapely.Polygon if len(points) > 3 and points[0] == points[-1] else shapely.LineString)(
            points
        )
    if len(text) > 200 or not _PAIR.search(text) or not (place := parse_place(text)):
        return None
    latitude_first = abs(place.x) <= 90 and abs(place.y) <= 360
    turned = not place.is_ordered and latitude_first != swapped
    return shapely.Point(place.y, place.x) if turned else shapely.Point(place.x, place.y)
