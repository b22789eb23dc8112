"""The zoning on the sheet, in the atlas and on phones."""

import io
import re
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from engine.editing.overrides import add_overrides
from engine.exports import ExportOptions, export
from engine.exports.atlas import tile_bounds
from engine.exports.views import rounded_shares, view_of
from engine.exports.zoning import areas_within
from engine.imports.add import add_file
from engine.io.raster import read_raster
from engine.maps.statistics import ZoneStatistics
from engine.progress import SILENT
from engine.project import Project
from engine.workflow.kinds import ZONING
from engine.workflow.runner import run_step
from tests.engine.exports.reading import of_hue, pdf_pages
from tests.files import shapes_file, square

SHARE = r"(Mapped landslide|High|Moderate|Low|Not assessed) \((<?\d+)%\)"


@pytest.fixture(scope="module")
def zoned(plain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoned")
    with Project.open(shutil.copytree(plain, folder / "zoned")) as project:
        villages = [square(0, 0, 300), square(300, 0, 500)]
        add_file(project, "districts", shapes_file(folder / "d.gpkg", villages, name=["Kund", "Paras"]))
        add_overrides(project, [square(450, 100, 150)], "High", "Cracks <b>seen</b>", "Field unit")
        run_step(project, "zoning")
    return Project.open(folder / "zoned", read_only=True)


def test_the_atlas_gives_each_district_its_own_figures(zoned, tmp_path):
    export(zoned, "atlas", path := tmp_path / "atlas.pdf", ExportOptions(paper="A4"))
    index, table, kund, paras = pdf_pages(path)
    record, cells = ZONING.read(zoned["zoning"]), read_raster(zoned.path(zoned["zoning"], "zones.tif"))
    assert "Landslide zoning: index" in index
    for page, (name, text, block) in enumerate(
        (("Kund", kund, np.s_[:30, :30]), ("Paras", paras, np.s_[:50, 30:])), 3
    ):
        shares = dict(re.findall(SHARE, text))
        assert sum(int(share) for share in shares.values() if share.isdigit()) == 100
        for one in record.classes:
            share = shares.get(str(one.label), "0")
            assert int(share.lstrip("<")) == pytest.approx(100 * np.mean(cells[block] == one.zone), abs=3)
            assert share in ("0", "<1") or f"{share}% is {one.label}" in text
        assert re.search(rf"{name} {page} \S+ {' '.join(f'{share}%' for share in shares.values())}", table)
        for part in (
            f"Page {page} of 4",
            "Location of this sheet",
            "Approved by",
            "Revision",
            str(record.ranked[0].advice),
        ):
            assert part in text
    assert "No. 1, High: Cracks <b>seen</b> (Field unit" in paras
    assert "Cracks" not in kund


@pytest.mark.parametrize(
    "place",
    [
        shapely.box(20, 20, 70, 200),
        shapely.Point(50, 50).buffer(40, 3) - shapely.box(40, 40, 60, 60),
        shapely.box(-9, -9, 300, 300),
    ],
)
def test_the_areas_in_a_place_are_those_of_the_intersections(place):
    spots = shapely.union_all(
        shapely.buffer(shapely.points(np.random.default_rng(1).uniform(0, 100, (90, 2))), 5)
    )
    around = shapely.box(-50, -50, 150, 250) - shapely.box(0, 0, 100, 210)
    shapes = np.array([shapely.box(0, 0, 100, 100) - spots, spots, *spots.geoms, around])
    expected = shapely.area(shapely.intersection(shapes, place))
    found = areas_within(shapes, place, SILENT)
    assert found == pytest.approx(expected, abs=1e-3)
    assert not found[expected == 0].any()


def test_the_sheet_draws_the_zonings_outlines_and_not_its_cells(zoned):
    assert view_of(zoned, zoned["zoning"]).view.layers[0].covers


def test_tiles_share_one_scale_and_need_no_zoning(cli, plain, tmp_path):
    cli("export", plain, "atlas", path := tmp_path / "a.pdf", "--paper", "A4", "--scale", "3000")
    _, table, *tiles = pdf_pages(path)
    assert len(tiles) > 1
    for text in tiles:
        assert "Scale 1:3,000" in text
        assert re.search(r"tile ([A-Z]\d)", text)[1] in table


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("a.png",), ".pdf"),
        (("a.pdf", "--pages", "districts"), "Add districts"),
        (("a.pdf", "--scale", "100"), "smaller scale"),
    ],
)
def test_an_atlas_that_cannot_be_made_says_why(cli, plain, tmp_path, arguments, said):
    assert said in cli("export", plain, "atlas", tmp_path / arguments[0], *arguments[1:], status=2).err
    assert not list(tmp_path.iterdir())


def test_phones_get_the_zoning_in_its_colours_and_with_its_advice(zoned, tmp_path):
    high = ZONING.read(zoned["zoning"]).ranked[-1]
    export(zoned, "zoning", tmp_path / "a.kmz")
    assert f"<name>{high.label}</name>" in (kml := ZipFile(tmp_path / "a.kmz").read("doc.kml").decode())
    assert kml.count(str(high.advice)) > 1
    export(zoned, "zoning", tmp_path / "a.mbtiles")
    with closing(sqlite3.connect(tmp_path / "a.mbtiles")) as tiles:
        pictures = [
            np.asarray(Image.open(io.BytesIO(row[0])).convert("RGB"))
            for row in tiles.execute("SELECT tile_data FROM tiles")
        ]
    assert sum(of_hue(picture.astype(int), high.colour).sum() for picture in pictures) > 1000


@given(st.floats(1, 5e4), st.floats(1, 5e4), st.floats(1500, 9e4), st.floats(1500, 9e4))
def test_tiles_cover_the_area_once_and_fit_their_page(across, down, width, height):
    boxes = np.array(list(tile_bounds((10, 20, 10 + across, 20 + down), width, height).values()))
    assert (boxes[:, 2:] - boxes[:, :2] <= np.array([width, height]) + 1e-6).all()
    assert shapely.area(shapely.box(*boxes.T)).sum() == pytest.approx(across * down)
    assert shapely.coverage_union_all(shapely.box(*boxes.T)).area == pytest.approx(across * down)


@given(st.lists(st.integers(1, 10_000), min_size=2, max_size=10), st.integers(1, 9))
def test_a_maps_legend_adds_up_to_the_share_of_its_high_zones(cells, high):
    exact = {zone: count / sum(cells) for zone, count in enumerate(cells, 1)}
    shown = rounded_shares(ZoneStatistics(exact, 0))
    assert sum(shown.values()) == pytest.approx(1)
    assert abs(sum(shown[zone] - exact[zone] for zone in exact if zone > high)) <= 0.005 + 1e-9
