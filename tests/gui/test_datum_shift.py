import json

import pytest
from PySide6.QtCore import Qt

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.io.vector import read_vectors
from gui import dialogs
from gui.exports.files import FilesPanel
from gui.panels import ImportPanel
from tests.engine.imports.test_datums import SHIFT, TAIWAN, TWD67, hill, point, true_crs, where
from tests.gui.driving import accept_preview, click, panel, press, settle, texts

pytestmark = pytest.mark.filterwarnings("ignore:You will likely lose")


@pytest.fixture
def ws(open_project, tmp_path):
    middle = where(true_crs(TWD67))
    with create_project(tmp_path / "p", hill(tmp_path / "dem.tif", TWD67, middle)) as project:
        add_file(project, "inventory", point(tmp_path / "own.shp", TWD67, middle))
    return open_project(tmp_path / "p")


def test_an_import_asks_beside_the_field(ws, window, tmp_path, monkeypatch, qtbot):
    gps = point(tmp_path / "gps.geojson", "EPSG:4326", TAIWAN)
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [gps])
    page = panel(ws, "inventory", ImportPanel)
    click(page.choose_button)
    settle(window)
    assert "on the datum TWD67" in texts(page)
    qtbot.keyClicks(page.form.editor("datum_shift"), SHIFT)
    accept_preview(page)
    settle(window)
    found = read_vectors(ws.project.path(ws.project["gps"])).geometry[0]
    assert (found.x, found.y) == pytest.approx(where(true_crs(TWD67)), abs=0.05)


def test_an_export_asks_too(ws, window, tmp_path, monkeypatch, qtbot):
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "o.geojson")
    page = panel(ws, "export", FilesPanel, "files")
    page.item.setCurrentText("inventory")
    settle(window)
    press(page, "Export…")
    settle(window)
    assert "on the datum TWD67" in texts(page)
    qtbot.keyClicks(field := page.datum_form.editor("datum_shift"), SHIFT)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    settle(window)
    (feature,) = json.loads((tmp_path / "o.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"] == pytest.approx(TAIWAN, abs=1e-6)
