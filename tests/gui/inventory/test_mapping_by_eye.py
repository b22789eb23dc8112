import geopandas as gpd
import numpy as np
import pytest
import shapely
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.exports import export
from engine.imports.add import add_file
from engine.io.raster import sample_raster
from engine.terrain.shading import Lighting
from engine.workflow.kinds import ASSETS, CATEGORY, INVENTORY, SCAN
from engine.workflow.runner import run_step, update
from gui import dialogs
from gui.canvas.furniture import PAD
from gui.inventory.light_bar import LightBar
from gui.inventory.scan_panel import ScanPanel
from gui.inventory.tool_panel import ToolPanel
from gui.inventory.tracing import LinesPanel, TracePanel
from tests.gui.driving import LEFT, PLAIN, click, click_map, drag_map, on_screen, panel, press, settle, texts


def sketch(ws, *places):
    for place in places:
        click_map(ws, *place)
    QTest.keyClick(ws.canvas.view, Qt.Key.Key_Return)
    settle(ws)


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def value_at(ws, name, x, y):
    return sample_raster(ws.project.path(ws.project[name]), np.array([x]), np.array([y]))[0]


def test_the_light_turns_and_is_remembered(open_slope, open_project, window):
    ws = open_slope([])

    def grey():
        settle(ws)
        return ws.canvas.view.grab().toImage().pixelColor(on_screen(ws, 500, 500)).red()

    bar, from_north_west = ws.findChild(LightBar), grey()
    bar.action.trigger()
    for _ in range(3):
        QTest.keyClick(bar.azimuth, Qt.Key.Key_PageDown)
    assert grey() > from_north_west + 50
    QTest.keyClick(bar.exaggeration, Qt.Key.Key_Right)
    QTest.keyClick(bar.several, Qt.Key.Key_Space)
    folder = ws.project.folder
    window.close_project()
    assert open_project(folder).canvas.layers.lighting == Lighting(180, 1.5, True)


def test_lines_are_drawn_edited_undone_and_exported_and_are_no_landslides(slope, tmp_path):
    ws = slope
    run_step(ws.project, "describe")
    tools, before = panel(ws, "inventory", LinesPanel, "draw"), INVENTORY.items(ws.project)

    def exported():
        export(ws.project, "scarps and cracks", tmp_path / "lines.gpkg", overwrite=True)
        lines = gpd.read_file(tmp_path / "lines.gpkg", layer=0)
        return list(zip(lines["type"], lines.length.round(), strict=True))

    press(tools, "Scarp")
    sketch(ws, (200, 700), (600, 700))
    press(tools, "Crack")
    sketch(ws, (200, 900), (300, 900))
    press(tools, "Edit line")
    click_map(ws, 300, 700)
    drag_map(ws, [(400, 700), (400, 800), (400, 850)])
    assert exported() == [("scarp", 500), ("crack", 100)]
    click_map(ws, 200, 700, Qt.MouseButton.RightButton)
    press(tools, "Erase")
    click_map(ws, 250, 900)
    assert exported() == [("scarp", 250)]
    for _ in range(3):
        ws.undo.undo()
    assert exported() == [("scarp", 400), ("crack", 100)]
    assert INVENTORY.items(ws.project) == before and not ws.project.stale()


def test_a_scan_is_placed_by_clicks_and_typed_places_and_corrected(open_slope, tmp_path, monkeypatch):
    ws = open_slope([])
    Image.new("RGB", (400, 400), "tan").save(tmp_path / "geology.jpg")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "geology.jpg"])
    scans = panel(ws, "factors", ScanPanel, "trace")
    press(scans, "Add a scanned map")
    settle(ws)
    placing = scans.placing

    def click_scan(column, row):
        view = placing.scan.view
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.to_screen(column, -row).toPoint())

    for column, row in ((50, 50), (350, 50), (350, 350)):
        click_scan(column, row)
        click_map(ws, 100 + 2 * column, 900 - 2 * row)
    assert "The error is unknown" in texts(scans)
    click_scan(50, 350)
    QTest.keyClicks(placing.typed, "x 230, y 200\r")
    assert float(placing.table.topLevelItem(3).text(3).split()[0]) == pytest.approx(30, abs=5)
    press(placing, "Save")
    settle(ws)
    assert ws.canvas.layers.is_visible("geology") and ws.tree.isVisible() and not scans.placing

    (tmp_path / "geology.jpg").unlink()
    press(scans, "Control points")
    settle(ws)
    scans.placing.table.setCurrentItem(scans.placing.table.topLevelItem(3))
    press(scans, "Remove point")
    press(scans, "Save")
    settle(ws)
    (scan,) = SCAN.items(ws.project)
    assert SCAN.read(scan).cell == pytest.approx(2, rel=0.02) and SCAN.read(scan).error_m is None
    assert scan.origin == "geology.jpg"


def test_traced_shapes_become_factors_and_assets_that_follow_corrections(open_slope):
    ws = open_slope([])
    tools = panel(ws, "factors", TracePanel, "trace")

    def use():
        click(tools.use_button)
        settle(ws)
        assert not tools.problem.text()

    def unit_at(x, y):
        return CATEGORY.read(ws.project["geological units"]).classes[value_at(ws, "geological units", x, y)]

    QTest.keyClicks(tools.unit, "Slate")
    press(tools, "Outline")
    sketch(ws, (100, 200), (900, 200), (900, 800), (100, 800))
    press(tools, "Split")
    sketch(ws, (400, 150), (400, 850))
    tools.unit.setEditText("Granite")
    press(tools, "Name")
    click_map(ws, 200, 500)
    use()
    assert (unit_at(200, 500), unit_at(700, 500)) == ("Granite", "Slate")

    choose(tools.theme, "houses")
    press(tools, "Point")
    click_map(ws, 300, 300)
    use()
    assert ASSETS.read(ws.project["houses"]).count == 1

    choose(tools.theme, "faults")
    press(tools, "Line")
    sketch(ws, (300, 200), (300, 800))
    use()
    assert value_at(ws, "faults", 505, 505) == pytest.approx(205, abs=1)
    run_step(ws.project, "classify", {"factor": "faults", "limits": [100]})
    press(tools, "Line")
    sketch(ws, (600, 200), (600, 800))
    assert set(ws.project.stale()) == {"faults", "faults (edited)"}
    ws.undo.undo()
    assert not ws.project.stale()
    ws.undo.redo()
    update(ws.project)
    assert value_at(ws, "faults", 505, 505) == pytest.approx(95, abs=1)


@pytest.mark.parametrize("leave", ["close", "leave_project", "new_project"])
def test_control_points_are_not_lost_without_a_question(open_slope, window, tmp_path, monkeypatch, leave):
    ws, asked = open_slope([]), []
    Image.new("RGB", (400, 400), "tan").save(tmp_path / "geology.jpg")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "geology.jpg"])
    scans = panel(ws, "factors", ScanPanel, "trace")
    press(scans, "Add a scanned map")
    settle(ws)
    view = scans.placing.scan.view
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.to_screen(50, -50).toPoint())
    click_map(ws, 200, 800)
    ws.wizard.go("inventory")
    monkeypatch.setattr(
        dialogs, "confirm", lambda _, question, *rest: asked.append(question) or len(asked) > 1
    )
    getattr(window, leave)()
    assert window.ws is ws and window.isVisible() and len(scans.placing.points) == 1
    getattr(window, leave)()
    assert window.ws is None and asked == ["Discard these control points?"] * 2


@pytest.mark.parametrize(
    ("shape", "inked"),
    [
        (shapely.Point(500, 500), [True, False, False]),
        (shapely.LineString([(400, 400), (600, 600)]), [True, True, False]),
        (shapely.box(400, 400, 600, 600), [True, True, True]),
    ],
)
def test_the_legend_shows_a_dot_a_line_or_a_box(open_slope, tmp_path, shape, inked):
    ws = open_slope([])
    with pytest.warns(UserWarning, match="crs"):
        gpd.GeoDataFrame(geometry=[shape]).to_file(tmp_path / "things.gpkg")
    ws.session.show(add_file(ws.project, "assets", tmp_path / "things.gpkg").name)
    settle(ws)
    picture, middle = ws.canvas.legend.pixmap().toImage(), PAD + ws.canvas.legend.line // 2
    # The middle of the symbol, its left end, and a corner.
    colours = [picture.pixelColor(PAD + x, middle + y) for x, y in ((7, 0), (1, 0), (2, 3))]
    assert [colour.lightness() < 190 for colour in colours] == inked


def test_a_drawing_tool_uncovers_the_ground_unless_the_map_was_ticked(slope):
    run_step(slope.project, "map")
    name = "susceptibility"
    slope.session.show(name)
    layers = slope.canvas.layers
    assert layers.is_visible(name)
    for is_ticked in (False, True):
        tools = panel(slope, "inventory", ToolPanel, "draw")
        tools.commands["vertex"].trigger()
        assert layers.is_visible(name) == is_ticked and layers.is_visible("inventory")
        slope.canvas.set_tool(None)
        layers.set_visible(name, True)
