import csv
import io
import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree
from zipfile import ZipFile

import geopandas as gpd
import numpy as np
import openpyxl
import pyogrio
import pytest
import rasterio
import shapely
from PIL import Image
from pyproj import Transformer

from engine.exports import export, globe, patches
from engine.imports.new import create_project
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Project
from tests.engine.exports.plain import NAMES, rocks
from tests.engine.exports.reading import of_hue, pdf_pages
from tests.files import CRS, LEFT, TOP, TRANSFORM, heights, raster_file, snapshot

KML = {"": "http://www.opengis.net/kml/2.2"}
TO_DEGREES = Transformer.from_crs(CRS, 4326, always_xy=True)
# Just inside two corners of the rock with the code 7, and just outside them.
INSIDE, OUTSIDE = [(104, 104), (196, 196)], [(96, 96), (204, 204)]


def stored(folder, name):
    project = Project.open(folder, read_only=True)
    return read_vectors(project.path(project[name]))


def rock_colour(folder, code):
    classes = Project.open(folder, read_only=True)["rocks"].layers[0].style.classes
    return next(rock.colour for rock in classes if rock.value == code)


def test_geotiff_holds_the_same_cells_in_a_form_that_old_programs_read(cli, plain, tmp_path):
    before = snapshot(plain)
    cli("export", plain, "dem", tmp_path / "height map.v2.TIF")
    with rasterio.open(tmp_path / "height map.v2.TIF") as file:
        values = file.read(1, masked=True)
        assert (file.count, file.crs, file.transform) == (1, CRS, TRANSFORM)
        assert (file.profile["compress"], file.profile["tiled"]) == ("deflate", True)
    assert values.mask.sum() == 24
    assert np.ma.allequal(values, heights())
    stops = ElementTree.parse(tmp_path / "height map.v2.qml").findall(".//colorrampshader/item")
    assert float(stops[0].get("value")) == pytest.approx(values.min(), abs=1)
    assert snapshot(plain) == before


def test_a_large_geotiff_has_overviews(tmp_path):
    ramp = np.add.outer(np.arange(1100, dtype="float32"), np.arange(40, dtype="float32"))
    with create_project(tmp_path / "long", raster_file(tmp_path / "dem.tif", ramp)) as project:
        export(project, "dem", tmp_path / "out.tif")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert file.overviews(1)
        assert np.array_equal(file.read(1), ramp)


def test_classes_keep_their_codes_and_colours(cli, plain, tmp_path):
    cli("export", plain, "rocks", tmp_path / "rocks.tif")
    with rasterio.open(tmp_path / "rocks.tif") as file:
        assert np.ma.allequal(file.read(1, masked=True), rocks())
        assert f"#{bytes(file.colormap(1)[7][:3]).hex()}" == rock_colour(plain, 7)
    entries = ElementTree.parse(tmp_path / "rocks.qml").findall(".//paletteEntry")
    assert {int(entry.get("value")): entry.get("color") for entry in entries}[12] == rock_colour(plain, 12)


@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".geojson"])
def test_classes_as_polygons_cover_their_cells(cli, plain, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(patches, "POLYGON_CELLS", 32)
    cli("export", plain, "rocks", path := tmp_path / f"rocks{suffix}")
    found = gpd.read_file(path, layer=0).to_crs(CRS)
    assert found.is_valid.all()
    assert found.area.groupby(found["code"]).sum().round(-1).to_dict() == {3: 447_600, 7: 10_000, 12: 20_000}


@pytest.mark.parametrize("suffix", [".gpkg", ".geojson"])
def test_shapes_and_fields_come_back_whole(cli, plain, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("engine.io.chunks.CHUNK_VERTICES", 200)
    cli("export", plain, "inventory", path := tmp_path / f"slides{suffix}")
    found, wanted = gpd.read_file(path, layer=0), stored(plain, "inventory")
    assert found.crs == (CRS if suffix == ".gpkg" else "EPSG:4326")
    assert found.to_crs(CRS).hausdorff_distance(wanted).max() < 0.01
    assert list(found.columns) == list(wanted.columns)
    assert (found["name"].tolist(), found["fid"].tolist()) == (NAMES, [7, 7, 8, 8, 9])


def test_a_geopackage_carries_its_style(cli, demo, tmp_path):
    cli("export", demo, "parts", path := tmp_path / "parts.gpkg")
    assert pyogrio.list_layers(path)[:, 0].tolist() == ["parts", "layer_styles"]
    [style] = pyogrio.read_dataframe(path, layer="layer_styles").to_dict("records")
    renderer = ElementTree.fromstring(style["styleQML"]).find("renderer-v2")
    drawn = {category.get("value") for category in renderer.iter("category")}
    assert drawn == set(gpd.read_file(path, layer=0)[renderer.get("attr")]) == {"source", "runout"}
    assert style["f_table_name"] == "parts"


def test_a_shapefile_says_what_it_shortens_and_merges_nothing(cli, plain, tmp_path):
    told = cli("export", plain, "inventory", tmp_path / "slides.SHP").err
    assert "'observation_a' is observatio and 'observation_b' is observat_2" in told
    assert "slides_points.shp" in told
    polygons, points = (gpd.read_file(tmp_path / name) for name in ("slides.shp", "slides_points.shp"))
    assert [*polygons["name"], *points["name"]] == NAMES
    assert polygons["observatio"].tolist() == [-1.5, 2, 3, 4]
    assert polygons["observat_2"].tolist() == [10, 20, 30, 40]
    assert polygons.area.tolist() == [900, 7200, 900, 900]


def test_kmz_of_shapes_shows_text_as_text(cli, plain, tmp_path):
    cli("export", plain, "inventory", tmp_path / "slides.kmz")
    marks = ElementTree.fromstring(ZipFile(tmp_path / "slides.kmz").read("doc.kml")).findall(
        ".//Placemark", KML
    )
    assert [mark.findtext(".//Data[@name='name']/value", namespaces=KML) for mark in marks] == NAMES
    assert "<" not in marks[1].findtext("name", namespaces=KML)
    balloon = ElementTree.fromstring(marks[1].findtext("description", namespaces=KML))
    assert NAMES[1] in [cell.text for cell in balloon.iter("td")]
    found = gpd.read_file(tmp_path / "slides.kmz").to_crs(CRS)
    assert found.hausdorff_distance(stored(plain, "inventory")).max() < 0.01


@pytest.mark.parametrize("overlay_pixels", [1024, 64])
def test_kmz_of_a_raster_lies_in_the_right_place(cli, plain, tmp_path, monkeypatch, overlay_pixels):
    monkeypatch.setattr(globe, "OVERLAY_PIXELS", overlay_pixels)
    monkeypatch.setattr(globe, "COARSE_PIXELS", overlay_pixels // 4)
    cli("export", plain, "rocks", tmp_path / "rocks.kmz")
    archive = ZipFile(tmp_path / "rocks.kmz")
    overlays = ElementTree.fromstring(archive.read("doc.kml")).findall(".//GroundOverlay", KML)

    def colour_at(east, south):
        x, y = TO_DEGREES.transform(LEFT + east, TOP - south)
        for overlay in overlays:
            box = {edge.tag.split("}")[1]: float(edge.text) for edge in overlay.find("LatLonBox", KML)}
            if box["west"] <= x < box["east"] and box["south"] < y <= box["north"]:
                image = Image.open(archive.open(overlay.findtext("Icon/href", namespaces=KML)))
                across, down = (
                    (x - box["west"]) / (box["east"] - box["west"]),
                    (box["north"] - y) / (box["north"] - box["south"]),
                )
                return (
                    "#"
                    + bytes(image.getpixel((int(across * image.width), int(down * image.height)))[:3]).hex()
                )
        return None

    assert {colour_at(*place) for place in INSIDE} == {rock_colour(plain, 7)}
    assert {colour_at(*place) for place in OUTSIDE} == {rock_colour(plain, 3)}
    assert "files/legend.png" in archive.namelist()


def test_gdal_finds_mbtiles_in_the_right_place(cli, plain, tmp_path):
    cli("export", plain, "rocks", path := tmp_path / "rocks.mbtiles")
    to_web = Transformer.from_crs(CRS, 3857, always_xy=True)
    with rasterio.open(path) as file:
        seen = np.array(list(file.sample(to_web.transform(LEFT + x, TOP - y) for x, y in INSIDE + OUTSIDE)))
    assert of_hue(seen, rock_colour(plain, 7)).tolist() == [True, True, False, False]
    with closing(sqlite3.connect(path)) as database:
        about = dict(database.execute("SELECT name, value FROM metadata"))
        tiles = database.execute("SELECT zoom_level, tile_data FROM tiles").fetchall()
    assert {zoom for zoom, _ in tiles} == set(range(int(about["minzoom"]), int(about["maxzoom"]) + 1))
    assert {Image.open(io.BytesIO(data)).size for _, data in tiles} == {(256, 256)}


def test_mbtiles_of_shapes_show_them(cli, plain, tmp_path):
    cli("export", plain, "inventory", path := tmp_path / "slides.mbtiles")
    to_web = Transformer.from_crs(CRS, 3857, always_xy=True)
    in_ring, in_hole, point = (315, 115), (345, 145), (55, 455)
    with rasterio.open(path) as file:
        seen = np.array(
            list(file.sample(to_web.transform(LEFT + x, TOP - y) for x, y in (in_ring, in_hole, point)))
        )
    assert of_hue(seen, "#d55e00").tolist() == [True, False, True]


@pytest.mark.parametrize("suffix", [".kmz", ".mbtiles"])
def test_local_coordinates_cannot_go_on_the_globe(cli, local, tmp_path, suffix):
    assert "local coordinates" in cli("export", local, "dem", tmp_path / f"dem{suffix}", status=2).err
    assert not list(tmp_path.iterdir())


def test_tables_hold_no_formula_and_keep_negative_numbers(cli, plain, tmp_path):
    cli("export", plain, "inventory", tmp_path / "slides.csv")
    cli("export", plain, "inventory", tmp_path / "slides.xlsx")
    with (tmp_path / "slides.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["'" + NAMES[0], *NAMES[1:]]
    assert [row["observation_a"] for row in rows] == ["-1.5", "2.0", "3.0", "4.0", ""]
    place = shapely.Point(float(rows[4]["longitude"]), float(rows[4]["latitude"]))
    assert place.distance(shapely.Point(TO_DEGREES.transform(LEFT + 55, TOP - 455))) < 1e-6
    columns = {
        cells[0].value: cells[1:] for cells in openpyxl.load_workbook(tmp_path / "slides.xlsx").active.columns
    }
    assert [(cell.value, cell.data_type) for cell in columns["name"]] == [(name, "s") for name in NAMES]
    assert [cell.value for cell in columns["observation_a"]] == [-1.5, 2, 3, 4, None]


def test_a_map_is_one_band_from_0_to_1_and_its_zones_can_be_asked_for(cli, demo, tmp_path):
    cli("export", demo, "susceptibility", tmp_path / "map.tif")
    cli("export", demo, "susceptibility", tmp_path / "zones.tif", "--content", "zones")
    with rasterio.open(tmp_path / "map.tif") as values, rasterio.open(tmp_path / "zones.tif") as zones:
        shades, classes = values.read(), zones.read()
    assert len(shades) == 1
    assert 0 <= shades.min() < 0.3 < 0.7 < shades.max() <= 1
    project = Project.open(demo, read_only=True)
    slid = read_raster(project.path(project["susceptibility"], "landslides.tif")) == 1
    assert (classes[0][slid] == classes.max()).all()
    assert shades[(classes == classes.max()) & ~slid].min() >= shades[classes < classes.max()].max()


def test_a_plot_in_each_format_and_a_record(cli, demo, tmp_path):
    listing = cli("export", demo, "model").out.splitlines()
    key, title = next(line for line in listing if "Plot: " in line).rsplit(" (", 1)[0].split("Plot: ")
    for suffix in (".png", ".svg", ".pdf"):
        cli("export", demo, "model", tmp_path / f"plot{suffix}", "--content", key.strip())
    assert np.asarray(Image.open(tmp_path / "plot.png")).std() > 10
    assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")
    assert f"{title} (synthetic data)" in pdf_pages(tmp_path / "plot.pdf")[0]
    cli("export", demo, "model", tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_bytes()) == json.loads(
        cli("show", demo, "model", "--json").out
    )


def test_an_image_keeps_its_bands(cli, demo, tmp_path):
    cli("export", demo, "after", tmp_path / "after.tif")
    project = Project.open(demo, read_only=True)
    with (
        rasterio.open(tmp_path / "after.tif") as found,
        rasterio.open(project.path(project["after"])) as wanted,
    ):
        assert (found.transform, found.dtypes, found.nodata) == (
            wanted.transform,
            wanted.dtypes,
            wanted.nodata,
        )
        assert np.array_equal(found.read(), wanted.read())


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("dem", "dem.shp"), ".tif, .kmz"),
        (("dem", "dem"), "the extension sets the format"),
        (("report", "report.tif"), ".pdf, .docx"),
        (("nothing", "x.tif"), "dem, inventory, rocks"),
        (("rocks", "x.tif", "--content", "zones"), "factor, record"),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(cli, plain, tmp_path, arguments, told):
    name, file, *options = arguments
    assert told in cli("export", plain, name, tmp_path / file, *options, status=2).err
    assert not list(tmp_path.iterdir())
