from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.workflow.runner import run_step
from gui import dialogs
from gui.separation.split_panel import SplitPanel
from gui.tree.rename import RenameDialog
from gui.tree.style import StyleDialog
from tests.gui.driving import click, panel, press, settle
from tests.gui.test_tree import click_node, on_map


def rename(ws, old, *attempts):
    click_node(ws, old)
    QTest.keyClick(ws.tree, Qt.Key.Key_F2)
    dialog = ws.tree.findChild(RenameDialog)
    for name in attempts:
        assert dialog.isVisible() and bool(dialog.problem.error) == (name != attempts[0])
        dialog.name.selectAll()
        QTest.keyClicks(dialog.name, name)
        QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    settle(ws)


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    settle(box.window().parent())


def test_the_map_the_results_and_the_wizard_follow_a_new_name(ws):
    run_step(ws.project, "separate", {"inventory": "inventory"})
    page = panel(ws, "separation", SplitPanel)
    rename(ws, "inventory", "geology", "<b>Survey")
    assert "<b>Survey" in on_map(ws) and ws.session.current.name == "<b>Survey"
    rename(ws, "parts", "split")
    assert not ws.session.stale and page.is_current()
    click(page.button)
    settle(ws)
    assert [item.name for item in ws.project.of_kind("parts")] == ["split"]


def test_a_style_shows_at_once_and_is_there_when_the_project_opens_again(
    ws, window, open_project, monkeypatch
):
    click_node(ws, "inventory")
    click(ws.order.style_button)
    dialog = ws.tree.findChild(StyleDialog)
    settle(ws)
    monkeypatch.setattr(dialogs, "choose_colour", lambda *_: "#123456")
    click(dialog.colours["colour"])
    settle(ws)
    assert ws.canvas.layers.vector("inventory").shapes.inks == ("#123456",)
    choose(dialog.boxes["colour_by"], "year")
    years = [str(one.label) for one in ws.project["inventory"].layers[0].style.classes]
    assert len(years) > 2 and set(years) <= set(ws.canvas.legend.texts)
    press(dialog, "Close")
    ws.order.opacity.setValue(40)
    settle(ws)
    window.close_project()
    settle(window)
    ws = open_project(ws.project.folder)
    assert (
        set(years) <= set(ws.canvas.legend.texts) and ws.canvas.layers.stack.find("inventory").opacity == 0.4
    )


def test_districts_are_named_on_the_map_until_their_labels_are_turned_off(ws):
    ws.tree.restyle("districts")
    settle(ws)
    shapes = ws.canvas.layers.vector("districts").shapes
    written = ws.canvas.layers.labels.written
    assert len(written) > 1 and set(written) <= set(shapes.table[shapes.style.names])
    choose(ws.tree.findChild(StyleDialog).boxes["labels"], "")
    assert ws.canvas.layers.labels.written == []


def test_the_steps_are_named_and_the_studies_lie_off_their_path(ws, window):
    assert ws.wizard.steps.buttons["separation"].caption.text() == "3 Source and runout"
    click(ws.wizard.steps.buttons["map"])
    tools = (action.menu() for action in ws._menus["tools"].actions())
    next(filter(None, tools)).actions()[-1].trigger()
    assert ws.wizard.page == "workflow-study" and not ws.wizard.next_button.isVisible()
    press(ws.wizard, "Back")
    assert ws.wizard.page == "map"


def test_the_export_buttons_are_whole_on_a_low_screen(ws, window):
    window.resize(1366, 712)
    for tab, text in (("main", "Hand-over folder…"), ("sheet", "Save the sheet…")):
        ws.wizard.go("export", tab)
        settle(ws)
        button = next(
            one for one in ws.wizard.findChildren(type(ws.wizard.next_button)) if one.text() == text
        )
        assert button.visibleRegion().boundingRect() == button.rect()
