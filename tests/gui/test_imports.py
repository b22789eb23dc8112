"""Files come in through the window, and what they leave open is asked beside the field it concerns."""

import shutil
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from engine import limits
from engine.exports.details import letterhead
from engine.grid import Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors
from engine.workflow.kinds import CATEGORY, INVENTORY
from engine.workflow.kinds.terrain import ImportedFactorRecord
from gui import dialogs
from gui.panels import ImportPanel, StepPanel
from gui.panels.columns import ColumnsDialog
from gui.panels.dropped import AddDialog
from gui.shell import folders
from tests.gui.driving import LEFT, PLAIN, accept_preview, click, panel, press, settle, texts

HEIGHTS = np.add.outer(np.arange(40), np.arange(50)).astype("float32") * 3 + 500


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    event = QDropEvent(
        QPointF(300, 300), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, LEFT, PLAIN
    )
    window.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    settle(window)


def answer(parent, text):
    press(parent, text)
    settle(parent)


def squares(ws, **fields):
    left, bottom, _, _ = ws.project.grid.bounds
    shapes = [shapely.box(left + x, bottom + 100, left + x + 300, bottom + 400) for x in (100, 600)]
    return gpd.GeoDataFrame(fields, geometry=shapes, crs=ws.project.grid.crs)


@pytest.fixture
def add(ws, monkeypatch):
    def choose(page, path):
        found = panel(ws, page, ImportPanel)
        monkeypatch.setattr(dialogs, "choose_files", lambda *_: [path])
        click(found.choose_button)
        accept_preview(found)
        return found

    return choose


def test_a_dropped_dem_is_asked_for_its_system_and_its_unit(window, tmp_path):
    write_raster(dem := tmp_path / "hill.tif", Grid(500_000, 4_000_000, 10, 50, 40), HEIGHTS * 20)
    drop(window, dem)
    page = window.new_page
    answer(page, "Create")
    assert page.form.error.field == "crs" and not (tmp_path / "projects" / "hill").exists()
    page.form.editor("crs").setText("EPSG:32643")
    answer(page, "Create")
    answer(page, "Use feet")
    project = window.ws.project
    assert project.folder == tmp_path / "projects" / "hill" and "43N" in project.grid.crs
    assert read_raster(project.path(project["dem"])) == pytest.approx(HEIGHTS * 20 * 0.3048, abs=0.01)


def test_the_areas_name_gives_the_folder_and_the_title(window, tmp_path):
    write_raster(dem := tmp_path / "hill.tif", Grid(500_000, 4_000_000, 10, 50, 40, "EPSG:32643"), HEIGHTS)
    drop(window, dem)
    QTest.keyClicks(window.new_page.name, "Min valley: north/south")
    answer(window.new_page, "Create")
    project = window.ws.project
    assert project.folder == tmp_path / "projects" / "Min-valley-north-south"
    assert letterhead(project, project["dem"]).title == "Min valley: north/south"


def test_a_dem_that_is_too_large_is_offered_coarser_cells(window, tmp_path, monkeypatch):
    write_raster(dem := tmp_path / "hill.tif", Grid(500_000, 4_000_000, 10, 50, 40, "EPSG:32643"), HEIGHTS)
    monkeypatch.setattr(limits, "MAX_CELLS", 600)
    drop(window, dem)
    answer(window.new_page, "Create")
    answer(window.new_page, "Use 19")
    assert window.ws.project.grid.cell == 19


def test_layer_and_field_are_asked_in_turn(ws, add, tmp_path):
    path = tmp_path / "rocks.gpkg"
    for layer in ("old", "new & true"):
        squares(ws, rock=[f"{layer} shale", "<b>lava</b>"], age=["young", "old"]).to_file(path, layer=layer)
    found = add("factors", path)
    answer(found, "Use new && true")
    accept_preview(found)
    answer(found, "Use rock")
    accept_preview(found)
    assert set(CATEGORY.read(ws.project["rocks"]).classes.values()) == {"new & true shale", "<b>lava</b>"}
    assert ws.session.current.name == "rocks" and found.form.values()["layer"] is None


def test_a_band_is_asked_for(ws, add, tmp_path):
    shutil.copy(ws.project.path(ws.project["dem"]), path := tmp_path / "two.tif")
    with rasterio.open(path) as one:
        profile, shape = one.profile | {"count": 2}, one.shape
    with rasterio.open(path, "w", **profile) as two:
        two.write(np.stack([np.full(shape, 4, "float32"), np.full(shape, 7, "float32")]))
    found = add("factors", path)
    answer(ws.wizard, "Next")
    assert ws.wizard.page == "factors" and "not in the project yet" in texts(found)
    answer(found, "Use 2")
    assert list(CATEGORY.read(ws.project["two"]).classes) == [7]


def test_an_encoding_is_chosen_by_its_preview(ws, add, tmp_path):
    squares(ws, name=["Обвал", "Оползень"]).to_file(path := tmp_path / "slides.shp", encoding="cp1251")
    path.with_suffix(".cpg").unlink()
    found = add("inventory", path)
    assert "Обвал" in texts(found)
    for encoding, shown in (("koi8_r", "нАБЮК"), ("cp1251", "Обвал")):
        found.preview.form.editor("encoding").set_value(encoding)
        settle(ws)
        assert found.preview.table.frame["name"].iloc[0] == shown
    accept_preview(found)
    assert read_vectors(ws.project.path(ws.project["slides"]))["name"].tolist() == ["Обвал", "Оползень"]


def test_stable_rows_are_filtered_out_on_request(ws, add, tmp_path):
    x, y = ws.project.grid.centres(np.arange(20, 60, 10), np.arange(20, 60, 10))
    rows = (f"{east},{north},{flag}" for east, north, flag in zip(x, y, (1, 0, 1, 0), strict=True))
    (path := tmp_path / "points.csv").write_text("\n".join(["x,y,landslide", *rows]))
    found = add("inventory", path)
    answer(found, f"Use {found.form.error.choices[0]}")
    accept_preview(found)
    assert INVENTORY.read(ws.project["points"]).count == 2


@pytest.mark.parametrize("fault", ["does not exist", "cannot be read", "does not overlap"])
def test_a_bad_file_is_explained_and_changes_nothing(ws, add, tmp_path, fault):
    path, before = tmp_path / "slides.gpkg", ws.project.manifest
    if fault == "cannot be read":
        path.write_text("not shapes")
    elif fault == "does not overlap":
        squares(ws).translate(90_000, 0).to_file(path)
    assert fault in texts(add("inventory", path)) and ws.project.manifest == before


def test_a_dropped_shapefile_is_asked_for_its_role_and_its_name_stays_text(ws, window, tmp_path):
    squares(ws).to_file(tmp_path / "sheds.shp")
    drop(window, *sorted(tmp_path.glob("sheds.*")))
    dialog = ws.findChild(AddDialog)
    assert not dialog.panel.import_button.isEnabled() and not ws.canvas.viewport.acceptDrops()
    dialog.panel.role_box.setCurrentText("Assets at risk")
    dialog.panel.form.set_values({"name": (name := "<h1>sheds</h1> & co")})
    click(dialog.panel.import_button)
    settle(ws)
    click(dialog.panel.preview.import_button)
    settle(ws)
    assert ws.project[name].kind == "assets" and ws.findChild(AddDialog) is None
    assert "<h1>" not in ws.tree.tip(ws.project[name])
    showing = [label for label in window.findChildren(QLabel) if name in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)


def test_a_dem_given_as_landslides_is_refused(ws, add, tmp_path):
    write_raster(
        path := tmp_path / "hill.tif",
        ws.project.grid,
        np.round(read_raster(ws.project.path(ws.project["dem"]))),
    )
    assert "like a DEM or an image" in texts(add("inventory", path)) and not ws.project.get("hill")


def test_shapes_in_an_unnamed_system_are_asked_for_it(ws, add, tmp_path):
    wanted = squares(ws)
    wanted.to_crs("EPSG:3857").to_file(path := tmp_path / "slides.shp")
    path.with_suffix(".prj").unlink()
    found = add("inventory", path)
    QTest.keyClicks(found.form.editor("crs"), "EPSG:3857")
    accept_preview(found)
    assert read_vectors(ws.project.path(ws.project["slides"])).total_bounds == pytest.approx(
        wanted.total_bounds, abs=0.01
    )
    assert "From slides.shp." in texts(found)


def test_a_typed_row_filter_keeps_only_its_rows(ws, add, tmp_path):
    squares(ws, year=[2009, 2011]).to_file(path := tmp_path / "slides.gpkg")
    found = panel(ws, "inventory", ImportPanel)
    press(found, "Import options")
    QTest.keyClicks(found.form.editor("where"), "year > 2010")
    add("inventory", path)
    assert read_vectors(ws.project.path(ws.project["slides"]))["year"].tolist() == [2011]


@pytest.mark.parametrize(
    ("order", "years"), [("day-first", ["2012", "2013"]), ("year-first", ["2008", "2009"])]
)
def test_the_order_of_doubtful_dates_is_asked_for(ws, add, tmp_path, order, years):
    squares(ws, date=["08/05/12", "09/06/13"]).to_file(path := tmp_path / "slides.gpkg")
    add("inventory", path)
    describing = panel(ws, "inventory", StepPanel, "describe")
    describing.form.editor("inventory").setCurrentText("slides")
    answer(describing, "Describe")
    answer(describing, f"Use {order}")
    tables = [content.frame for content in ws.results.tables.contents if "Year" in content.frame]
    assert list(map(str, tables[0]["Year"])) == years


def test_without_a_documents_folder_projects_are_not_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "user_documents_path", lambda: tmp_path / "absent")
    assert folders.projects_folder() == Path.home() / "Scarpline"


def test_heights_given_as_classes_are_refused_and_then_taken_as_measured(ws, add, tmp_path):
    heights = np.round(read_raster(ws.project.path(ws.project["dem"])))
    write_raster(path := tmp_path / "hill.tif", ws.project.grid, heights)
    found = add("factors", path)
    assert "add it as a measured factor" in texts(found) and not ws.project.get("hill")
    found.role_box.setCurrentText("Measured factor")
    answer(found, "Import")
    assert ws.project["hill"].read(ImportedFactorRecord).high == np.nanmax(heights)


def test_a_landslide_given_as_the_surveyed_area_is_pointed_out(ws, add, tmp_path):
    squares(ws)[:1].scale(0.2, 0.2).to_file(path := tmp_path / "slide.gpkg")
    add("area", path)
    assert "If these shapes are landslides" in texts(ws.results)


def test_columns_are_corrected_in_the_preview_and_again_later(ws, tmp_path, monkeypatch):
    x, y = ws.project.grid.centres(np.array([20, 30]), np.array([20, 30]))
    rows = (f"{e},{n},{e + 200},{n},2010-05-14,2021-06-20" for e, n in zip(x, y, strict=True))
    (path := tmp_path / "points.csv").write_text(
        "\n".join(["top_x,top_y,toe_x,toe_y,date,survey_date", *rows])
    )
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [path])
    found = panel(ws, "inventory", ImportPanel)
    click(found.choose_button)
    settle(ws)
    preview = found.preview
    assert "several sets of coordinates" in texts(preview) and not preview.import_button.isEnabled()
    answer(found, "Use toe_x")
    assert shapely.get_x(preview.found.shapes).tolist() == (x + 200).tolist()
    assert "On the DEM: 2" in texts(preview) and preview.form.editor("y").currentText().startswith("toe_y")
    assert preview.table.frame.columns[2] == "date\nEvent date" and not ws.project.get("points")
    accept_preview(found)
    assert read_vectors(ws.project.path(ws.project["points"])).geometry.x.tolist() == (x + 200).tolist()
    (dialog := ColumnsDialog(ws, ws.project["points"])).open()
    settle(ws)
    dialog.form.editor("date_field").setCurrentText("survey_date")
    click(dialog.save_button)
    settle(ws)
    assert ws.project["points"].facts["columns"]["date_field"] == "survey_date"
