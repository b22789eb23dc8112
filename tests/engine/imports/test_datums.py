"""The right places come from PROJ strings with +towgs84, which the program itself never builds."""

import json
import re
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from affine import Affine
from PIL import ExifTags, Image
from pyproj import CRS, Transformer

from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions, DemOptions
from engine.io.datums import parse_shift
from engine.io.vector import read_vectors
from engine.project import Project
from tests.files import raster_file, shapes_file, snapshot

pytestmark = pytest.mark.filterwarnings("ignore:You will likely lose")

TAIWAN, TWD67, UTM, SHIFT = (120.7, 23.05), "EPSG:3828", "EPSG:32651", "-752,-358,-179"
SIDE = 41


def true_crs(crs, shift=SHIFT):
    return re.sub(r"\+towgs84=\S+", "", CRS(crs).to_proj4()) + f" +towgs84={shift}"


def where(crs, place=TAIWAN):
    return Transformer.from_crs(4326, crs, always_xy=True).transform(*place)


def hill(path, crs, middle, cell=10.0):
    """A cone whose top is at `middle`."""
    rows, columns = np.indices((SIDE, SIDE)) - SIDE // 2
    corner = Affine(cell, 0, middle[0] - cell * SIDE / 2, 0, -cell, middle[1] + cell * SIDE / 2)
    return raster_file(path, (900 - 3 * np.hypot(rows, columns)).astype("float32"), corner, crs)


def top_of(project, name):
    with rasterio.open(project.path(project[name])) as file:
        values = file.read(1, masked=True)
        return file.xy(*np.unravel_index(values.argmax(), values.shape))


def point(path, crs, at):
    return shapes_file(path, [shapely.Point(at)], crs=crs)


def added_at(project, path, **options):
    item = add_file(project, "inventory", path, AddOptions(**options))
    return read_vectors(project.path(item)).get_coordinates().to_numpy()[0]


def notices(item):
    return " ".join(map(str, item.notices))


def question(action, field="datum_shift"):
    with pytest.raises(InputError) as asked:
        action()
    assert asked.value.field == field
    return asked.value


@pytest.fixture
def on_wgs84(tmp_path):
    with create_project(tmp_path / "p", hill(tmp_path / "dem.tif", UTM, where(UTM))) as project:
        yield project


@pytest.fixture
def on_twd67(tmp_path):
    with create_project(tmp_path / "p", hill(tmp_path / "dem.tif", TWD67, where(true_crs(TWD67)))) as project:
        yield project


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.csv"])
def test_shapes_are_asked_about_and_then_placed(tmp_path, on_wgs84, name):
    x, y = where(true_crs(TWD67))
    path, before = tmp_path / name, snapshot(on_wgs84.folder)
    path.write_text(f"x,y\n{x},{y}") if name == "a.csv" else point(path, TWD67, (x, y))
    assert "TWD67" in question(lambda: added_at(on_wgs84, path, crs=TWD67)).cause
    assert snapshot(on_wgs84.folder) == before
    assert added_at(on_wgs84, path, crs=TWD67, datum_shift=SHIFT) == pytest.approx(where(UTM), abs=0.05)
    assert "from TWD67 to WGS 84 was used: -752, -358, -179" in notices(on_wgs84["inventory"])
    assert on_wgs84.grid.datum_shift is None


@pytest.mark.parametrize("role", ["factor", "image"])
def test_rasters_are_asked_about_and_then_placed(tmp_path, on_wgs84, role):
    path = hill(tmp_path / "r.tif", TWD67, where(true_crs(TWD67)))
    question(lambda: add_file(on_wgs84, role, path))
    add_file(on_wgs84, role, path, AddOptions(datum_shift=SHIFT))
    assert top_of(on_wgs84, "r") == pytest.approx(where(UTM), abs=7)


def test_none_keeps_longitude_and_latitude(tmp_path, on_wgs84):
    path = point(tmp_path / "a.gpkg", "EPSG:4236", TAIWAN)  # PROJ knows a rough shift for Hu Tzu Shan 1950.
    assert added_at(on_wgs84, path, datum_shift="none") == pytest.approx(where(UTM), abs=0.01)
    assert "no datum shift was applied" in notices(on_wgs84["inventory"])


def test_a_rough_shift_is_asked_about_only_for_smaller_cells(tmp_path, on_wgs84):
    path = point(tmp_path / "a.gpkg", "EPSG:4236", where("EPSG:4236"))
    asked = question(lambda: added_at(on_wgs84, path))
    assert "26 m" in asked.cause and asked.choices == ("built-in",)
    assert added_at(on_wgs84, path, datum_shift="built-in") == pytest.approx(where(UTM), abs=0.1)
    with create_project(tmp_path / "q", hill(tmp_path / "coarse.tif", UTM, where(UTM), 30)) as coarse:
        assert added_at(coarse, path) == pytest.approx(where(UTM), abs=0.1)
        assert "accurate to 26 m" in notices(coarse["inventory"])


@pytest.mark.parametrize(
    ("code", "place"),
    [
        (3826, TAIWAN), (4544, (103.5, 31.0)), (31983, (-43.2, -22.4)), (7855, (146.0, -37.0)),
        (26910, (-123.8, 43.6)), (25832, (9.0, 47.0)), (23835, (110.0, -7.5)), (5361, (-70.5, -33.0)),
        (6677, (139.5, 36.0)), (2056, (8.0, 46.8)), (2326, (114.0, 22.3)), (2100, (22.0, 39.0)),
    ],
)  # fmt: skip
def test_datums_known_to_agree_need_no_question_even_for_small_cells(tmp_path, code, place):
    crs = f"EPSG:{code}"
    with create_project(tmp_path / "p", hill(tmp_path / "dem.tif", crs, where(crs, place), 0.5)) as project:
        found = added_at(project, point(tmp_path / "a.geojson", "EPSG:4326", place))
        assert found == pytest.approx(where(crs, place), abs=0.1)
        assert not project["dem"].notices


@pytest.mark.parametrize("old_dem", [False, True])
def test_a_known_shift_is_kept_towards_a_datum_that_proj_cannot_reach(tmp_path, old_dem):
    place, systems = (114.0, 22.3), ["EPSG:4547", "EPSG:2326"]
    ours, theirs = systems[:: -1 if old_dem else 1]
    with create_project(tmp_path / "p", hill(tmp_path / "dem.tif", ours, where(ours, place))) as project:
        found = added_at(project, point(tmp_path / "a.gpkg", theirs, where(theirs, place)))
        assert found == pytest.approx(where(ours, place), abs=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_any_seven_parameters_place_a_point(tmp_path, on_wgs84, seed):
    numbers = np.random.default_rng(seed).uniform(-1, 1, 7) * [600, 600, 600, 5, 5, 5, 10]
    shift, crs = ",".join(f"{n:.3f}" for n in numbers), [TWD67, "EPSG:3821", "EPSG:4804", "EPSG:2431"][seed]
    path = point(tmp_path / "a.gpkg", crs, where(true_crs(crs, shift)))
    assert added_at(on_wgs84, path, datum_shift=shift) == pytest.approx(where(UTM), abs=0.1)


def test_a_file_that_carries_its_shift_is_believed(tmp_path, on_wgs84):
    path = point(tmp_path / "a.gpkg", true_crs(TWD67), where(true_crs(TWD67)))
    assert added_at(on_wgs84, path) == pytest.approx(where(UTM), abs=0.05)


def test_a_dem_that_is_reprojected(tmp_path):
    dem = hill(tmp_path / "dem.tif", "EPSG:3821", where(true_crs("EPSG:3821")), 1e-4)
    question(lambda: create_project(tmp_path / "p", dem))
    with create_project(tmp_path / "p", dem, DemOptions(datum_shift=SHIFT)) as project:
        assert top_of(project, "dem") == pytest.approx(where(UTM), abs=8)


def test_the_file_to_clip_to(tmp_path):
    dem = hill(tmp_path / "dem.tif", UTM, where(UTM), 100)
    clip = str(point(tmp_path / "a.gpkg", TWD67, where(true_crs(TWD67))))
    question(lambda: create_project(tmp_path / "p", dem, DemOptions(clip=clip)), "clip_datum_shift")
    with create_project(tmp_path / "p", dem, DemOptions(clip=clip, clip_datum_shift=SHIFT)) as project:
        assert shapely.box(*project.grid.bounds).centroid.coords[0] == pytest.approx(where(UTM), abs=1)


def test_a_project_on_an_old_datum_asks_once_and_only_when_it_must(tmp_path, on_twd67):
    middle, gps = where(true_crs(TWD67)), point(tmp_path / "gps.geojson", "EPSG:4326", TAIWAN)
    own = point(tmp_path / "own.shp", TWD67, middle)
    assert added_at(on_twd67, own) == pytest.approx(middle, abs=1e-6)
    assert "The project is on the datum TWD67" in question(lambda: added_at(on_twd67, gps)).cause
    assert added_at(on_twd67, gps, datum_shift=SHIFT) == pytest.approx(middle, abs=0.05)
    assert Project.open(on_twd67.folder, read_only=True).grid.datum_shift == (-752, -358, -179)

    modern = point(tmp_path / "new.gpkg", "EPSG:3826", where("EPSG:3826"))
    degrees = point(tmp_path / "degrees.gpkg", "EPSG:3821", where(true_crs("EPSG:3821")))
    for path in (gps, own, modern, degrees):
        assert added_at(on_twd67, path) == pytest.approx(middle, abs=0.05)
    for name, crs, at in (("utm", UTM, where(UTM)), ("same", TWD67, middle)):
        add_file(on_twd67, "factor", hill(tmp_path / f"{name}.tif", crs, at))
        assert top_of(on_twd67, name) == pytest.approx(middle, abs=1)
    assert not on_twd67["same"].notices


def test_photos_on_a_project_with_an_old_datum(tmp_path, on_twd67):
    tags = Image.Exif()
    tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: (23, 3, 0), 3: "E", 4: (120, 42, 0)}
    Image.new("RGB", (8, 8)).save(path := tmp_path / "a.jpg", exif=tags)
    question(lambda: added_at(on_twd67, path))
    assert added_at(on_twd67, path, datum_shift=SHIFT) == pytest.approx(where(true_crs(TWD67)), abs=0.05)


def test_layers_on_different_datums_are_not_joined(tmp_path, on_wgs84):
    for layer, crs in (("new", UTM), ("old", TWD67)):
        shapes_file(tmp_path / "a.gpkg", [shapely.Point(where(crs))], crs=crs, options={"layer": layer})
    question(lambda: added_at(on_wgs84, tmp_path / "a.gpkg", layer="*"), "layer")


@pytest.mark.parametrize("stated_at", ["new", "export"])
def test_exports_to_wgs84(tmp_path, cli, stated_at):
    middle, project, answer = where(true_crs(TWD67)), tmp_path / "p", ("--datum-shift", SHIFT)
    cli("new", project, "--dem", hill(tmp_path / "dem.tif", TWD67, middle), *answer * (stated_at == "new"))
    cli("add", project, "inventory", point(tmp_path / "a.shp", TWD67, middle))
    for name, file in (*(("inventory", f"o.{end}") for end in ("geojson", "csv", "kmz")), ("dem", "dem.kmz")):
        if stated_at == "export":
            assert "(--datum-shift)" in cli("export", project, name, tmp_path / file, status=2).err
        cli("export", project, name, tmp_path / file, *answer * (stated_at == "export"))
    cli("export", project, "inventory", tmp_path / "o.gpkg")

    def kml(file, pattern):
        return [
            float(n)
            for n in re.search(pattern, zipfile.ZipFile(tmp_path / file).read("doc.kml").decode())[1].split(
                ","
            )
        ]

    edges = {side: kml("dem.kmz", f"<{side}>(.*?)<")[0] for side in ("west", "east", "south", "north")}
    for found in (
        json.loads((tmp_path / "o.geojson").read_text())["features"][0]["geometry"]["coordinates"],
        pd.read_csv(tmp_path / "o.csv")[["longitude", "latitude"]].iloc[0].tolist(),
        kml("o.kmz", "<coordinates>(.*?)<")[:2],
        ((edges["west"] + edges["east"]) / 2, (edges["south"] + edges["north"]) / 2),
    ):
        assert found == pytest.approx(TAIWAN, abs=3e-5)
    assert gpd.read_file(tmp_path / "o.gpkg", layer="inventory").crs.to_epsg() == 3828


@pytest.mark.parametrize(
    "text", ["-752.5,-358,179", "−752,5; −358; 179", "-752.5, -358, +179", "-752,5 -358 179"]
)
def test_a_shift_as_people_type_it(text):
    assert parse_shift(text) == (-752.5, -358, 179)


@pytest.mark.parametrize("text", ["1,2", "1,5,2,5,3,5", "nan,1,2", "east"])
def test_what_is_no_shift(text):
    question(lambda: parse_shift(text))
