"""Files made for modelling list stable ground too, and would teach that it slides."""

import re

import geopandas as gpd
import pandas as pd
import shapely

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.io.row_filter import FALSE_WORDS, TRUE_WORDS, filter_rows, is_flag, quoted
from engine.progress import Progress
from engine.project import Project
from engine.text import tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.terrain import DEM

# ArcGIS keeps a raster's values under `gridcode`, QGIS under `DN`, and we under `value`.
RASTER_FIELD = re.compile(r"grid_?code|dn|value", re.IGNORECASE)
PRESENCE_FIELD = re.compile(
    r"slid|lsl|(^|_)n?ls($|_)|presen|occur|label|class|target|desliz|rutsch|fran[ae]|gliss|escorreg|оползен|longsor|heyelan|滑坡",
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
TYPED_NO = frozenset({"no", "n", "não", "non", "nein", "tidak", "hayır", "нет", "否"})
FEWEST_STABLE_ROWS = 10
MOST_VALUES = 200
STRAY_SHARE = 0.1
BACKGROUND_SHARE, FEWEST_ON_BACKGROUND = 0.5, 5


def refuse_absences(name: str, features: gpd.GeoDataFrame, is_table: bool, progress: Progress) -> None:
    """Ask about a field that may mark stable ground."""
    areas = _areas(features)
    for field in features.columns.drop("geometry"):
        column = features[field]
        if not (condition := _keeping_landslides(column, areas, is_table)):
            continue
        # A few answers of yes or no under another heading tell of damage or the like. Samples are many, or coded.
        is_named = (
            PRESENCE_FIELD.search(field) or OUTCOME_FIELD.fullmatch(field) or RASTER_FIELD.fullmatch(field)
        )
        typed_no = column.astype(str).str.lower().isin(TYPED_NO).sum()
        if not is_named and 0 < typed_no < FEWEST_STABLE_ROWS:
            progress.notice(words.ALL_ARE_LANDSLIDES(field=field))
            continue
        values = ", ".join(
            tr("{value} ({rows:,} of them)", value=str(value), rows=rows)
            for value, rows in column.value_counts().head(8).items()
        )
        raise InputError(
            tr(
                "{name} may also list places without a landslide: its field {field} holds {values}.",
                name=name,
                field=field,
                values=values,
            ),
            _keep_with(condition),
            field="where",
            choices=(condition, "TRUE"),
        )


def presence_filter(name: str, column: pd.Series) -> str:
    """The row filter that keeps the rows which this column marks as landslides."""
    if condition := _condition(column, is_suspect=True):
        return condition
    marks = {str(value).lower() for value in column.dropna().unique()} - BLANKS
    if marks and marks <= TRUE_WORDS:
        return f"{quoted(str(column.name))} IS NOT NULL"
    raise InputError(
        tr(
            "The column {field} of {name} does not hold yes and no, or 1 and 0.", field=column.name, name=name
        ),
        tr("Choose another column, or write a row filter."),
        field="presence_field",
    )


def field_of_presence(where: str, features: gpd.GeoDataFrame) -> str | None:
    """The field, if `where` is a filter that `refuse_absences` offers."""
    offered = r"(IFNULL\()?{}(, ''\))? (= TRUE|= -1|NOT IN \('.*'\))"
    named = (field for field in features if re.fullmatch(offered.format(re.escape(quoted(field))), where))
    return next(
        (field for field in named if PRESENCE_FIELD.search(field) or OUTCOME_FIELD.fullmatch(field)), None
    )


def refuse_background(project: Project, name: str, features: gpd.GeoDataFrame) -> None:
    """One value of a raster, or of the polygons traced from one, that covers most of the ground."""
    study_area = DEM.read(project["dem"]).area_km2 * 1e6
    for field in filter(RASTER_FIELD.fullmatch, features.columns):
        areas = _areas(features).groupby(features[field]).sum()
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
                    name=name,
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
    areas = _areas(whole)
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


def _areas(features: gpd.GeoDataFrame) -> pd.Series:
    """Without the warning that geopandas gives for degrees."""
    return pd.Series(shapely.area(features.geometry.array), features.index)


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
    if traced and is_flag(column, also_no=MINUS_ONE):
        no = column.astype(str).str.lower().isin(FALSE_WORDS | MINUS_ONE)
        # ArcGIS puts 0 under `gridcode` for an outline that is drawn in by hand among the traced ones.
        if no.mean() < STRAY_SHARE and areas[no].sum() < STRAY_SHARE * areas.sum():
            return None
    return _condition(column, is_suspect=bool(is_table or traced or PRESENCE_FIELD.search(field)))


def _condition(column: pd.Series, *, is_suspect: bool) -> str | None:
    field = str(column.name)
    # Access writes yes as -1, and tables made for a support vector machine write no so.
    if is_suspect and set(column.dropna().unique()[:3]) == {0, -1}:
        return f"{quoted(field)} = -1"
    if is_suspect and is_flag(column, also_no=MINUS_ONE):
        return f"{quoted(field)} = TRUE"
    values = column.dropna().unique()[:MOST_VALUES]
    absent = [f"'{value}'" for value in values if ABSENCE_VALUE.fullmatch(str(value).strip())]
    if not absent or len(absent) == len(values):
        return None
    # In SQL, an empty cell is neither in a list nor outside it.
    name = f"IFNULL({quoted(field)}, '')" if column.isna().any() else quoted(field)
    return f"{name} NOT IN ({', '.join(absent)})"
