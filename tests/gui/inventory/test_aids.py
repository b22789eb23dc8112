import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from gui.inventory.image_bar import ImageBar
from gui.inventory.measuring import PROFILE_TAB
from tests.gui.driving import LEFT, PLAIN, click_map, double_click_map, press, settle, texts


def picture(ws):
    """The middle rows of the map, clear of its legend and scale."""
    settle(ws)
    image = ws.canvas.viewport.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[120:-80].astype(int)


def test_the_swipe_shows_each_image_on_its_side_and_contrast_stretches_them(ws):
    ws.canvas.layers.set_visible("inventory", False)
    press(ws.canvas, "Images")
    bar = ws.findChild(ImageBar)
    assert (bar.left.name(), bar.right.name()) == ("before", "after")
    halves, handle = picture(ws), bar.handle
    middle, knob = handle.geometry().center().x(), handle.rect().center()
    QTest.mousePress(handle, LEFT, PLAIN, knob)
    QTest.mouseMove(handle, knob + QPoint(150, 0))
    QTest.mouseRelease(handle, LEFT, PLAIN, knob)
    changed = np.flatnonzero((picture(ws) != halves).any(axis=0))
    assert abs(changed[0] - middle) <= 3 and abs(changed[-1] - middle - 150) <= 3
    ground = np.s_[:, middle - 150 : middle + 150]
    QTest.keyClick(bar.contrast, Qt.Key.Key_End)
    assert picture(ws)[ground].std() > 1.3 * halves[ground].std()
    press(ws.canvas, "Images")
    assert not ws.canvas.layers.is_visible("before") and not handle.isVisible()


def test_contours_lie_at_round_heights(slope):
    slope.canvas.layers.set_visible("inventory", False)
    plain = picture(slope)
    press(slope.canvas, "Contours")
    rows = np.flatnonzero(np.median(plain - picture(slope), axis=1) > 15) + 120
    heights = 502.5 + (slope.canvas.bounds()[3] - 2 * (rows + 0.5)) / 2
    assert len(rows) > 10 and np.abs((heights + 5) % 10 - 5).max() <= 1


def test_a_line_is_measured_with_its_profile(slope):
    press(slope.canvas, "Measure")
    click_map(slope, 400, 700)
    double_click_map(slope, 400, 300)
    settle(slope)
    assert slope.results.current_tab == PROFILE_TAB
    assert texts(slope.results.panel(PROFILE_TAB)).split("\n")[1:8:2] == ["400 m", "447 m", "200 m", "27°"]
    QTest.keyClick(slope.canvas.view, Qt.Key.Key_Escape)
    assert PROFILE_TAB not in slope.results.tabs()
