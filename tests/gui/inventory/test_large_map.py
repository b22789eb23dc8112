from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import press, settle


def test_the_map_takes_most_of_the_window_while_a_drawing_tool_is_in_hand(slope):
    ws, view = slope, slope.canvas.view
    ws.wizard.go("inventory", "draw")
    settle(ws)
    usual, place = view.size(), (view.centre, view.pixel)
    press(ws.wizard, "Outline")
    assert view.width() * view.height() > 0.55 * ws.window().width() * ws.window().height()
    assert (view.centre, view.pixel) == place
    QTest.keyClick(view, Qt.Key.Key_Escape)
    settle(ws)
    assert view.size() == usual and ws.tree.isVisible()

    press(ws.wizard, "Outline")
    press(ws.wizard, "Table")
    press(ws.wizard, "Point")
    assert ws.results.isVisible()
