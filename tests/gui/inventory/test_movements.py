from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from shapely import box

from engine.workflow.movements import read_movements
from gui.inventory.movements import MovementPanel
from tests.gui.driving import click, panel, press, settle, texts


def test_proposed_kinds_are_corrected_kept_and_replaced_by_one_for_all(open_slope):
    shapes = [box(100 * n, 300, 100 * n + 50, 500) for n in (1, 2, 3)]
    ws = open_slope(shapes, type=["Debris flow", "<b>RS</b>", "Debris flow"])
    found = panel(ws, "inventory", MovementPanel)
    settle(ws)

    def use():
        click(found.button)
        settle(ws)
        assert not found.button.isEnabled()
        return read_movements(ws.project, "inventory").tolist()

    assert "Not in use yet" in texts(found) and "<b>RS</b> (1)" in texts(found)
    assert [box.currentText() for box in found.boxes.values()] == ["Flows", "Other or unknown"]
    QTest.keyClick(found.boxes["<b>RS</b>"], Qt.Key.Key_Home)
    assert use() == ["flow", "slide", "flow"] and "In use" in texts(found)
    QTest.keyClick(found.source, Qt.Key.Key_Up)
    assert use() == ["fall"] * 3 and not found.boxes
    QTest.keyClick(found.source, Qt.Key.Key_Home)
    click(found.button)
    assert set(read_movements(ws.project, "inventory")) == {""}


def test_next_keeps_a_choice_but_takes_no_proposal_unasked(open_slope):
    ws = open_slope([box(100, 300, 150, 500)], type=["flow"])
    for key, wanted in ((Qt.Key.Key_Shift, ""), (Qt.Key.Key_Home, "slide")):
        found = panel(ws, "inventory", MovementPanel)
        settle(ws)
        QTest.keyClick(found.boxes["flow"], key)
        press(ws.wizard, "Next")
        settle(ws)
        assert read_movements(ws.project, "inventory").tolist() == [wanted]
