"""Use the window as a person would."""

import re
import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QTabBar,
)

from gui import inspection
from gui.panels import ImportPanel
from gui.panels.columns import ColumnsDialog
from gui.wizard import MAIN_TAB

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)  # QTest.qWait would keep the GIL from the workers.


def settle(widget, seconds=300):
    """Wait for jobs, background reads, drawing and short delays. Takes a workspace or the window."""
    inspection.settle(widget.window(), seconds)


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT)


def press(parent, text):
    """Click the one visible button whose text, or else whose accessible name, begins like this."""
    buttons = [button for button in parent.findChildren(QAbstractButton) if button.isVisible()]
    names = {button: button.text() or button.accessibleName() for button in buttons}
    found = [b for b in buttons if names[b] == text] or [b for b in buttons if names[b].startswith(text)]
    assert len(found) == 1, f"{text!r} among {list(names.values())}"
    click(found[0])


def texts(parent):
    """All that the visible labels say."""
    return "\n".join(label.text() for label in parent.findChildren(QLabel) if label.isVisible())


FIELD_PADDING, BOX_PADDING = 18, 30


def cut_off(parent):
    """The visible texts that have less room than they need."""

    def shown(*kinds):
        return [one for kind in kinds for one in parent.findChildren(kind) if one.isVisible()]

    def too_small(line):
        if not line.wordWrap():
            return type(line) is QLabel and line.sizeHint().width() > line.width()
        # A path may be cut, and a word may not.
        words = re.findall(r"(?<!\S)[^\W\d_]+(?=[.,:]?(?:\s|$))", line.text())
        widest = max(map(line.fontMetrics().horizontalAdvance, words), default=0)
        return line.heightForWidth(line.width()) > line.height() or widest > line.width()

    found = [line.text() for line in shown(QLabel) if line.text() and too_small(line)]
    buttons = shown(QPushButton, QCheckBox, QRadioButton)
    found += [one.text() for one in buttons if one.text() and one.sizeHint().width() > one.width()]
    bars = (bar for bar in shown(QTabBar) if bar.sizeHint().width() > bar.width())
    found += [" | ".join(map(bar.tabText, range(bar.count()))) for bar in bars]
    for field in (one for one in shown(QLineEdit) if not one.text()):
        if field.fontMetrics().horizontalAdvance(field.placeholderText()) > field.width() - FIELD_PADDING:
            found.append(field.placeholderText())
    for box in shown(QComboBox):
        if box.fontMetrics().horizontalAdvance(box.currentText()) > box.width() - BOX_PADDING:
            found.append(box.currentText())
    for area in shown(QScrollArea):
        if area.horizontalScrollBar().maximum():
            widest = max(
                filter(area.isAncestorOf, buttons),
                key=lambda one: one.parent().minimumSizeHint().width(),
                default=None,
            )
            found.append(f"a panel is too wide, near {widest and widest.text()!r}")
    return found


def accept_preview(page):
    """Press Import in the preview of an `ImportPanel`, if one is open and asks nothing."""
    settle(page)
    if page.preview and page.preview.import_button.isEnabled():
        window = page.window()
        click(page.preview.import_button)
        settle(window)


def import_dialogs(ws, folder):
    """The preview of a table, with its options unfolded, and the columns of an inventory. Each is open in turn."""
    x, y = ws.project.grid.centres(20, 30)
    (folder / "xyz.csv").write_text(f"x,y,date,type\n{x},{y},2011-03-04,7\n")
    page = panel(ws, "inventory", ImportPanel)
    page.import_files([folder / "xyz.csv"])
    page.form.fold.set_open(True)
    settle(ws)
    assert page.preview.import_button.isEnabled()
    yield page.preview
    page.preview.reject()
    columns = ColumnsDialog(ws, ws.project["inventory"])
    columns.open()
    yield columns
    columns.reject()


def on_screen(ws, x, y):
    return ws.canvas.view.to_screen(x, y).toPoint()


def click_map(ws, x, y, button=LEFT, modifiers=PLAIN):
    QTest.mouseClick(ws.canvas.viewport, button, modifiers, on_screen(ws, x, y))


def double_click_map(ws, x, y):
    """A click and then a double click, as a mouse sends them."""
    click_map(ws, x, y)
    QTest.mouseDClick(ws.canvas.viewport, LEFT, PLAIN, on_screen(ws, x, y))


def drag_map(ws, points, button=LEFT, modifiers=PLAIN):
    first, *others = (on_screen(ws, x, y) for x, y in points)
    QTest.mousePress(ws.canvas.viewport, button, modifiers, first)
    for point in others:
        QTest.mouseMove(ws.canvas.viewport, point)
    QTest.mouseRelease(ws.canvas.viewport, button, modifiers, others[-1])


def panel(ws, page, kind, tab=MAIN_TAB):
    """Go to a page of the wizard and return its first panel of this class."""
    ws.wizard.go(page, tab)
    settle(ws)
    return next(found for found in ws.wizard.panels(page, tab) if isinstance(found, kind))


def screenshot(widget, path):
    settle(widget)
    assert widget.window().grab().save(str(path))
