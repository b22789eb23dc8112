"""What the documents claim is true of the file that says it."""

import io
import re
import shutil
import sqlite3
import sys
import tarfile
from contextlib import closing
from dataclasses import replace
from gettext import NullTranslations
from types import SimpleNamespace
from zipfile import ZipFile

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from matplotlib.text import Text
from PIL import Image
from pyproj import Transformer

from engine.editing.editor import Editor
from engine.editing.items import start_area, start_inventory
from engine.errors import InputError
from engine.exports import ExportOptions, OutOfDateError, export
from engine.exports.hand_edits import hand_edits
from engine.exports.report import compose
from engine.exports.sheet import compose_sheet, coordinates_text
from engine.exports.views import view_of
from engine.exports.wording import about_layer
from engine.figures.content import Plot
from engine.figures.map_key import scale_and_north
from engine.figures.page import Page
from engine.figures.theme import draw, themed
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io import vector
from engine.io.raster import read_raster
from engine.maps.scope import scope_of
from engine.maps.step import map_step
from engine.progress import SILENT
from engine.project import Project
from engine.report.content import Alert, Findings, Heading, Tabulation
from engine.text import Language, speaking
from engine.workflow import registry
from engine.workflow.kinds import MAP
from engine.workflow.runner import run_step, update
from engine.workflow.settings import Settings
from tests.engine.exports.reading import pdf_pages
from tests.files import heights, raster_file, shapes_file, square
from tests.saved_project import SAVED


class Marked(NullTranslations):
    def gettext(self, text):
        return f"«{text}»"

    def ngettext(self, singular, plural, count):
        return f"«{singular if count == 1 else plural}»"


@pytest.fixture
def copy(demo, tmp_path):
    with Project.open(shutil.copytree(demo, tmp_path / "copy")) as project:
        yield project


@pytest.fixture
def toy(own, monkeypatch):
    """A map that no model made: the further east, the higher."""

    def values(run, block):
        return np.broadcast_to(np.linspace(0, 1, run.grid.width), run.grid.shape)[block]

    step = map_step("toy", "Toy map", "Ranks by easting.", Settings, lambda *_: {}, values)
    monkeypatch.setitem(sys.modules, "toy_step", SimpleNamespace(STEP=step))
    monkeypatch.setitem(registry.STEP_MODULES, "toy", "toy_step")
    return run_step(own, "toy")[0]


def sheet_of(project, item, **options):
    """All its words, and its plan."""
    with themed():
        sheet, plan = compose_sheet(project, item, None, ExportOptions(**options))
    layers = sheet.view.layers
    labels = [str(part.label) for layer in layers for part in (layer, *layer.style.classes)]
    return " ".join([sheet.subtitle, sheet.warning, *labels, *(text for _, text in sheet.notes)]), plan


def with_record(project, item, **facts):
    """Without making anything out of date."""
    return project.revise(item.name, MAP.read(item).model_copy(update=facts), identity=item.identity)


def add_points(project, tmp_path, name, cells):
    points = gpd.points_from_xy(*project.grid.centres(*cells[:: len(cells) // 80].T))
    gpd.GeoDataFrame(geometry=points, crs=project.grid.crs).to_file(tmp_path / f"{name}.gpkg")
    add_file(project, "inventory", tmp_path / f"{name}.gpkg", AddOptions(name=name))


def test_the_first_page_gives_every_test_and_credits_none_by_date(copy, tmp_path):
    values = read_raster(copy.path(copy["susceptibility"]))
    add_points(copy, tmp_path, "storm", np.argwhere((values > 0) & (values < np.nanquantile(values, 0.4))))
    run_step(copy, "test", {"inventory": "storm"})
    run_step(copy, "test", {"inventory": "inventory", "date_field": "date"})
    update(copy)
    report = compose(copy, SILENT)
    answers = dict([block for block in report.blocks if isinstance(block, Findings)][1].pairs)
    assert "The test failed" in answers["Test 'earlier test'"]
    assert "not the score of the map" in answers["Test 'test'"]
    [table] = [b for b in report.blocks if isinstance(b, Tabulation) and "Every test" in b.title]
    assert {row[0]: row[1] for row in table.rows} == {
        "earlier test": "The map 'susceptibility'",
        "test": "A separate model, made like the model of 'susceptibility'",
    }
    assert "Do not base decisions" in report.warning
    assert "has not been tested" not in report.text


def test_every_map_has_its_own_section_tests_and_warnings(own, toy, tmp_path):
    add_points(own, tmp_path, "west", np.argwhere(np.ones((own.grid.height, 20))))
    run_step(own, "test", {"inventory": "west", "map": "toy"})
    run_step(own, "toy", name="second")
    report = compose(own, SILENT)
    first, second = (
        report.blocks.index(Heading(f"Where slopes may fail: {n}", 2)) for n in ("second", "toy")
    )
    assert not isinstance(report.blocks[first + 1], Alert)
    assert "on the landslides of 'west'" in report.blocks[second + 1].text
    assert not report.warning
    assert "The map has not been tested" in report.text
    assert not re.search("made from the landslides|The model reflects|It compares the places", report.text)


@pytest.mark.parametrize(
    ("field", "values", "where", "selective"),
    [
        ("movement", ["flow", "slide", "flow"], "movement = 'flow'", True),
        ("quake", [1, 0, 1], "quake = 1", True),
        ("landslide", [1, 0, 1], "landslide = 1", False),
        ("kind", ["flow", "stable", "slide"], "kind <> 'stable'", False),
        ("kind", ["flow", "stable", "slide"], "kind = 'flow'", True),
        ("movement", ["flow", "slide", "flow"], "TRUE", False),
    ],
)
def test_only_a_filter_that_drops_landslides_narrows_the_title(
    own, tmp_path, field, values, where, selective
):
    file = shapes_file(tmp_path / "b.gpkg", [square(50 * n, 50) for n in (1, 2, 3)], **{field: values})
    add_file(own, "inventory", file, AddOptions(name="some", where=where))
    assert scope_of(own, own["some"]).filters == {"some": (where,) * selective}


def test_a_map_of_some_landslides_is_titled_so(own, toy, tmp_path):
    run_step(own, "combine", {"where": "observation_b > 20"}, name="large")
    item = with_record(own, toy, inventories=("inventory",))
    assert "selected" not in sheet_of(own, item)[0]
    item = with_record(own, toy, inventories=("large",))
    title = "(selected landslides only: 'large' where observation_b > 20)"
    assert title in sheet_of(own, item)[0]
    assert title in compose(own, SILENT).subtitle
    export(own, "toy", tmp_path / "a.kmz")
    assert "selected landslides only" in ZipFile(tmp_path / "a.kmz").read("doc.kml").decode()
    item = with_record(own, toy, inventories=("inventory",))
    add_file(own, "inventory", shapes_file(tmp_path / "b.gpkg", [square(50, 50)]), AddOptions(name="more"))
    assert scope_of(own, item).unused == ("more",)
    own.revise("more", held_out=True)
    assert not scope_of(own, item).is_partial


def test_a_place_has_its_own_figures(own, toy, tmp_path):
    add_file(own, "districts", shapes_file(tmp_path / "d.gpkg", [square(0, 0, 200)], name=["Kund"]))
    zones = read_raster(own.path(toy, "zones.tif"))
    village = zones[:20, :20][zones[:20, :20] > 0]
    text, _ = sheet_of(own, toy, district="kund")
    assert f"In Kund, the high zones (High and Very high) cover {(village >= 4).mean():.0%}" in text
    assert f"Very low ({(village == 1).mean():.0%})" in text
    assert "(1 in Kund)" in text


@pytest.mark.parametrize("options", [{"scale": 5000, "paper": "A4"}, {"extent": True, "paper": "A4"}])
def test_a_part_of_the_area_has_the_figures_of_its_frame(demo, options):
    project = Project.open(demo, read_only=True)
    grid, item = project.grid, project["susceptibility"]
    if "extent" in options:
        options = options | {"extent": (grid.left, grid.top - 600, grid.left + 300, grid.top)}
    text, plan = sheet_of(project, item, **options)
    frame = shapely.box(*plan.shown)
    zones = read_raster(project.path(item, "zones.tif"))
    seen = zones[shapely.contains_xy(frame, *grid.centres(*np.indices(grid.shape))) & (zones > 0)]
    assert f"On this sheet, the high zones (High and Very high) cover {(seen >= 4).mean():.0%}" in text
    count = vector.read_vectors(project.path(project["inventory"])).intersects(frame).sum()
    assert f"({count} on this sheet)" in text
    assert "scores are for the whole study area" in text
    assert "are exposed" not in sheet_of(project, project["exposure"], **options)[0]


def test_the_sheet_shows_all_inventories_and_counts_a_landslide_once(own, tmp_path):
    file = shapes_file(tmp_path / "b.gpkg", [square(100, 100), square(700, 50)])
    add_file(own, "inventory", file, AddOptions(name="more"))
    layer = view_of(own, own["dem"]).view.layers[1]
    assert (layer.label, len(layer.source)) == ("Mapped landslides (6)", 7)


def test_the_sheet_says_when_slope_alone_does_as_well(copy):
    score = MAP.read(copy["susceptibility"]).score
    item = with_record(
        copy, copy["susceptibility"], score=score.model_copy(update={"auroc_slope": score.auroc})
    )
    text, _ = sheet_of(copy, item)
    assert "not clearly better than slope alone" in text
    assert "Mapped landslides are always in the highest zone" in text
    zoning = copy["zoning"]
    assert "not clearly better than slope alone" in sheet_of(copy, zoning)[0]
    assert "not clearly better than slope alone" in about_layer(copy, zoning, zoning.layers[0])


def test_hand_edits_are_disclosed(own, tmp_path):
    assert not hand_edits(own, own.items)
    editor = Editor(own, "inventory")
    editor.apply(editor.typed([1], "name", "Mended"))
    start_area(own, square(0, 0, 500))
    start_inventory(own, "sketch")
    for text in (sheet_of(own, own["dem"])[0], compose(own, SILENT).text):
        assert "Landslides of 'inventory' were edited by hand" in text
        assert "'sketch' were drawn by hand" in text
        assert "The surveyed area 'area' was drawn by hand" in text
    assert hand_edits(own, [own.revise("rocks", edited_elsewhere="unknown")]) == [
        "'rocks' was edited in another program."
    ]


@pytest.mark.parametrize("suffix", [".kmz", ".mbtiles"])
def test_the_globe_speaks_of_hatching_only_where_it_shows_it(own, toy, tmp_path, suffix):
    def exported(name):
        export(own, "toy", path := tmp_path / f"{name}{suffix}", ExportOptions(content="zones"))
        if suffix == ".kmz":
            text, picture = ZipFile(path).read("doc.kml").decode(), ZipFile(path).read("files/0-0.png")
            return text, np.asarray(Image.open(io.BytesIO(picture)).convert("RGBA"))
        with closing(sqlite3.connect(path)) as database, rasterio.open(path) as tiles:
            return str(list(database.execute("SELECT value FROM metadata"))), np.dstack(tiles.read())

    def dark(picture):
        return ((picture[..., :3].max(axis=-1) < 60) & (picture[..., 3] > 0)).sum()

    text, picture = exported("plain")
    assert "hatched" not in text and not dark(picture)
    with rasterio.open(own.path(toy, "outside.tif"), "r+") as file:
        file.write(np.ones(own.grid.shape, "uint8"), 1)
    own.revise("toy", MAP.read(toy).model_copy(update={"outside_share": 1.0}), checksums={})
    text, picture = exported("guessed")
    assert "hatched" in text and dark(picture) > 1000


def test_no_sheet_outdoes_its_cells(own):
    assert sheet_of(own, own["dem"], paper="A0")[1].scale == 4000
    assert sheet_of(own, own["inventory"], scale=500)[1].scale == 500
    with pytest.raises(InputError) as refusal:
        sheet_of(own, own["dem"], scale=1000)
    assert (refusal.value.field, "1:4,000" in refusal.value.remedy) == ("scale", True)


@pytest.mark.parametrize(("crs", "longitude", "latitude"), [(3413, -149, 68), (2053, 29.5, -29)])
def test_the_arrow_points_to_true_north(tmp_path, crs, longitude, latitude):
    to_grid = Transformer.from_crs(4326, crs, always_xy=True)
    x, y = to_grid.transform(longitude, latitude)
    north = np.subtract(to_grid.transform(longitude, latitude + 0.01), (x, y))
    with create_project(tmp_path / "p", raster_file(tmp_path / "dem.tif", heights())) as project:
        grid = replace(project.grid, crs=rasterio.CRS.from_epsg(crs).to_wkt(), left=x - 400, top=y + 300)
        project.manifest = project.manifest.model_copy(update={"grid": grid})
        view = view_of(project, project["dem"]).view
    with themed():
        scale_and_north(10, 60, view.north).draw(page := Page(70, 20), 0, 0)
    tip, _, notch = page.figure.artists[-1].get_xy()[:3]
    arrow = (tip - notch) * (1, -1)
    assert arrow / np.hypot(*arrow) == pytest.approx(north / np.hypot(*north), abs=0.01)
    assert f"true north, {abs(np.degrees(np.arctan2(*north))):.1f}°" in coordinates_text(grid)


@pytest.mark.parametrize("archive", ["format-1", "release-1.1.0"])
def test_an_earlier_release_gives_its_report_under_a_warning_and_nothing_else(archive, tmp_path):
    with tarfile.open(SAVED / f"{archive}.tar.xz") as packed:
        packed.extractall(tmp_path / "saved", filter="data")
    project = Project.open(tmp_path / "saved", read_only=True)
    pages = pdf_pages(export(project, "report", tmp_path / "report.pdf")[0])
    assert all("made by an earlier release" in page for page in pages)
    whole = " ".join(pages)
    assert "corrected or confirmed by hand" in whole and "reviewed by hand" in whole
    assert "always in the highest zone" not in whole
    for name, target in (("sheet", "a.pdf"), ("susceptibility", "a.tif"), ("handover", "all")):
        with pytest.raises(OutOfDateError):
            export(project, name, tmp_path / target)


def test_a_hand_over_reads_a_layer_once_for_its_formats(own, tmp_path, monkeypatch):
    reads, read = [], vector.read_in_chunks
    monkeypatch.setattr(
        vector, "read_in_chunks", lambda *given, **how: reads.append(how["columns"]) or read(*given, **how)
    )
    monkeypatch.setattr(
        "engine.exports.handover.in_workers", lambda jobs, *_: (job.work(SILENT) for job in jobs)
    )
    export(own, "handover", tmp_path / "all")
    assert reads.count(None) == 1


def test_a_language_changes_the_words_and_not_what_programs_read(own, toy, tmp_path):
    marked = Language("de", Marked())
    export(own, "sheet", tmp_path / "a.pdf", language=marked)
    assert "«Scale 1:4.000 on A3»" in pdf_pages(tmp_path / "a.pdf")[0]
    export(own, "toy", path := tmp_path / "a.gpkg", ExportOptions(content="zones"), language=marked)
    assert "Very high" in set(gpd.read_file(path, layer="zones")["class"])


def test_ticks_take_the_readers_marks():
    with speaking(Language("de")), themed():
        figure = draw(Plot("line", "", lambda figure: figure.subplots().plot([0, 1])))
        figure.draw_without_rendering()
    assert "0,4" in {text.get_text() for text in figure.findobj(Text)}
