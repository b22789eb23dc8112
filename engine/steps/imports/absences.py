"""Files made for modelling list stable ground too, and would teach that it slides."""

import re

import geopandas as gpd
import pandas as pd
import shapely

from engine.errors import InputError
from engine.io.files import TABLE_SUFFIXES
from engine.io.row_filter import FALSE_WORDS, is_flag, quoted
from engine.steps.imports.request import Request

# ArcGIS keeps a raster's values under `gridcode`, QGIS under `DN`, and we under `value`.
PRESENCE_FIELD = re.compile(
    r"slid|lsl|(^|_)n?ls($|_)|presen|occur|label|class|target|desliz|longsor|heyelan|滑坡|^(grid_?code|dn|value)$",
    re.IGNORECASE,
)
DESCRIPTIVE_FIELD = re.compile(
    r"activ|verif|check|confirm|visit|forest|road|damag|photo|fatal|valid", re.IGNORECASE
)
ABSENCE_VALUE = re.compile(
    r"((non?|not)[-_ ]?((land)?slides?|ls)|nls|stable|(pseudo[-_ ]?)?absen(t|ce)|background|非滑坡)"
    r"([-_ ]?(points?|areas?|ground|slope|点))?",
    re.IGNORECASE,
)
MOST_VALUES = 200
STRAY_SHARE = 0.1


def refuse_absences(request: Request, features: gpd.GeoDataFrame) -> None:
    is_table = request.paths[0].suffix.lower() in TABLE_SUFFIXES
    areas = pd.Series(shapely.area(features.geometry.array), features.index)
    for field in features.columns.drop("geometry"):
        if condition := _keeping_landslides(features[field], areas, is_table):
            counts = features[field].value_counts().head(8)
            raise InputError(
                f"{request.file_name} seems also to list places without a landslide: its field {field} holds "
                f"{', '.join(f'{value} ({count:,} of them)' for value, count in counts.items())}.",
                f'Keep the landslides with the row filter "{condition}", or every row with "TRUE".',
                field="where",
                choices=(condition, "TRUE"),
            )


def _keeping_landslides(column: pd.Series, areas: pd.Series, is_table: bool) -> str | None:
    """The row filter that leaves out stable ground, if this field seems to mark any."""
    field = str(column.name)
    if DESCRIPTIVE_FIELD.search(field):
        return None
    if (is_table or PRESENCE_FIELD.search(field)) and is_flag(column):
        no = column.astype(str).str.lower().isin(FALSE_WORDS)
        # ArcGIS puts 0 in every number field of an outline that is drawn in by hand.
        stray = no.mean() < STRAY_SHARE and areas[no].sum() < STRAY_SHARE * areas.sum()
        return None if stray else f"{quoted(field)} = TRUE"
    values = column.dropna().unique()[:MOST_VALUES]
    absent = [f"'{value}'" for value in values if ABSENCE_VALUE.fullmatch(str(value).strip())]
    if not absent or len(absent) == len(values):
        return None
    # In SQL, an empty cell is neither in a list nor outside it.
    name = f"IFNULL({quoted(field)}, '')" if column.isna().any() else quoted(field)
    return f"{name} NOT IN ({', '.join(absent)})"
