"""Shapes and their fields as KML."""

from collections.abc import Callable, Mapping
from html import escape

import numpy as np
import pandas as pd

from engine.io import kml
from engine.io.column_texts import Column, column_texts, joined_rows
from engine.io.printable import one_line, printable
from engine.io.shape_texts import Part, Piece

SYNTAX = {
    Part.BETWEEN: ("", " "),
    **dict.fromkeys((Part.POINT, Part.ONE_OF_POINTS), ("<Point><coordinates>", "</coordinates></Point>")),
    **dict.fromkeys(
        (Part.LINE, Part.ONE_OF_LINES),
        ("<LineString><tessellate>1</tessellate><coordinates>", "</coordinates></LineString>"),
    ),
    **dict.fromkeys(
        (Part.POLYGON, Part.ONE_OF_POLYGONS), ("<Polygon><tessellate>1</tessellate>", "</Polygon>")
    ),
    **dict.fromkeys(
        (Part.POINTS, Part.LINES, Part.POLYGONS, Part.COLLECTION), ("<MultiGeometry>", "</MultiGeometry>")
    ),
    **{
        part: (
            f"<{side}BoundaryIs><LinearRing><coordinates>",
            f"</coordinates></LinearRing></{side}BoundaryIs>",
        )
        for part, side in ((Part.OUTER_RING, "outer"), (Part.INNER_RING, "inner"))
    },
}


def placemarks(
    piece: Piece, names: pd.Series, colours: pd.Series, words: Mapping[str, Callable[[str], str]]
) -> bytes:
    """A balloon shows a field's values through its `words`, if it has any."""
    rows, data = list[np.ndarray](), list[np.ndarray]()
    for field, column in piece.fields.items():
        heading, there = escape(one_line(field)), column.notna().to_numpy()
        values = shown = _escaped(column, str)
        if field in words:
            shown = _escaped(column, words[field])
        rows += _between(f"<tr><th align='left'>{heading}</th><td>", shown, "</td></tr>", there)
        data += _between(f'<Data name="{heading}"><value>', values, "</value></Data>", there)
    columns: list[Column] = [
        b"<Placemark>",
        column_texts(names, lambda name: kml.name(str(name)).encode(), kml.name("").encode()),
        b"<description><![CDATA[<table>",
        *rows,
        b"</table>]]></description><styleUrl>#c",
        column_texts(colours, lambda colour: colour[1:].encode(), b""),
        b"</styleUrl><ExtendedData>",
        *data,
        b"</ExtendedData>",
        piece.shapes.texts(SYNTAX),
        b"</Placemark>\n",
    ]
    return joined_rows(columns, len(names))


def _escaped(column: pd.Series, worded: Callable[[str], str]) -> np.ndarray:
    if worded is str and column.dtype.kind in "iuf":
        return column_texts(column, lambda number: str(number).encode(), b"")
    return column_texts(column, lambda value: escape(printable(worded(str(value)))).encode(), b"")


def _between(before: str, texts: np.ndarray, after: str, there: np.ndarray) -> list[np.ndarray]:
    """Nothing in a row whose value is not there."""
    first, last = (np.array([b"", tag.encode()], object).take(there) for tag in (before, after))
    return [first, texts, last]
