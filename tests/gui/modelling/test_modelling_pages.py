import shutil

import geopandas as gpd
import numpy as np
import pytest
from PySide6.QtTest import QTest

from engine.example.project import create_example
from engine.io.raster import read_raster
from engine.workflow.kinds.maps import OUTSIDE_FILE, VALUES_FILE, ZONES_FILE
from engine.workflow.kinds.models import FOLDS_FILE
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from gui import dialogs
from gui.modelling.apply import ApplyPanel
from gui.modelling.comparing import CompareMapsPanel, compare_with
from gui.modelling.coverage import CoveragePanel
from gui.modelling.panels import LaterPanel, MapPanel, TrainPanel
from gui.site.panel import SitePanel
from main import main
from tests.engine.exports.reading import pdf_pages
from tests.engine.steps.modelling.helpers import add_cells, outlines, train
from tests.gui.driving import accept_preview, click_map, panel, press, settle, texts


@pytest.fixture(scope="module")
def mapped_folder(tmp_path_factory):
    with create_example(tmp_path_factory.mktemp("mapped") / "valley", small=True) as project:
        train(project)
        run_step(project, "map")
    return project.folder


@pytest.fixture
def mapped(open_project, mapped_folder, tmp_path):
    return open_project(shutil.copytree(mapped_folder, tmp_path / "valley"))


def test_training_shows_the_folds_and_offers_only_what_applies(mapped):
    page = panel(mapped, "model", TrainPanel)
    page.form.fold.set_open(True)
    assert page.form.editor("trees").isVisible()
    page.form.editor("learner").set_value("ratio")
    assert not page.form.editor("trees").isVisible()
    press(page, "Train")
    settle(mapped)
    assert mapped.project["model"].facts["learner"] == "ratio"
    assert mapped.canvas.layers.is_visible("model", FOLDS_FILE)
    assert page.ticks.ticks[FOLDS_FILE].isChecked()


def test_zones_take_the_place_of_the_values_and_keep_the_hatching(mapped):
    page = panel(mapped, "map", MapPanel)
    press(page, "Make the map")
    settle(mapped)
    page.ticks.ticks[ZONES_FILE].click()
    shown = [
        mapped.canvas.layers.is_visible("susceptibility", file)
        for file in (VALUES_FILE, ZONES_FILE, OUTSIDE_FILE)
    ]
    assert shown == [False, True, True]
    assert not page.ticks.ticks[VALUES_FILE].isChecked()


def test_a_click_explains_a_cell(mapped):
    page = panel(mapped, "map", SitePanel, "why")
    place = outlines(mapped.project).geometry[0].representative_point()
    click_map(mapped, place.x, place.y)
    settle(mapped)
    assert page.cell.reasons.usual + sum(push.amount for push in page.cell.reasons.pushes) == pytest.approx(
        page.cell.value, abs=1e-5
    )
    assert "on a mapped landslide" in texts(page)
    assert page.view.drivers.image is not None
    mapped.wizard.go("model")
    assert mapped.canvas.tool is None


def test_a_test_on_the_same_landslides_is_refused_inline_and_a_date_splits_them(mapped):
    page = panel(mapped, "map", LaterPanel, "test")
    press(page, "Run the test")
    settle(mapped)
    assert "would prove nothing" in texts(page)
    page.form.editor("date_field").set_value("date")
    press(page, "Run the test")
    settle(mapped)
    assert mapped.session.current.facts["date_field"] == "date"


def test_two_maps_are_compared_and_follow_the_main_map(mapped):
    page = panel(mapped, "map", CompareMapsPanel, "test")
    press(page, "Compare")
    settle(mapped)
    assert "needs two maps" in texts(page)
    run_step(mapped.project, "map", {"zones": 3}, name="coarse")
    mapped.session.refresh()
    compare_with(mapped, mapped.project["coarse"])
    settle(mapped)
    press(page, "Compare")
    settle(mapped)
    assert mapped.session.current.facts["first"]["map"] == "coarse"
    assert "Neither map is clearly better" in texts(mapped.results)
    QTest.keyClick(page.ticks.ticks["difference.tif"], " ")
    assert mapped.canvas.layers.is_visible("comparison", "difference.tif")
    mapped.results.open_tab("both-maps")
    settle(mapped)
    view = mapped.results.panel("both-maps").plot
    whole = view.image
    left, bottom, right, top = mapped.project.grid.bounds
    mapped.canvas.zoom_to((left, bottom, (3 * left + right) / 4, (3 * bottom + top) / 4))
    settle(mapped)
    assert whole is not None and view.image != whole


def test_coverage_is_stated_before_training(ws):
    page = panel(ws, "factors", CoveragePanel)
    assert "No landslide is left out" in texts(page)
    values = np.ones(ws.project.grid.shape)
    values[:, :60] = np.nan
    add_cells(ws.project, "factor", "<b>rain", values)
    ws.session.refresh()
    settle(ws)
    assert "'<b>rain' covers 75.7% of the surveyed area" in texts(page)


def test_a_model_from_another_project_makes_the_map_and_next_keeps_it(
    ws, mapped_folder, monkeypatch, tmp_path
):
    page = panel(ws, "model", ApplyPanel, "reuse")
    for folder in (tmp_path, mapped_folder):
        monkeypatch.setattr(dialogs, "choose_folder", lambda *_, folder=folder: folder)
        press(page, "Choose the project")
        assert page.problem.isVisible() == (folder == tmp_path)
    press(page, "Map with this model")
    settle(ws)
    assert "trained in another area" in describe(ws.project, ws.session.current).verdict
    press(ws.wizard, "Next")
    settle(ws)
    assert [model.recipe for model in ws.project.of_kind("model")] == [None]


def test_landslides_stay_over_a_map_unless_they_were_unticked(mapped):
    layers = mapped.canvas.layers
    for name in ("parts", "susceptibility"):
        mapped.session.show(name)
    assert layers.is_visible("parts") and not layers.is_visible("inventory")
    layers.set_visible("parts", False)
    mapped.session.show("susceptibility")
    assert layers.is_visible("inventory")
    layers.set_visible("inventory", False)
    mapped.session.show("susceptibility")
    assert not layers.is_visible("inventory")


def test_landslides_added_in_the_test_tab_can_fail_the_map_in_every_document(mapped, monkeypatch, tmp_path):
    project, later = mapped.project, tmp_path / "later.gpkg"
    values = read_raster(project.path(project["susceptibility"]))
    safest = np.argwhere(values < np.nanquantile(values, 0.3))
    x, y = project.grid.centres(*safest[:: len(safest) // 80].T)
    gpd.GeoDataFrame(geometry=gpd.points_from_xy(x, y), crs=project.grid.crs).to_file(later)
    mapped.session.show("susceptibility")
    assert "Do not base decisions on this map" not in texts(mapped.results)
    page = panel(mapped, "map", LaterPanel, "test")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [later])
    press(page, "Add file")
    accept_preview(page.adding)
    press(page, "Run the test")
    settle(mapped)
    shown = [mapped.canvas.layers.is_visible(name) for name in ("susceptibility", "test", "later")]
    assert shown == [True, True, False]
    mapped.session.show("susceptibility")
    settle(mapped)
    assert "Do not base decisions on this map" in texts(mapped.results)
    for document in ("sheet", "report"):
        path = tmp_path / f"{document}.pdf"
        assert main(["export", str(project.folder), document, str(path)]) == 0
        pages = [" ".join(text.split()) for text in pdf_pages(path)]
        assert "Do not base decisions on this map: on the landslides of 'later'" in pages[0]
        assert "Suggested care" not in "".join(pages)


def test_an_automatic_choice_names_its_item(mapped):
    assert panel(mapped, "map", MapPanel).form.editor("model").currentText() == "model (automatic)"
    assert (
        panel(mapped, "model", TrainPanel)
        .form.editor("inventory")
        .itemText(0)
        .startswith("all, except those for testing")
    )
