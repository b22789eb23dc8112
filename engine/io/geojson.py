"""GeoJSON after RFC 7946."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from engine.io.column_texts import Column, column_texts, joined_rows
from engine.io.shape_texts import Part, Piece

SYNTAX = {
    Part.BETWEEN: (",", "],["),
    Part.POINT: ('{"type":"Point","coordinates":[', "]}"),
    Part.LINE: ('{"type":"LineString","coordinates":[[', "]]}"),
    Part.POLYGON: ('{"type":"Polygon","coordinates":[', "]}"),
    Part.POINTS: ('{"type":"MultiPoint","coordinates":[', "]}"),
    Part.LINES: ('{"type":"MultiLineString","coordinates":[', "]}"),
    Part.POLYGONS: ('{"type":"MultiPolygon","coordinates":[', "]}"),
    Part.COLLECTION: ('{"type":"GeometryCollection","geometries":[', "]}"),
    **dict.fromkeys((Part.ONE_OF_POINTS, Part.ONE_OF_POLYGONS), ("[", "]")),
    **dict.fromkeys((Part.ONE_OF_LINES, Part.OUTER_RING, Part.INNER_RING), ("[[", "]]")),
}
_as_json = json.JSONEncoder(
    ensure_ascii=False, default=lambda value: getattr(value, "isoformat", value.__str__)()
).encode


def write_geojson(path: Path, pieces: Iterable[Piece]) -> None:
    is_begun = False
    with path.open("wb") as file:
        file.write(b'{"type": "FeatureCollection", "features": [\n')
        for fields, shapes in pieces:
            columns: list[Column] = [b',\n{"type": "Feature", "properties": {']
            for n, (name, column) in enumerate(fields.items()):
                columns.append(_members(f"{', ' if n else ''}{_as_json(name)}: ".encode(), column))
            columns += [b'}, "geometry": ', [text or b"null" for text in shapes.texts(SYNTAX)], b"}"]
            text = memoryview(joined_rows(columns, len(fields)))
            file.write(text if is_begun else text[2:])
            is_begun |= bool(len(fields))
        file.write(b"\n]}\n")


def _members(key: bytes, column: pd.Series) -> np.ndarray:
    def spell(value: object) -> bytes:
        if type(value) in (int, float):
            return key + (repr(value).encode() if math.isfinite(value) else b"null")  # type: ignore[arg-type]
        return key + _as_json(value).encode()

    return column_texts(column, spell, key + b"null")
