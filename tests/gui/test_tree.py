import threading

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.workflow.kinds import CATEGORY
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from gui import dialogs
from gui.threads import Latest
from tests.gui.driving import LEFT, PLAIN, click, settle, texts, wait_until
from tests.gui.test_jobs import until_stopped


def click_node(ws, name, *, tick=False):
    ws.tree.scrollToItem(ws.tree.node(name))
    box = ws.tree.visualItemRect(ws.tree.node(name))
    QTest.mouseClick(
        ws.tree.viewport(), LEFT, PLAIN, QPoint(box.left() + (10 if tick else 60), box.center().y())
    )
    settle(ws)


def on_map(ws):
    return [entry.name for entry in ws.canvas.layers.stack.entries]


def test_a_click_replaces_the_last_layer_of_its_sort_and_a_tick_keeps_it(ws):
    click_node(ws, "geology")
    assert on_map(ws) == ["geology", "inventory"] and describe(
        ws.project, ws.project["geology"]
    ).verdict in texts(ws.results)
    assert set(CATEGORY.read(ws.project["geology"]).classes.values()) <= set(ws.canvas.legend.texts)
    click_node(ws, "after", tick=True)
    click_node(ws, "land cover")
    assert on_map(ws) == ["after", "land cover", "inventory"]
    click_node(ws, "land cover", tick=True)
    assert on_map(ws) == ["after", "inventory"]


def test_removal_is_confirmed_and_names_what_it_makes_out_of_date(ws, monkeypatch):
    ws.jobs.start("Split", lambda progress: run_step(ws.project, "separate", progress=progress))
    settle(ws)
    asked, answers = [], [False, True]
    monkeypatch.setattr(dialogs, "confirm", lambda _, *words: asked.append(words) or answers.pop(0))
    click_node(ws, "sources")
    for kept in (True, False):
        QTest.keyClick(ws.tree, Qt.Key.Key_Delete)
        settle(ws)
        assert bool(ws.project.get("sources")) == kept
    assert "out of date: parts" in asked[0][1] and "sources" not in on_map(ws)
    place = ws.tree.visualItemRect(ws.tree.node("parts")).center()
    QApplication.sendEvent(ws.tree.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert "'sources' was removed" in ws.tree.node("parts").toolTip(0).replace("&#x27;", "'")

    click(ws.update_button)
    settle(ws)
    assert not ws.project.stale() and not ws.update_button.isVisible()
    assert ws.tree.node("parts").icon(0).isNull()


def test_a_result_replaced_in_the_middle_of_a_job_is_drawn_anew_without_complaint(ws, window):
    replaced = threading.Event()

    def replace_and_go_on(progress):
        options = AddOptions(name="roads", replace=True)
        add_file(ws.project, "distance", ws.project.path(ws.project["houses"]), options)
        replaced.set()
        until_stopped(progress)

    click_node(ws, "roads")
    ws.jobs.start("Replacing", replace_and_go_on)
    assert replaced.wait(120)
    ws.canvas.view.zoom(1)
    wait_until(lambda: ws.session.current == ws.project["roads"] and not Latest.working, 60)
    assert ws.jobs.busy and not window.banner.isVisible() and "roads" in on_map(ws)


def test_the_menu_offers_what_applies(ws):
    seen = []
    ws.tree.add_action("Mine", seen.append, when=lambda item: item.kind == "image")

    def entries(name):
        return {action.text(): action for action in ws.tree.menu_for(ws.project[name]).actions()}

    assert not {"Mine", "Remove…", "Update"} & set(entries("dem"))
    entries("after")["Mine"].trigger()
    assert seen == [ws.project["after"]]


def test_a_selection_leaves_the_map_with_its_layer(ws):
    ws.session.select("inventory", [1])
    ws.session.show("geology")
    assert ws.session.selection.ids == {1}
    ws.session.select("houses", [1])
    ws.session.show("land cover")
    assert not ws.session.selection.ids
