"""KML for Google Earth, which shows names and descriptions as HTML."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import IO
from zipfile import ZipFile

from engine.grid import Bounds
from engine.io.archives import deflated_entry
from engine.io.printable import one_line, printable
from engine.text import tr

ANGLES = str.maketrans("<>", "‹›")


@contextmanager
def document(archive: ZipFile, title: str, description: str) -> Iterator[IO[bytes]]:
    """The first KML in an archive is its root, but it need not be the first file."""
    with deflated_entry(archive, "doc.kml") as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>'
            f"{name(title)}<description>{escape(escape(printable(description)))}</description>\n".encode()
        )
        yield file
        file.write(b"</Document></kml>\n")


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
    return f"<Folder>{name(title)}{hidden}\n{''.join(overlays)}</Folder>\n"


def legend(picture: str) -> str:
    title = name(tr("Legend"))
    return (
        f"<ScreenOverlay>{title}<Icon><href>{picture}</href></Icon>"
        '<overlayXY x="0" y="1" xunits="fraction" yunits="fraction"/>'
        '<screenXY x="0.01" y="0.98" xunits="fraction" yunits="fraction"/></ScreenOverlay>\n'
    )


def name(text: str) -> str:
    return f"<name>{escape(one_line(text).translate(ANGLES))}</name>"
