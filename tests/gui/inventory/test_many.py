import threading

import pytest
from shapely import box

from engine.editing import Editor
from engine.editing.styles import StyleOptions, restyled
from engine.inventory import edits
from engine.io.vector import read_vectors
from gui.inventory.drawing import DrawPanel
from gui.inventory.editing import MANY
from tests.gui.driving import panel, press, settle

COUNT = MANY + 10


@pytest.fixture
def crowd(open_slope):
    shapes = [box(10 * n, 300, 10 * n + 8, 400) for n in range(1, COUNT + 1)]
    ws = open_slope(shapes, type=["slide"] * COUNT)
    tools = panel(ws, "inventory", DrawPanel, "draw")
    ws.session.select("inventory", range(2, COUNT + 1))
    return ws, tools


@pytest.fixture
def held(monkeypatch):
    """Each save in another thread waits until this is set."""
    release, save = threading.Event(), Editor.save

    def waiting(editor, edit):
        assert threading.current_thread() is threading.main_thread() or release.wait(60)
        return save(editor, edit)

    monkeypatch.setattr(Editor, "save", waiting)
    yield release
    release.set()


def on_disk(ws):
    return read_vectors(ws.project.path(ws.project["inventory"]))


def test_later_edits_and_undo_wait_for_an_edit_of_many(crowd, held):
    ws, tools = crowd
    identity = ws.project["inventory"].identity
    press(tools, "Delete")
    tools.change(lambda _: edits.draw(box(500, 500, 600, 600)))
    assert len(on_disk(ws)) == COUNT and not ws.undo.canUndo()
    held.set()
    settle(ws)
    assert on_disk(ws)["landslide_id"].tolist() == [1, COUNT + 1]
    assert ws.canvas.layers.vector("inventory").shapes.ids.tolist() == [1, COUNT + 1]
    for act, count in ((ws.undo.undo, 1), (ws.undo.undo, COUNT), (ws.undo.redo, 1), (ws.undo.undo, COUNT)):
        act()
        settle(ws)
        assert len(on_disk(ws)) == len(ws.canvas.layers.vector("inventory").shapes.ids) == count
    assert ws.project["inventory"].identity == identity


def test_an_edit_of_a_landslide_that_was_deleted_meanwhile_is_refused(crowd, held):
    ws, tools = crowd
    press(tools, "Delete")
    tools.change(lambda editor: editor.typed([2], "type", "flow"))
    held.set()
    settle(ws)
    assert "Another edit" in tools.problem.text() and len(on_disk(ws)) == 1


def test_closing_the_project_saves_what_is_under_way(crowd, held, window):
    ws, tools = crowd
    press(tools, "Delete")
    tools.change(lambda editor: editor.typed([1], "type", "flow"))
    held.set()
    window.close_project()
    settle(window)
    assert on_disk(ws)["type"].tolist() == ["flow"]


def test_a_new_type_gets_a_colour_and_the_others_keep_theirs(crowd):
    ws, tools = crowd
    item = ws.project["inventory"]
    ws.session.restyle(
        item.name, layer := restyled(ws.project, item, item.layers[0], StyleOptions(colour_by="type"))
    )
    tools.change(lambda editor: editor.typed(range(2, COUNT + 1), "type", "flow"))
    settle(ws)
    flow, slide, _ = ws.project["inventory"].layers[0].style.classes
    assert slide == layer.style.classes[0] and str(flow.label) == "flow" and flow.colour != slide.colour
