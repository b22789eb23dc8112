"""ArcGIS writes the fields of a KML file as an HTML table in each description."""

import html
import re
from collections import defaultdict

import geopandas as gpd
import pandas as pd

from engine.blanks import BLANKS
from engine.io.tables import typed
from engine.progress import Progress

_CELL = r"\s*<t[dh][^<>]*>((?:[^<]|</?(?:b|i|a|font|span|strong)\b[^<>]*>)*)</t[dh]>"
_ROW = re.compile(rf"<tr[^<>]*>{_CELL}{_CELL}\s*</tr>", re.IGNORECASE)


def with_balloon_fields(features: gpd.GeoDataFrame, progress: Progress) -> gpd.GeoDataFrame:
    """A field that the file already has is left as it is."""
    source = next((field for field in features if field.lower() == "description"), None)
    if source is None:
        return features
    columns: dict[str, dict[int, str]] = defaultdict(dict)
    for row, text in features[source].dropna().items():
        progress.check()
        for field, value in _fields(text).items():
            columns[field][row] = value
    taken = {"", *(field.casefold() for field in features)}
    new = [field for field in columns if field.casefold() not in taken]
    return features.assign(
        **{
            field: typed(pd.Series(columns[field], features.index, "str"))
            for field in progress.quiet().each(new)
        }
    )


def _fields(description: object) -> dict[str, str]:
    cells = (
        [html.unescape(re.sub("<[^<>]*>", "", cell)).strip() for cell in row]
        for row in _ROW.findall(str(description))
    )
    return {name.rstrip(":"): value for name, value in cells if value.lower() not in BLANKS}
