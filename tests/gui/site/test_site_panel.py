import geopandas as gpd
import pytest
import shapely
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from engine.sites.places import position
from gui import dialogs
from gui.site.panel import SitePanel
from tests.engine.exports.reading import pdf_pages
from tests.engine.sites.test_sites import deep_in
from tests.engine.sites.zoned import zoned_copy
from tests.engine.steps.modelling.helpers import add_shapes
from tests.gui.driving import click_map, double_click_map, panel, press, settle, texts


@pytest.fixture
def page(open_project, tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "out.pdf")
    return panel(open_project(zoned_copy(tmp_path_factory, tmp_path / "valley")), "map", SitePanel, "why")


def enter(page, text):
    page.place.setText(text)
    QTest.keyClick(page.place, Qt.Key.Key_Return)
    settle(page.ws)


def test_a_place_is_clicked_typed_or_drawn_and_reported(page, tmp_path):
    ws, low, high = page.ws, deep_in(page.ws.project, 1), deep_in(page.ws.project, 3)
    click_map(ws, low.x, low.y)
    settle(ws)
    assert "Zone: Low" in texts(page) and "Build with normal care" in texts(page)
    enter(page, "10.5, 20.5")
    assert "outside the map" in texts(page) and "Zone:" not in texts(page)
    enter(page, position(ws.project.grid, high.x, high.y))
    assert "Zone: High" in texts(page) and "keeps its zone" in texts(page) and "±" not in texts(page)
    assert page.view.profile.image is not None and page.view.drivers.image is not None

    press(page, "Draw a plot")
    click_map(ws, high.x, high.y)
    double_click_map(ws, high.x + 30, high.y)
    settle(ws)
    assert "plot of land has no area" in texts(page)
    press(page, "Draw a plot")
    click_map(ws, high.x, high.y)
    click_map(ws, high.x + 30, high.y)
    double_click_map(ws, high.x, high.y + 30)
    settle(ws)
    assert page.answer.site.shape.area == pytest.approx(450, rel=0.3)
    press(page, "Site report")
    settle(ws)
    (printed,) = pdf_pages(tmp_path / "out.pdf")
    assert page.verdict.text() in printed and "A plot of" in printed

    add_shapes(ws.project, "inventory", "storm", [high.buffer(20)])
    ws.session.refresh()
    click_map(ws, high.x, high.y)
    settle(ws)
    assert "Zone: Mapped landslide" in texts(page) and "The zoning is out of date" in texts(page)


def test_a_list_is_loaded_and_a_row_gives_its_answer(page, tmp_path, monkeypatch):
    ws, low, high = page.ws, deep_in(page.ws.project, 1), deep_in(page.ws.project, 3)
    shapes = [low, high, shapely.LineString([low, high])]
    listed = gpd.GeoDataFrame({"name": ["Clinic", "School", "A1"]}, geometry=shapes, crs=ws.project.grid.crs)
    listed.to_file(tmp_path / "list.gpkg")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "list.gpkg"])
    press(page, "Load a list")
    menu = page.findChild(QMenu)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    settle(ws)
    sites, roads = page.tables
    assert sites.frame["Zone"].tolist() == ["Low", "High"] and set(roads.frame["Road"]) == {"A1"}
    second = sites.visualRect(sites.model().index(1, 0)).center()
    QTest.mouseClick(sites.viewport(), Qt.MouseButton.LeftButton, pos=second)
    settle(ws)
    assert "School: High" in texts(page)
    press(page, "Export the list")
    settle(ws)
    assert len(pdf_pages(tmp_path / "out.pdf")) == 3
