"""KML for Google Earth, which shows names and descriptions as HTML."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise

import numpy as np
import shapely

from engine.grid import Bounds
from engine.io.printable import one_line, printable
from engine.text import tr

ANGLES = str.maketrans("<>", "‹›")
CLOSING = "</Document></kml>\n"


def opening(title: str, description: str) -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>'
        f"{_name(title)}<description>{escape(escape(printable(description)))}</description>\n"
    )


def style(colour: str, fill: float) -> str:
    """The balloon shows only our description; left alone, it would show the fields as HTML."""
    blue_first = colour[5:7] + colour[3:5] + colour[1:3]
    return (
        f'<Style id="c{colour[1:]}"><IconStyle><color>ff{blue_first}</color><scale>0.7</scale></IconStyle>'
        f"<LabelStyle><scale>0</scale></LabelStyle>"
        f"<LineStyle><color>ff{blue_first}</color><width>1.5</width></LineStyle>"
        f"<PolyStyle><color>{round(255 * fill):02x}{blue_first}</color></PolyStyle>"
        "<BalloonStyle><text>$[description]</text></BalloonStyle></Style>\n"
    )


def placemarks(
    shapes: np.ndarray,
    names: Sequence[str],
    colours: Sequence[str],
    fields: Mapping[str, Sequence[str | None]],
    words: Mapping[str, Callable[[str], str]],
) -> Iterator[str]:
    """Shapes are in degrees. Each field has a value, or None, for each shape. `words` are for balloons."""
    rows, data = [""] * len(shapes), [""] * len(shapes)
    for field, values in fields.items():
        heading = escape(one_line(field))
        safe = {value: escape(printable(value)) for value in set(values) if value is not None}
        shown = {value: escape(printable(words[field](value))) for value in safe} if field in words else safe
        for n, value in enumerate(values):
            if value is not None:
                rows[n] += f"<tr><th align='left'>{heading}</th><td>{shown[value]}</td></tr>"
                data[n] += f'<Data name="{heading}"><value>{safe[value]}</value></Data>'
    for shape, name, colour, table, extended in zip(_shapes(shapes), names, colours, rows, data, strict=True):
        yield (
            f"<Placemark>{_name(name)}<description><![CDATA[<table>{table}</table>]]></description>"
            f"<styleUrl>#c{colour[1:]}</styleUrl><ExtendedData>{extended}</ExtendedData>{shape}</Placemark>\n"
        )


def ground_overlay(picture: str, bounds: Bounds, pixels: tuple[int, int] | None = None) -> str:
    """With `pixels`, it shows only while its size on the screen is between the two; -1 is no limit."""
    west, south, east, north = bounds
    box = f"<north>{north}</north><south>{south}</south><east>{east}</east><west>{west}</west>"
    region = ""
    if pixels:
        detail = (
            f"<Lod><minLodPixels>{pixels[0]}</minLodPixels><maxLodPixels>{pixels[1]}</maxLodPixels></Lod>"
        )
        region = f"<Region><LatLonAltBox>{box}</LatLonAltBox>{detail}</Region>"
    return f"<GroundOverlay>{region}<Icon><href>{picture}</href></Icon><LatLonBox>{box}</LatLonBox></GroundOverlay>\n"


def one_entry(title: str, overlays: Sequence[str]) -> str:
    """A folder that is ticked as a whole."""
    hidden = "<Style><ListStyle><listItemType>checkHideChildren</listItemType></ListStyle></Style>"
    return f"<Folder>{_name(title)}{hidden}\n{''.join(overlays)}</Folder>\n"


def legend(picture: str) -> str:
    name = _name(tr("Legend"))
    return (
        f"<ScreenOverlay>{name}<Icon><href>{picture}</href></Icon>"
        '<overlayXY x="0" y="1" xunits="fraction" yunits="fraction"/>'
        '<screenXY x="0.01" y="0.98" xunits="fraction" yunits="fraction"/></ScreenOverlay>\n'
    )


def _name(text: str) -> str:
    return f"<name>{escape(one_line(text).translate(ANGLES))}</name>"


def _shapes(shapes: np.ndarray) -> list[str]:
    kinds = np.where(shapely.is_empty(shapes), -1, shapely.get_type_id(shapes))
    texts = np.full(len(shapes), "", object)
    for kind, form in (
        (shapely.GeometryType.POINT, "<Point>{}</Point>"),
        (shapely.GeometryType.LINESTRING, "<LineString><tessellate>1</tessellate>{}</LineString>"),
    ):
        texts[kinds == kind] = [form.format(text) for text in _coordinates(shapes[kinds == kind])]
    (polygons,) = np.nonzero(kinds == shapely.GeometryType.POLYGON)
    rings, owners = shapely.get_rings(shapes[polygons], return_index=True)
    sides = np.where(np.diff(owners, prepend=-1), "outer", "inner").tolist()
    boundaries = [
        f"<{side}BoundaryIs><LinearRing>{ring}</LinearRing></{side}BoundaryIs>"
        for side, ring in zip(sides, _coordinates(rings), strict=True)
    ]
    texts[polygons] = _joined("<Polygon><tessellate>1</tessellate>{}</Polygon>", boundaries, owners)
    if (several := kinds >= shapely.GeometryType.MULTIPOINT).any():
        parts, owners = shapely.get_parts(shapes[several], return_index=True)
        texts[several] = _joined("<MultiGeometry>{}</MultiGeometry>", _shapes(parts), owners)
    return list(texts)


def _joined(form: str, texts: list[str], owners: np.ndarray) -> list[str]:
    starts = np.flatnonzero(np.diff(owners, prepend=-1, append=-1)).tolist()
    return [form.format("".join(texts[start:end])) for start, end in pairwise(starts)]


def _coordinates(lines: np.ndarray) -> list[str]:
    """From `LINESTRING (1 2, 3 4)` to `1,2 3,4`."""
    texts = shapely.to_wkt(lines, rounding_precision=8, output_dimension=2)
    return [
        f"<coordinates>{text[text.index('(') + 1 : -1].replace(' ', ',').replace(',,', ' ')}</coordinates>"
        for text in texts
    ]
