from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.workflow.registry import describe
from gui.panels import StepPanel
from gui.reach import ExposurePanel
from tests.gui.driving import panel, press, settle, texts


def test_reach_and_exposure_from_the_map_page(ws):
    reach = panel(ws, "map", StepPanel, "reach")
    press(reach, "Expert settings")
    assert reach.form.editor("source_share").isVisible()
    QTest.keyClick(reach.form.editor("from_"), Qt.Key.Key_Down)
    assert not reach.form.editor("source_share").isVisible()
    press(reach, "Map the reach")
    settle(ws)
    assert "Debris from the mapped sources" in texts(ws.results)
    assert ws.canvas.layers.is_visible("reach")

    exposure = panel(ws, "zoning", ExposurePanel, "exposure")
    press(exposure, "Expert settings")
    QTest.keyClicks(exposure.form.editor("against"), "Reach")
    QTest.keyClicks(exposure.form.editor("add_up"), "people")
    press(exposure, "Count")
    settle(ws)
    assert "No points or buildings have a field 'people'" in texts(exposure)
    press(exposure, "Use residents")
    settle(ws)
    assert "residents" in describe(ws.project, ws.project["exposure"]).verdict
    assert "are exposed" in texts(ws.results)
    assert not ws.project.of_kind("model")
    legend = ws.canvas.legend.texts
    assert sum(text.startswith("Exposure of") for text in legend) == 2 and legend.count("Less exposed") == 1

    ws.session.show("reach")
    assert not ws.canvas.layers.stack.find("exposure")
