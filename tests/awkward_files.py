"""Synthetic files as other programs really save them, each with the right result of its import.

They lie on the hills of `tests.files`. The command line's tests and the window's both take every one.
"""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from pyproj import Transformer
from rasterio.enums import ColorInterp

from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from tests.files import (
    CRS,
    LEFT,
    SHAPE,
    TOP,
    TRANSFORM,
    centres,
    ground,
    heights,
    raster_file,
    shapes_file,
    square,
)

HOLE = np.zeros(SHAPE, bool)
HOLE[20:30, 30:45] = True
ROCK = np.repeat(np.arange(1, 5, dtype="uint8"), 20)[np.newaxis].repeat(SHAPE[0], 0)
SQUARES = [square(100, 100), square(300, 200), square(500, 400, 4)]
POINTS = list(shapely.centroid(SQUARES))
DEGREES = Transformer.from_crs(CRS, 4326, always_xy=True).transform


@dataclass
class Case:
    role: str
    make: Callable
    """Takes a folder, and returns the file or files to choose."""
    right: object
    """The cells or the shapes, a check of the project and the item, or else words of the refusal."""
    answers: dict = field(default_factory=dict)
    """The options that must be asked for, in turn, and what the user says; None takes the first offer."""

    def files(self, folder):
        folder.mkdir()
        made = self.make(folder)
        return made if isinstance(made, list) else [made]

    def check(self, project):
        item = project.items[-1]
        if callable(self.right):
            self.right(project, item)
        elif isinstance(self.right, np.ndarray):
            np.testing.assert_allclose(read_raster(project.path(item)), self.right, atol=0.11)
        else:
            found = read_vectors(project.path(item)).geometry.to_numpy()
            assert len(found) == len(self.right)
            assert shapely.hausdorff_distance(found, self.right).max() < 0.05


def raster(values, *place, name="a.tif", **profile):
    return lambda folder: raster_file(folder / name, values, *place, **profile)


def shapes(name, geometry=SQUARES, **options):
    return lambda folder: shapes_file(folder / name, geometry, **options)


def text(name, content, encoding="utf-8"):
    def make(folder):
        (folder / name).write_bytes(content.encode(encoding))
        return folder / name

    return make


def changed(make, change):
    """`change` may return another file to choose."""
    return lambda folder: change(path := make(folder)) or path


def holed(fill, values=None, dtype="float32"):
    return np.where(HOLE, fill, heights() if values is None else values).astype(dtype)


def hills_in(crs, step_x, step_y, unit=1, stated=None):
    left, top = Transformer.from_crs(CRS, crs, always_xy=True).transform(LEFT, TOP)
    transform = Affine(step_x, 0, left, 0, -step_y, top)
    x, y = Transformer.from_crs(crs, CRS, always_xy=True).transform(*centres(transform))
    return raster((ground(x, y) / unit).astype("float32"), transform, stated or crs)


def true_hills(project, item, within=0.02, margin=6):
    grid = project.grid
    error = read_raster(project.path(item)) - ground(*centres(grid.transform, grid.shape))
    assert np.nanmax(np.abs(error[margin:-margin, margin:-margin])) < within
    assert 0.8 < np.isfinite(error).sum() * grid.cell**2 / 480_000 < 1.2


def with_alpha(path):
    with rasterio.open(path, "r+") as file:
        file.colorinterp = ColorInterp.gray, ColorInterp.alpha


def with_mask(path):
    with rasterio.open(path, "r+") as file:
        file.write_mask(~HOLE)


def as_vrt(path):
    rasterio.shutil.copy(path, vrt := path.with_suffix(".vrt"), driver="VRT")
    return vrt


def in_capitals(path, suffix=None):
    for file in list(path.parent.iterdir()):
        file.rename(file.with_name(file.name.upper()))
    return path.with_name(path.stem.upper() + (suffix or path.suffix.upper()))


def zipped(path, suffix=".zip"):
    files = list(path.parent.iterdir())
    with zipfile.ZipFile(packed := path.with_suffix(suffix), "w") as archive:
        for file in files:
            archive.write(file, "Новая папка/" * (suffix == ".zip") + file.name)
    return packed


def rewritten(suffix, change):
    def rewrite(path):
        part = path.with_suffix(suffix)
        part.write_bytes(change(part.read_bytes()))

    return rewrite


def smeared():
    """Resampled by a program that took -9999 for a height."""
    values = holed(-9999)
    values[19, 30:45], values[20:30, 29] = np.linspace(-9000, 700, 15), np.linspace(-8000, -100, 10)
    return values


def tiles(folder, east_crs=CRS):
    west = raster_file(folder / "w.tif", holed(-32768)[:, :41], nodata=-32768)
    place = TRANSFORM @ Affine.translation(40, 0)
    return [west, raster_file(folder / "e.tif", holed(0)[:, 40:], place, east_crs, nodata=0)]


def google_earth(extra=""):
    rings = (" ".join("{},{},0".format(*DEGREES(*xy)) for xy in s.exterior.coords) for s in SQUARES)
    marks = "".join(
        f"<Placemark><name>Untitled Polygon</name><Polygon><tessellate>1</tessellate><outerBoundaryIs><LinearRing>"
        f"<coordinates>\n\t{ring} \n</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>"
        for ring in rings
    )
    return text(
        "doc.kml", f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{marks}{extra}</Document></kml>'
    )


def garmin():
    places = ['lon="{}" lat="{}"'.format(*DEGREES(point.x, point.y)) for point in POINTS]
    marks = "".join(f"<wpt {place}><ele>912</ele><sym>Flag, Blue</sym></wpt>" for place in places)
    track = f"<trk><trkseg>{''.join(f'<trkpt {place}/>' for place in places)}</trkseg></trk>"
    return text(
        "Current.GPX", f'<gpx xmlns="http://www.topografix.com/GPX/1/1" version="1.1">{marks}{track}</gpx>'
    )


def table(heading, third=("",) * 3, *, degrees=False, more="", encoding="utf-8-sig"):
    """As Excel saves it where the decimal mark is a comma."""
    places = (DEGREES(p.x, p.y) if degrees else (p.x, p.y) for p in POINTS)
    rows = [f"{x};{y};".replace(".", ",") + value for (x, y), value in zip(places, third, strict=True)]
    return text("a.csv", "\r\n".join(["Survey;;", ";;", heading, *rows, ";;", more]), encoding)


def workbook(folder):
    rows = [["Survey", None], [None, None], ["LONG", "Lat"], *(DEGREES(p.x, p.y) for p in POINTS)]
    pd.DataFrame(rows).to_excel(folder / "a.xlsx", header=False, index=False)
    return folder / "a.xlsx"


def says(field, values):
    def check(project, item):
        assert read_vectors(project.path(item))[field].tolist() == values

    return check


def marks(background, edge=None):
    cells = np.full(SHAPE, background, "int16")
    cells[10:13, 10:13] = cells[20:23, 30:33] = 1
    cells[:, 0] = background if edge is None else edge
    return cells


EMPTY = holed(np.nan)
OFFSET = Affine(17, 0, LEFT - 53, 0, -13, TOP + 41)
COARSE, FINE = Affine(100, 0, LEFT, 0, -100, TOP), Affine(1, 0, LEFT, 0, -1, TOP)
UTM_IN_FEET = "+proj=utm +zone=43 +datum=WGS84 +units=ft"
SITE = 'LOCAL_CS["Mine grid",UNIT["{}",{}]]'
RIDGES = ground(*centres(Affine(130, 0, LEFT, 0, -130, TOP)))
SHADE = (170 + 4 * (np.gradient(RIDGES, axis=1) - 26)).astype("uint8")
STRATA = (np.indices(SHAPE)[1] // 2 + 1).astype("uint8")
ARCINFO = b"Projection UTM\nZone 43\nDatum WGS84\nUnits METERS\nZunits        FEET\nParameters\n"
OVERLAY = (
    "<GroundOverlay><Icon><href>scan.jpg</href></Icon><LatLonBox><north>34.601</north><south>34.597</south>"
    "<east>73.37</east><west>73.365</west></LatLonBox></GroundOverlay>"
)
RUSSIAN = shapes("a.shp", options={"encoding": "cp1251"}, kind=["Обвал", "Оползень", "Сель"])
BOW_TIE = shapely.Polygon(np.array([(0, 0), (40, 40), (40, 0), (0, 40)]) + np.array([LEFT + 600, TOP - 100]))

DEMS = {
    "degrees": Case("dem", hills_in("EPSG:4326", 1e-4, 1e-4), true_hills),
    "Web Mercator": Case("dem", hills_in("EPSG:3857", 12, 12), true_hills),
    "feet": Case("dem", hills_in(UTM_IN_FEET, 33, 33, 0.3048), true_hills, {"height_unit": "feet"}),
    "centimetres": Case(
        "dem", raster((heights() * 100).astype("int32")), heights(), {"height_unit": "centimetres"}
    ),
    "feet, as ArcInfo states them": Case(
        "dem",
        changed(
            raster(heights() / 0.3048, name="a.asc", driver="AAIGrid"), rewritten(".prj", lambda _: ARCINFO)
        ),
        heights(),
    ),
    "cells not square": Case("dem", hills_in(CRS, 8, 12), true_hills),
    "degrees called metres": Case(
        "dem", hills_in("EPSG:4326", 1e-4, 1e-4, stated=CRS), true_hills, {"crs": "EPSG:4326"}
    ),
    "metres called degrees": Case("dem", raster(heights(), crs="EPSG:4326"), heights(), {"crs": CRS}),
    "no georeferencing": Case("dem", raster(heights(), None, None), "no georeferencing"),
    "tag and cells differ": Case("dem", raster(holed(-3.4028235e38), nodata=-3.4e38), EMPTY),
    **{f"undeclared {fill}": Case("dem", raster(holed(fill)), EMPTY) for fill in (-9999, -1, -500, 55537)},
    "smeared fill": Case("dem", raster(smeared()), np.where(smeared() < 800, np.nan, heights())),
    "sea bed": Case("dem", raster(sea := (heights() - 1000) * 20, nodata=-9999), sea),
    "polder": Case("dem", raster(polder := np.round((heights() - 950) / 25).astype("int16")), polder),
    "Dead Sea": Case("dem", raster(rift := np.maximum(heights() - 1330, -430)), rift),
    "Dead Sea filled with 0": Case("dem", raster(holed(0, rift)), holed(np.nan, rift)),
    "crater lake": Case("dem", raster(lake := np.maximum(heights(), 920)), lake),
    "Everest": Case("dem", raster(peak := heights() - heights().max() + 8849), peak),
    "low hills in 8 bits": Case("dem", raster(low := (heights() - 820).astype("uint8")), low),
    "hillshade": Case("dem", raster(SHADE), "hillshade"),
    "hillshade from 0 to 1": Case("dem", raster(SHADE / np.float32(255)), "hillshade"),
    "hummocks like a hillshade": Case("dem", raster(SHADE), SHADE, {"height_unit": "metres"}),
    "site grid in feet": Case(
        "dem",
        hills_in(UTM_IN_FEET, 33, 33, 0.3048, stated=SITE.format("foot", 0.3048)),
        true_hills,
        {"crs": UTM_IN_FEET, "height_unit": "feet"},
    ),
    "mask band": Case("dem", changed(raster(holed(5)), with_mask), EMPTY),
    "transparency": Case("dem", changed(raster(np.stack([holed(5), holed(0, 255)])), with_alpha), EMPTY),
    "IMG": Case("dem", raster(heights(), name="Höhe 高度.v1.img", driver="HFA"), heights()),
    "SAGA": Case(
        "dem",
        changed(raster(heights(), name="a.sdat", driver="SAGA"), partial(in_capitals, suffix=".SGRD")),
        heights(),
    ),
    "VRT": Case("dem", changed(raster(heights()), as_vrt), heights()),
    "a band of several": Case("dem", raster(np.stack([heights() / 9, heights()])), heights(), {"band": 2}),
    "tiles": Case("dem", tiles, EMPTY),
    "tiles of two zones": Case("dem", partial(tiles, east_crs="EPSG:32642"), "zone 42N"),
    "still zipped": Case("dem", changed(raster(heights()), zipped), "Unpack it"),
}

ADDED = {
    "ASCII grid as text": Case(
        "factor", raster(heights(), name="a.txt", crs=None, driver="AAIGrid"), heights()
    ),
    "offset grid": Case("factor", raster(ground(*centres(OFFSET, (60, 60))), OFFSET), heights()),
    "coarser classes": Case("category", raster(ROCK[::10, ::10], COARSE), ROCK),
    "classes filled with 255": Case("category", raster(holed(255, ROCK, "uint8")), holed(np.nan, ROCK)),
    "a class 255 beside a stated nodata": Case(
        "category", raster(holed(255, ROCK, "uint8"), nodata=0), holed(255, ROCK)
    ),
    "a class -1": Case("category", raster(holed(-1, ROCK.astype(int), "int16")), holed(-1, ROCK.astype(int))),
    "strata numbered by age": Case("category", raster(STRATA), STRATA),
    "factor on a site grid in feet": Case(
        "factor", raster(heights(), crs=SITE.format("foot", 0.3048)), "foot"
    ),
    "shapes on a site grid in feet": Case(
        "inventory", shapes("a.gpkg", crs=SITE.format("foot", 0.3048)), "foot"
    ),
    "mask of 0 and 255": Case("category", raster(holed(255, 0, "uint8")), holed(255, 0)),
    "coarse rainfall as classes": Case(
        "category", raster(ground(*centres(COARSE, (6, 8))).astype("int16"), COARSE), "measured factor"
    ),
    "gentle rainfall as classes": Case(
        "category", raster((centres(FINE, (600, 800))[0] / 4 % 1000).astype("int16"), FINE), "measured factor"
    ),
    "many classes in small patches": Case(
        "category", raster(mixed := np.random.default_rng(0).integers(1, 40, SHAPE, "uint8")), mixed
    ),
    "polygons of -9999": Case(
        "factor",
        shapes("a.gpkg", [square(0, 0, 400), square(400, 0, 600)], rain=[-9999, 7]),
        np.where(ROCK > 2, 7, np.nan),
    ),
    "shapefile in capitals": Case("inventory", changed(shapes("a.shp", to_crs=32642), in_capitals), SQUARES),
    "zipped shapefile": Case("inventory", changed(shapes("a.shp"), zipped), SQUARES),
    "shapefile without a system": Case("inventory", shapes("a.shp", crs=None), SQUARES),
    "shapefile cut short": Case(
        "inventory", changed(shapes("a.shp"), rewritten(".shp", lambda b: b[:-50])), "cut short"
    ),
    "table of another shapefile": Case(
        "inventory",
        changed(shapes("a.shp"), rewritten(".dbf", lambda b: b[:4] + b"\2" + b[5:])),
        ".dbf file is 2",
    ),
    "30 February": Case(
        "inventory",
        changed(shapes("a.shp", d=["20050230"] * 3), rewritten(".dbf", lambda b: b[:43] + b"D" + b[44:])),
        "does not exist",
    ),
    "encoding called System": Case(
        "inventory",
        changed(RUSSIAN, rewritten(".cpg", lambda _: b"System")),
        says("kind", ["Обвал", "Оползень", "Сель"]),
        {"encoding": "cp1251"},
    ),
    "GeoJSON": Case("inventory", shapes("a.geojson", to_crs=4326), SQUARES),
    "KML with a scanned map": Case("inventory", google_earth(OVERLAY), SQUARES),
    "KMZ": Case("inventory", changed(google_earth(), partial(zipped, suffix=".kmz")), SQUARES),
    "GPX with its track": Case("inventory", garmin(), POINTS, {"layer": "waypoints"}),
    "x and y swapped": Case(
        "inventory", shapes("a.gpkg", shapely.transform(SQUARES, lambda xy: xy[:, ::-1])), "swapped"
    ),
    "faulty shapes": Case(
        "inventory",
        shapes("a.gpkg", [shapely.force_3d(SQUARES[0], 7), None, SQUARES[0], BOW_TIE, POINTS[1]]),
        says("landslide_id", [1, 4, 5]),
    ),
    "raster on 0": Case("inventory", raster(marks(0)), SQUARES[:2]),
    "raster on nodata": Case("inventory", raster(marks(-9999), nodata=-9999), SQUARES[:2]),
    "raster with a margin of -1": Case("inventory", raster(marks(0, -1)), SQUARES[:2], {"where": None}),
    "raster on 1": Case("inventory", raster(marks(0) + 1), SQUARES[:2], {"where": None}),
    "raster on 9": Case("inventory", raster(marks(9)), SQUARES[:2], {"where": None}),
    "raster on 1, of a small valley": Case(
        "inventory",
        raster(np.pad(np.tile(np.int16([[1, 1], [2, 1]]), (1, 6)), 1, constant_values=1)),
        [square(10 + 20 * n, 20, 10) for n in range(6)],
        {"where": None},
    ),
    "raster of ones alone": Case("inventory", raster(np.ones(SHAPE, "uint8")), "0 or empty outside them"),
    "raster cut to its one landslide": Case("inventory", raster(np.ones((3, 3), "uint8")), [square(0, 0)]),
    "gridcode whose 0 is a class": Case("inventory", shapes("a.shp", gridcode=[0, 1, 2]), SQUARES),
    "raster turned into polygons": Case(
        "inventory",
        shapes("a.shp", [*SQUARES, square(0, 0, 600)], gridcode=[1, 1, 1, 0]),
        SQUARES,
        {"where": None},
    ),
    "raster on 1 turned into polygons": Case(
        "inventory", shapes("a.shp", [*SQUARES, square(0, 0, 600)], DN=[0, 0, 0, 1]), SQUARES, {"where": None}
    ),
    "one outline drawn in by hand": Case(
        "inventory",
        shapes("a.shp", many := [square(40 * n, 9) for n in range(12)], gridcode=[0] + [1] * 11),
        many,
    ),
    "one outline of stable ground": Case(
        "inventory", shapes("a.shp", many, landslide=[0] + [1] * 11), many[1:], {"where": None}
    ),
    "length and width in German": Case("inventory", table("x;y;Länge;Breite", ["40;12"] * 3), POINTS),
    "degrees in German": Case("inventory", table("Länge;Breite;", degrees=True), POINTS),
    "ids with points": Case(
        "inventory", table("x;y;nr", ids := ["1.234", "1.230", "1.2.3"]), says("nr", ids)
    ),
    "a field of none": Case(
        "inventory", table("x;y;harm", harm := ["none", "none", "-"]), says("harm", harm)
    ),
    "CSV": Case("inventory", table("X_UTM43N;Y_UTM43N;area", ["1.250,5", "310", "-"]), POINTS),
    "CSV with a lost decimal mark": Case(
        "inventory", table("Boylam;Enlem;", degrees=True, more="73365;34,6;"), POINTS
    ),
    "CSV in a legacy encoding": Case(
        "inventory",
        table("x;y;Ort", ["Brünig", "a", "b"], encoding="cp1252"),
        says("Ort", ["Brünig", "a", "b"]),
        {"encoding": "cp1252"},
    ),
    "XLSX": Case("inventory", workbook, POINTS),
    **{
        f"stable rows as {values[1]}": Case(
            "inventory", table("x;y;kind", values), POINTS[:1], {"where": None}
        )
        for values in (
            ["1", "-1", "-1"],
            ["-1", "0", "0"],
            ["WAHR", "FALSCH", "?"],
            ["flow", "Non-Landslides", "stable"],
            ["LS", "NLS", "NLS"],
        )
    },
}
