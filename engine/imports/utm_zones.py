"""Tables whose rows each name their UTM zone, as a GPS receiver lists them."""

import re

import geopandas as gpd
import pandas as pd
from pyproj import CRS, Transformer
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import UTMConversion

from engine.errors import InputError
from engine.grid import Grid
from engine.inventory.months import folded
from engine.io.datums import WGS84
from engine.progress import Progress
from engine.text import tr
from engine.text.phrases import imports as words

SURE_HEADING = re.compile(r"utm|huso|fuso|fuseau|epsg|srid")
LIKELY_HEADING = re.compile(r"(?<![a-z])(zon[ea]|gridzone|dilim|зона|crs)(?![a-z])|带")
ZONE = re.compile(
    r"(?:wgs ?84\W*)?(?:utm\W*)?(?:zon[ea]\W*)?(?P<number>0?[1-9]|[1-5]\d|60)(?:\.0)?\W*"
    r"(?P<band>[c-hj-np-x]|north|nor[dt]e?|utara|south|su[rld]|selatan)?"
    r"|(?:epsg:)?32(?P<half>[67])(?P<coded>0[1-9]|[1-5]\d|60)(?:\.0)?"
)
WIDEST_COUNTRY = 10
"""In zones. Bare numbers that range further are zones of some other kind."""
SOUTHERN_ORIGIN, METRES_A_DEGREE = 10_000_000, 111_000


def in_their_zones(
    name: str, points: gpd.GeoDataFrame, field: str | None, stated: CRS | None, grid: Grid, progress: Progress
) -> tuple[gpd.GeoDataFrame, str | None]:
    """The points with a CRS, and the field that gives their zones. Without one, they stay as they came."""
    placed = points[points.geometry.notna()]
    x, y = placed.bounds["minx"], placed.bounds["miny"]
    system = stated or (CRS(grid.crs) if grid.crs else None)
    in_utm = x.between(100_000, 900_000) & y.between(0, SOUTHERN_ORIGIN)
    if not grid.crs or not in_utm.mean() > 0.5 or (stated and stated.is_projected and not stated.utm_zone):
        return points, None
    left, bottom, right, top = grid.bounds
    to_degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True)
    longitude, latitude = to_degrees.transform((left + right) / 2, (bottom + top) / 2)
    field = field or _zone_field(placed, int((longitude + 180) % 360 // 6) + 1)
    if field is None:
        return points, None
    zones = _zones(name, placed[field], y, latitude)
    # A zone says nothing of the datum. Eastings without a system have always been read on the project's.
    datum = (system.geodetic_crs if system and (stated or system.utm_zone) else None) or WGS84
    shapes = points.geometry.to_numpy().copy()
    for (number, half), rows in zones.groupby(["number", "half"]):
        crs = ProjectedCRS(UTMConversion(number, half), geodetic_crs=datum)
        moved = placed.geometry[rows.index].set_crs(crs).to_crs(datum)
        shapes[points.index.get_indexer(rows.index)] = moved.to_numpy()
    named = sorted(set(zones["number"].astype(str) + zones["half"]))
    progress.notice(words.UTM_ZONES(field=field, zones=named))
    return points.set_geometry(gpd.GeoSeries(shapes, points.index, datum)), field


def _parsed(column: pd.Series) -> pd.DataFrame:
    """The number and the band of each filled cell; empty where it is no zone."""
    texts = column.dropna().astype(str).str.strip().str.lower()
    parts = texts.str.extract(f"^(?:{ZONE.pattern})$")
    band = parts["band"].fillna(parts["half"].map({"6": "north", "7": "south"}))
    return pd.DataFrame({"number": pd.to_numeric(parts["number"].fillna(parts["coded"])), "band": band})


def _zone_field(table: pd.DataFrame, own_zone: int) -> str | None:
    for field in table.columns.drop("geometry"):
        heading = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", field))
        if not (sure := SURE_HEADING.search(heading)) and not LIKELY_HEADING.search(heading):
            continue
        zones = _parsed(table[field])
        if not zones["number"].notna().mean() > 0.5:
            continue
        low, high = zones["number"].min(), zones["number"].max()
        plausible = zones["band"].notna().all() or high - low <= WIDEST_COUNTRY
        if sure or (plausible and low - 1 <= own_zone <= high + 1):
            return field
    return None


def _zones(name: str, column: pd.Series, northings: pd.Series, latitude: float) -> pd.DataFrame:
    """Each row's zone number, and its hemisphere as N or S."""
    zones = _parsed(column).reindex(column.index)
    if zones["number"].nunique() == 1:
        zones.loc[column.isna(), "number"] = zones["number"].max()
    for row in zones.index[zones["number"].isna()]:
        raise InputError(
            tr("Row {row} of {name} gives no UTM zone under {field}.", row=row, name=name, field=column.name),
            tr("Write its zone, such as 44R or 44N, or empty its coordinates to set the row aside."),
            field="file",
        )
    band = zones["band"].fillna("").astype(str)
    south = band.str.fullmatch(r"[c-m]|south|su[rld]|selatan")
    # S is the southern hemisphere to some, and the band from 32° to 40° north to others.
    open_ = band.isin(["", "s"])
    nearer_south = northings - latitude * METRES_A_DEGREE > SOUTHERN_ORIGIN / 2
    half = south.where(~open_, nearer_south).map({True: "S", False: "N"})
    return pd.DataFrame({"number": zones["number"].astype(int), "half": half})
