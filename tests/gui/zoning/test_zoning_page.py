import shapely
from PySide6.QtTest import QTest

from engine.workflow.kinds import ZONING
from gui import dialogs
from gui.zoning.overrides import OverridesPanel
from gui.zoning.panel import ZoningPanel
from tests.gui.driving import drag_map, panel, press, settle, texts


def test_zoning_by_own_classes_with_an_override(ws, tmp_path, monkeypatch):
    zoning, path = panel(ws, "zoning", ZoningPanel), tmp_path / "classes.csv"
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: path)
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [path])
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    assert not zoning.parcels.isVisible()
    press(zoning, "Change")
    dialog = zoning.dialog
    dialog.editor.cell(2, "name").end(False)
    QTest.keyClicks(dialog.editor.cell(2, "name"), " risk")
    press(dialog, "Save")
    saved = path.read_bytes()
    path.write_bytes(saved.replace(b"60", b"70"))
    press(dialog, "Load")
    assert "add up to 110%" in texts(dialog)
    path.write_bytes(saved)
    press(dialog, "Usual classes")
    press(dialog, "Load")
    press(dialog, "Use these")
    assert "Low, Moderate and High risk" in texts(zoning)
    ws.session.show("inventory")
    press(zoning, "Make the zoning")
    settle(ws)
    assert "is High risk" in texts(ws.results) and "High risk" in ws.canvas.legend.texts
    assert "Up to date" in texts(zoning) and not ws.canvas.layers.stack.find("inventory")

    overrides = panel(ws, "zoning", OverridesPanel, "overrides")
    press(overrides, "Draw")
    assert "needs a reason" in texts(overrides) and ws.canvas.tool is not overrides.tool
    QTest.keyClicks(overrides.reason, "<b>Cracks")
    QTest.keyClicks(overrides.author, "Survey office")
    press(overrides, "Draw")
    ground = shapely.box(*ws.project.grid.bounds).centroid.buffer(300, quad_segs=4)
    drag_map(ws, ground.exterior.coords)
    settle(ws)
    (override,) = ZONING.read(ws.project["zoning"]).overrides
    assert (override.zone, override.reason) == (3, "<b>Cracks") and 0.1 < override.area_km2 < 0.3
    assert overrides.list.item(0).text().startswith("1. High risk: <b>Cracks (Survey office")
    overrides.list.setCurrentRow(0)
    press(overrides, "Remove")
    settle(ws)
    assert not ZONING.read(ws.project["zoning"]).overrides and not ws.session.stale
