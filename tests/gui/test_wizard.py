import numpy as np
import pytest
import rasterio

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import read_vectors
from engine.workflow.kinds import MAP, STREAMS
from engine.workflow.kinds.models import ValidatedModel
from engine.workflow.registry import describe
from gui import dialogs
from gui.exports.files import FilesPanel
from gui.inventory import CombinePanel
from gui.panels import ImportPanel, StepPanel
from tests.gui.driving import accept_preview, click, panel, press, settle, texts
from tests.real_data import data_set


def go_on(ws):
    click(ws.wizard.next_button)
    settle(ws)
    return ws.wizard.page


def test_balakot_from_its_files_to_an_exported_map(window, monkeypatch, tmp_path):
    data = data_set("pakistan-balakot")

    def choose(button, name):
        monkeypatch.setattr(dialogs, "choose_files", lambda *_: [data / name])
        click(button)
        settle(window)

    click(window.start_page.new_button)
    choose(window.new_page.choose_button, "AW3D30.tif")
    press(window.new_page, "Create")
    settle(window)
    ws = window.ws
    assert go_on(ws) == "inventory"
    choose(panel(ws, "inventory", ImportPanel).choose_button, "landslides.shp")
    accept_preview(panel(ws, "inventory", ImportPanel))
    assert [go_on(ws), go_on(ws)] == ["separation", "factors"]
    factors = panel(ws, "factors", ImportPanel)
    choose(factors.choose_button, "Geology.tif")
    choose(factors.choose_button, "Landcover.tif")
    factors.role_box.setCurrentText("Distance to features")
    choose(factors.choose_button, "Confirmed_faults.shp")
    accept_preview(factors)
    assert [go_on(ws) for _ in range(4)] == ["model", "map", "zoning", "export"]
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "map.tif")
    files = panel(ws, "export", FilesPanel, "files")
    files.content.setCurrentIndex(files.content.findData("zones"))
    files.format.setCurrentIndex(files.format.findData(".tif"))
    press(ws.wizard, "Export…")
    settle(ws)

    assert 0.78 < ws.project["model"].read(ValidatedModel).auroc < 0.88
    assert describe(ws.project, ws.project["zoning"]).headline in texts(ws.results)
    assert not ws.project.stale()
    places = read_user_vectors(data / "landslides.shp").representative_point().get_coordinates().to_numpy()
    with rasterio.open(tmp_path / "map.tif") as exported, rasterio.open(data / "AW3D30.tif") as dem:
        assert exported.shape == dem.shape and exported.crs == dem.crs
        values = exported.read(1)
        on_landslides = np.concatenate(list(exported.sample(places)))
    assert set(np.unique(values)) >= {1, 2, 3, 4} and (values == 4).mean() < 0.1
    assert (on_landslides == 4).mean() > 0.99


@pytest.fixture
def bare(example_folder, tmp_path):
    """A project of the example's DEM alone."""
    with create_project(tmp_path / "bare", next(example_folder.rglob("dem.tif"))) as project:
        yield project


def test_next_leads_from_a_dem_alone_to_a_map(bare, open_project):
    bare.close()
    ws = open_project(bare.folder)
    assert [go_on(ws) for _ in range(6)] == ["inventory", "factors", "model", "map", "zoning", "export"]
    assert MAP.read(ws.project["susceptibility"]).basis.landslides == 0


def test_points_pass_over_the_separation_both_ways(bare, open_project, example_folder, tmp_path):
    read_vectors(next(example_folder.rglob("landslides.gpkg"))).centroid.to_file(tmp_path / "points.gpkg")
    add_file(bare, "inventory", tmp_path / "points.gpkg")
    bare.close()
    ws = open_project(bare.folder)
    assert [go_on(ws), go_on(ws)] == ["inventory", "factors"]
    click(ws.wizard.back_button)
    assert ws.wizard.page == "inventory"


def test_next_runs_a_step_only_when_its_result_does_not_follow_from_the_form(ws, window, open_project):
    terrain = panel(ws, "factors", StepPanel)
    terrain.form.set_values({"stream_area": -1})
    assert go_on(ws) == "factors" and terrain.form.error.field == "stream_area"
    terrain.form.set_values({"stream_area": 0.05})
    assert go_on(ws) == "model"
    first, folder = ws.project["streams"], ws.project.folder
    assert STREAMS.read(first).stream_area_km2 == pytest.approx(0.05)

    window.close_project()
    ws = open_project(folder)
    terrain = panel(ws, "factors", StepPanel)
    assert terrain.values()["stream_area"] == 0.05 and terrain.state.text() == "Up to date"
    assert go_on(ws) == "model" and ws.project["streams"] == first
    panel(ws, "factors", StepPanel).form.set_values({"stream_area": 0.1})
    assert go_on(ws) == "model" and STREAMS.read(ws.project["streams"]).stream_area_km2 == pytest.approx(0.1)


def test_a_cancelled_step_keeps_the_page_and_the_project(ws, window):
    terrain, before = panel(ws, "factors", StepPanel), ws.project.items
    click(ws.wizard.next_button)
    press(window.status, "Cancel")
    settle(ws)
    assert ws.wizard.page == "factors" and ws.project.items == before and terrain.button.isEnabled()


def test_combining_is_offered_only_once_there_are_landslides(ws):
    combining = panel(ws, "inventory", CombinePanel)
    assert combining.button.isEnabled()
    ws.commands.remove("inventory")
    settle(ws)
    assert not combining.button.isEnabled()
