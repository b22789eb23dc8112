"""KML for Google Earth, which shows names and descriptions as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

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
    shapes: np.ndarray, names: Sequence[str], colours: Sequence[str], records: Sequence[Mapping[str, str]]
) -> Iterator[str]:
    """Shapes are in degrees."""
    for shape, name, colour, record in zip(shapes, names, colours, records, strict=True):
        texts = [(escape(one_line(field)), escape(printable(value))) for field, value in record.items()]
        rows = "".join(f"<tr><th align='left'>{field}</th><td>{value}</td></tr>" for field, value in texts)
        data = "".join(f'<Data name="{field}"><value>{value}</value></Data>' for field, value in texts)
        yield (
            f"<Placemark>{_name(name)}<description><![CDATA[<table>{rows}</table>]]></description>"
            f"<styleUrl>#c{colour[1:]}</styleUrl><ExtendedData>{data}</ExtendedData>{_shape(shape)}</Placemark>\n"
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


def _shape(shape: shapely.Geometry | None) -> str:
    if shape is None or shape.is_empty:
        return ""
    kind = shape.geom_type
    if kind == "Point":
        return f"<Point>{_coordinates(shape)}</Point>"
    if kind == "LineString":
        return f"<LineString><tessellate>1</tessellate>{_coordinates(shape)}</LineString>"
    if kind == "Polygon":
        rings = (
            f"<{side}BoundaryIs><LinearRing>{_coordinates(ring)}</LinearRing></{side}BoundaryIs>"
            for side, ring in (("outer", shape.exterior), *(("inner", hole) for hole in shape.interiors))
        )
        return f"<Polygon><tessellate>1</tessellate>{''.join(rings)}</Polygon>"
    return f"<MultiGeometry>{''.join(map(_shape, shape.geoms))}</MultiGeometry>"


def _coordinates(shape: shapely.Geometry) -> str:
    numbers = shapely.get_coordinates(shape)
    return f"<coordinates>{'%.8f,%.8f ' * len(numbers) % tuple(numbers.ravel().tolist())}</coordinates>"
