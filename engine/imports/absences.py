"""Files made for modelling list stable ground too, and would teach that it slides."""

import re

import geopandas as gpd
import pandas as pd
import shapely

from engine.errors import InputError
from engine.imports.request import Request
from engine.io.files import TABLE_SUFFIXES
from engine.io.row_filter import FALSE_WORDS, filter_rows, is_flag, quoted
from engine.text import tr

# ArcGIS keeps a raster's values under `gridcode`, QGIS under `DN`, and we under `value`.
RASTER_FIELD = re.compile(r"grid_?code|dn|value", re.IGNORECASE)
PRESENCE_FIELD = re.compile(
    r"slid|lsl|(^|_)n?ls($|_)|presen|occur|label|class|target|desliz|longsor|heyelan|滑坡",
    re.IGNORECASE,
)
OUTCOME_FIELD = re.compile(r".{1,2}|event|flag|outcome|response|status|type|failure|failed", re.IGNORECASE)
DESCRIPTIVE_FIELD = re.compile(
    r"activ|verif|check|confirm|visit|forest|road|damag|photo|fatal|valid", re.IGNORECASE
)
ABSENCE_VALUE = re.compile(
    r"((non?|not)[-_ ]?((land)?slides?|ls)|nls|stable|(pseudo[-_ ]?)?absen(t|ce)|background|非滑坡)"
    r"([-_ ]?(points?|areas?|ground|slope|点))?",
    re.IGNORECASE,
)
MINUS_ONE = frozenset({"-1", "-1.0"})
MOST_VALUES = 200
STRAY_SHARE = 0.1
BACKGROUND_SHARE, FEWEST_ON_BACKGROUND = 0.5, 5


def refuse_absences(request: Request, features: gpd.GeoDataFrame) -> None:
    is_table = request.paths[0].suffix.lower() in TABLE_SUFFIXES
    areas = pd.Series(shapely.area(features.geometry.array), features.index)
    for field in features.columns.drop("geometry"):
        if condition := _keeping_landslides(features[field], areas, is_table):
            counts = features[field].value_counts().head(8)
            values = ", ".join(
                tr("{value} ({rows:,} of them)", value=str(value), rows=rows)
                for value, rows in counts.items()
            )
            raise InputError(
                tr(
                    "{name} seems also to list places without a landslide: its field {field} holds {values}.",
                    name=request.file_name,
                    field=field,
                    values=values,
                ),
                _keep_with(condition),
                field="where",
                choices=(condition, "TRUE"),
            )


def refuse_background(request: Request, features: gpd.GeoDataFrame) -> None:
    """One value of a raster, or of the polygons traced from one, that covers most of the ground."""
    study_area = request.dem.area_km2 * 1e6
    for field in filter(RASTER_FIELD.fullmatch, features.columns):
        areas = (
            pd.Series(shapely.area(features.geometry.array), features.index).groupby(features[field]).sum()
        )
        if not (pd.api.types.is_numeric_dtype(areas.index) and areas.any()):
            continue
        value = areas.idxmax()
        others, (left, bottom, right, top) = (features[field] != value).sum(), features.total_bounds
        # A single event may fill its own small raster, but does not surround many others.
        extent = (right - left) * (top - bottom) if others >= FEWEST_ON_BACKGROUND else study_area
        if areas[value] > BACKGROUND_SHARE * min(study_area, extent):
            # Beside other values, 0 and -1 are the margin.
            margin = [n for n in (0, -1) if n in areas.index and n != value]
            unwanted = [value, *margin] if len(areas) > len(margin) + 1 else [value]
            condition = f"{field} NOT IN ({', '.join(f'{n:.15g}' for n in unwanted)})"
            remedy = (
                _keep_with(condition)
                if others
                else tr(
                    'A raster of landslides is 0 or empty outside them. To keep all, give the row filter "TRUE".'
                )
            )
            raise InputError(
                tr(
                    "In {name} the value {value:.15g} covers most of the ground, as a background does.",
                    name=request.file_name,
                    value=value,
                ),
                remedy,
                field="where",
                choices=(condition, "TRUE") if others else ("TRUE",),
            )


def drops_landslides(whole: gpd.GeoDataFrame, kept: gpd.GeoDataFrame) -> bool:
    """Whether a row filter left out anything but stable ground, or a raster's background."""
    if (dropped := whole.index.difference(kept.index)).empty:
        return False
    areas = pd.Series(shapely.area(whole.geometry.array), whole.index)
    for field in whole.columns.drop("geometry"):
        column = whole[field]
        if RASTER_FIELD.fullmatch(field) and len(by_value := areas.groupby(column).sum()):
            background = by_value.index[by_value > BACKGROUND_SHARE * areas.sum()]
            if column[dropped].isin([0, -1, *background]).all():
                return False
        # Under any other name, a yes or no may as well tell one kind of landslide from another.
        condition = _keeping_landslides(column, areas, bool(OUTCOME_FIELD.fullmatch(field)))
        if condition and not filter_rows(whole, condition, field).index.isin(dropped).any():
            return False
    return True


def _keep_with(condition: str) -> str:
    return tr(
        'Keep the landslides with the row filter "{condition}", or every row with "TRUE".',
        condition=condition,
    )


def _keeping_landslides(column: pd.Series, areas: pd.Series, is_table: bool) -> str | None:
    """The row filter that leaves out stable ground, if this field seems to mark any."""
    field = str(column.name)
    if DESCRIPTIVE_FIELD.search(field):
        return None
    traced = RASTER_FIELD.fullmatch(field)
    suspect = is_table or traced or PRESENCE_FIELD.search(field)
    # Access writes yes as -1, and tables made for a support vector machine write no so.
    if suspect and set(column.dropna().unique()[:3]) == {0, -1}:
        return f"{quoted(field)} = -1"
    if suspect and is_flag(column, also_no=MINUS_ONE):
        no = column.astype(str).str.lower().isin(FALSE_WORDS | MINUS_ONE)
        # ArcGIS puts 0 under `gridcode` for an outline that is drawn in by hand among the traced ones.
        stray = traced and no.mean() < STRAY_SHARE and areas[no].sum() < STRAY_SHARE * areas.sum()
        return None if stray else f"{quoted(field)} = TRUE"
    values = column.dropna().unique()[:MOST_VALUES]
    absent = [f"'{value}'" for value in values if ABSENCE_VALUE.fullmatch(str(value).strip())]
    if not absent or len(absent) == len(values):
        return None
    # In SQL, an empty cell is neither in a list nor outside it.
    name = f"IFNULL({quoted(field)}, '')" if column.isna().any() else quoted(field)
    return f"{name} NOT IN ({', '.join(absent)})"
