"""The sites that are asked about: typed, drawn, or listed in a file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely
from pyproj import CRS, Transformer

from engine.errors import InputError
from engine.grid import Grid
from engine.imports.options import AddOptions
from engine.imports.placer import Placer
from engine.imports.shapes import read_shapes
from engine.io.crs import could_be_degrees
from engine.io.datums import crs_on_globe, needs_shift
from engine.io.printable import one_line
from engine.io.typed_place import parse_place
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Project
from engine.text import number, phrase, sentences, shortened, tr
from engine.workflow.kinds import ASSETS, PARCELS

WGS84 = "EPSG:4326"
NAME_FIELDS = "name", "nombre", "nama", "nom", "site", "plot", "parcel", "road", "ref", "label", "id"
EITHER_ORDER = phrase(
    "sites.either-order",
    "These numbers give a place on the map in either order. The first was read as east and the second as "
    "north. To change that, add N and E.",
)


class OffTheMapError(InputError):
    """The zoning says nothing of a place."""


@dataclass(frozen=True)
class Site:
    shape: shapely.Geometry
    name: str = ""


def typed_shape(text: str, grid: Grid, progress: Progress = SILENT) -> shapely.Geometry:
    """A coordinate, or a point or plot as well-known text; in degrees or in the project's coordinates."""
    zone, is_ordered = None, True
    if re.match(r"\s*(multi)?(point|polygon)", text, re.IGNORECASE):
        shape = shapely.from_wkt(text, on_invalid="ignore")
    elif place := parse_place(text):
        shape, zone, is_ordered = shapely.Point(place.x, place.y), place.utm_zone, place.is_ordered
    else:
        shape = None
    if shape is None or not np.isfinite(shapely.get_coordinates(shape)).all():
        raise InputError(
            tr("'{text}' is not a coordinate.", text=shortened(one_line(text), 60)),
            tr("Give two numbers, such as 73.352, 34.549 or 34°32'56\"N 73°21'07\"E."),
            field="at",
        )
    shape = usable(shape)
    orders = [shape] if is_ordered else [shape, shapely.Point(shape.y, shape.x)]
    on_map = shapely.box(*grid.bounds)
    found = [one for order in orders for one in _readings(order, zone, grid) if one.intersects(on_map)]
    if not found:
        raise off_the_map(grid)
    if found[0].distance(found[-1]) > grid.cell:
        progress.notice(EITHER_ORDER())
    return found[0]


def usable(shape: shapely.Geometry) -> shapely.Geometry:
    """An outline that crosses itself encloses all its loops."""
    shape = shapely.force_2d(shape)
    if is_plot := shapely.get_dimensions(shape) == 2:
        shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    if shape.is_empty or (is_plot and not shape.area):
        raise InputError(
            tr("The outline of the plot of land has no area."),
            tr("Give it at least three corners that are not in one line."),
            field="at",
        )
    return shape


def off_the_map(grid: Grid) -> OffTheMapError:
    left, bottom, right, top = grid.bounds
    return OffTheMapError(
        tr("This place is outside the map, so there is no answer for it."),
        tr(
            "Check the coordinate. The map extends from {corner} to {opposite}.",
            corner=position(grid, left, bottom, 2),
            opposite=position(grid, right, top, 2),
        ),
        field="at",
    )


def position(grid: Grid, x: float, y: float, decimals: int = 5) -> str:
    """In degrees of WGS 84 where the grid is surely tied to them. It can be typed in again."""
    if not grid.crs or needs_shift(grid):
        return tr("x {x:.0f}, y {y:.0f}", x=x, y=y)
    east, north = Transformer.from_crs(crs_on_globe(grid), WGS84, always_xy=True).transform(x, y)
    latitude, longitude = (number(abs(angle), f".{decimals}f") for angle in (north, east))
    return tr(
        "{latitude}, {longitude}",
        latitude=tr("{degrees}° S", degrees=latitude) if north < 0 else tr("{degrees}° N", degrees=latitude),
        longitude=tr("{degrees}° W", degrees=longitude)
        if east < 0
        else tr("{degrees}° E", degrees=longitude),
    )


def read_sites(project: Project, source: str, progress: Progress = SILENT) -> tuple[list[Site], list[Site]]:
    """The sites and the roads of a file, or of the project's assets or parcels of that name."""
    if (item := project.get(source)) and (ASSETS.holds(item) or PARCELS.holds(item)):
        features = read_vectors(project.path(item), progress=progress)
        features.index += 1
    else:
        try:
            features = read_shapes(Path(source), Placer(project.grid, AddOptions(), progress))
        except InputError as error:
            if error.field in (None, "file"):
                raise
            other_way = tr("To do so, add the file to the project as assets, and use that as the list.")
            raise InputError(error.cause, sentences(error.remedy, other_way), field="sites") from error
    sites, roads = [], []
    for (row, shape), name in zip(features.geometry.items(), _names(features), strict=True):
        if shape is not None and not shape.is_empty and shapely.get_dimensions(shape) == 1:
            roads.append(Site(shape, name or tr("Road {number}", number=row)))
        else:
            sites.append(Site(shape or shapely.Point(), name or tr("Site {number}", number=row)))
    return sites, roads


def _names(features: gpd.GeoDataFrame) -> list[str]:
    fields = [str(field) for field in features.columns.drop(features.geometry.name)]
    for word in NAME_FIELDS:
        for field in fields:
            if word in re.findall(r"[^\W\d_]+", field.casefold()):
                values = features[field].convert_dtypes().astype("string").fillna("")
                return [one_line(value, 80) for value in values]
    return [""] * len(features)


def _readings(shape: shapely.Geometry, utm_zone: int | None, grid: Grid) -> Iterator[shapely.Geometry]:
    systems: list[str] = []
    if grid.crs and could_be_degrees(shape.bounds):
        systems = [WGS84]
    elif grid.crs and utm_zone and (CRS(grid.crs).utm_zone or "")[:-1] != str(utm_zone):
        # The letter may be a hemisphere or a band of latitude, and S is both.
        systems = [f"EPSG:{first + utm_zone}" for first in (32600, 32700) if 0 < utm_zone <= 60]
    else:
        yield shape
    for system in systems:
        to_grid = Transformer.from_crs(system, crs_on_globe(grid), always_xy=True)
        moved = shapely.transform(shape, to_grid.transform, interleaved=False)
        if all(map(math.isfinite, moved.bounds)):
            yield moved
