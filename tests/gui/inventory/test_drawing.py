import sqlite3
import threading
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from shapely import Point

from engine.inventory import ID
from engine.io import geopackage
from engine.io.vector import read_vectors
from engine.workflow.kinds import AREA, INVENTORY
from engine.workflow.runner import run_step
from gui.inventory import editing
from gui.inventory.drawing import AreaPanel, DrawPanel
from tests.gui.driving import click_map, double_click_map, drag_map, panel, press, settle

Key, CONTROL, RIGHT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.RightButton


def areas(ws, name="inventory"):
    """On the disk, after checking that the map shows the same."""
    settle(ws)
    saved, shown = read_vectors(ws.project.path(ws.project[name])), ws.canvas.layers.vector(name).shapes
    found = dict(zip(saved.get(ID, saved.index), saved.area.round(), strict=True))
    parts, owners = shown.parts(np.arange(len(shown.ids)), (-np.inf, -np.inf, np.inf, np.inf))
    assert found == {
        id_: round(sum(part.area for part in parts[owners == n])) for n, id_ in enumerate(shown.ids)
    }
    return found


def key(ws, which, modifier=Qt.KeyboardModifier.NoModifier):
    ws.canvas.view.setFocus()
    QTest.keyClick(ws.canvas.view, which, modifier)


def outline(ws, *corners):
    for corner in corners[:-1]:
        click_map(ws, *corner)
    double_click_map(ws, *corners[-1])


def test_an_inventory_is_drawn_from_nothing_and_undone(open_slope):
    ws = open_slope([])
    tools = panel(ws, "inventory", DrawPanel, "draw")
    press(tools, "Outline")
    click_map(ws, 800, 800)
    key(ws, Key.Key_Backspace)
    outline(ws, (200, 200), (400, 200), (400, 400), (200, 400))
    drag_map(ws, [(500, 500), (600, 500), (700, 500), (700, 700)])
    key(ws, Key.Key_P)
    click_map(ws, 800, 300)
    assert areas(ws) == {1: 40_000, 2: 20_000, 3: 0}
    for _ in range(3):
        key(ws, Key.Key_Z, CONTROL)
    assert areas(ws) == {}
    key(ws, Key.Key_Y, CONTROL)
    assert areas(ws) == {1: 40_000}


def test_every_tool_edits_with_the_mouse_and_undo_takes_it_all_back(slope):
    ws, before = slope, slope.project["inventory"].identity
    tools = panel(ws, "inventory", DrawPanel, "draw")
    press(tools, "Vertices")
    click_map(ws, 250, 400)
    drag_map(ws, [(300, 500), (320, 500), (340, 500)])
    assert areas(ws)[1] == 24_000
    drag_map(ws, [(200, 400), (180, 400), (160, 400)])
    assert areas(ws)[1] == 28_000
    click_map(ws, 160, 400, RIGHT)
    assert areas(ws)[1] == 24_000
    drag_map(ws, [(200, 300), (380, 420)])
    assert "cross itself" in tools.problem.text() and areas(ws)[1] == 24_000
    press(tools, "Reshape")
    drag_map(ws, [(380, 560), (620, 560)])
    assert areas(ws)[2] == 52_000
    press(tools, "Split")
    outline(ws, (440, 250), (440, 650))
    assert areas(ws) == {1: 24_000, 2: 41_600, 3: 3_600, 4: 10_400}
    key(ws, Key.Key_Escape)
    click_map(ws, 420, 400)
    click_map(ws, 730, 430, modifiers=CONTROL)
    press(tools, "Merge")
    assert areas(ws) == {1: 24_000, 2: 41_600, 4: 14_000}
    key(ws, Key.Key_Delete)
    assert areas(ws) == {1: 24_000, 2: 41_600}
    for _ in range(7):
        key(ws, Key.Key_Z, CONTROL)
    assert areas(ws) == {1: 20_000, 2: 60_000, 3: 3_600} and ws.project["inventory"].identity == before


def test_a_point_is_moved_like_a_vertex(open_slope):
    ws = open_slope([Point(300, 300)])
    press(tools := panel(ws, "inventory", DrawPanel, "draw"), "Vertices")
    click_map(ws, 304, 300)
    drag_map(ws, [(300, 300), (400, 360)])
    assert tools.editor.features[1].shape.distance(Point(400, 360)) < 2


def test_corners_snap_to_a_neighbour(slope):
    press(tools := panel(slope, "inventory", DrawPanel, "draw"), "Outline")
    outline(slope, (306, 496), (394, 304), (304, 294))
    assert tools.editor.features[4].shape.bounds == (300, 300, 400, 500)


def test_editing_a_result_goes_to_a_copy(slope):
    run_step(slope.project, "combine", {"where": "year > 2000"})
    slope.session.show("combined")
    tools = panel(slope, "inventory", DrawPanel, "draw")
    click_map(slope, 250, 400)
    press(tools, "Delete")
    assert tools.items.name() == "combined (edited)" and list(areas(slope, "combined (edited)")) == [2]
    assert INVENTORY.read(slope.project["combined"]).count == 2
    slope.session.show("combined")
    settle(slope)
    click_map(slope, 250, 400)
    press(tools, "Delete")
    assert tools.items.name() == "combined (edited)" and "already has" in tools.problem.text()


def test_what_is_drawn_while_a_large_result_is_being_copied_goes_to_that_copy(slope, monkeypatch):
    go_on, copy = threading.Event(), editing.editable_copy
    monkeypatch.setattr(editing, "LARGE", 1)
    monkeypatch.setattr(editing, "editable_copy", lambda *what: go_on.wait(20) and copy(*what))
    run_step(slope.project, "combine", {"where": "year > 2000"})
    slope.session.show("combined")
    press(tools := panel(slope, "inventory", DrawPanel, "draw"), "Point")
    click_map(slope, 800, 700)
    click_map(slope, 800, 600)
    assert not slope.project.get("combined (edited)")
    go_on.set()
    settle(slope)
    assert list(areas(slope, "combined (edited)")) == [1, 2, 3, 4] and not tools.problem.error
    assert list(areas(slope, "combined")) == [1, 2]


def test_an_undo_that_cannot_be_saved_stays_to_be_undone(slope, monkeypatch):
    monkeypatch.setattr(geopackage, "WAIT_SECONDS", 0.01)
    press(tools := panel(slope, "inventory", DrawPanel, "draw"), "Point")
    click_map(slope, 800, 700)
    with closing(sqlite3.connect(tools.editor.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        key(slope, Key.Key_Z, CONTROL)
    assert 4 in areas(slope) and "in use" in slope.window().banner.problem.text()
    key(slope, Key.Key_Z, CONTROL)
    assert 4 not in areas(slope)


def test_an_edit_by_another_program_is_taken_up(slope):
    press(tools := panel(slope, "inventory", DrawPanel, "draw"), "Point")
    click_map(slope, 800, 700)
    with closing(sqlite3.connect(tools.editor.path, isolation_level=None)) as other:
        other.execute("DELETE FROM landslides WHERE landslide_id = 2")
    click_map(slope, 800, 600)
    assert list(areas(slope)) == [1, 3, 4, 5]
    assert tools.editor.features[5].shape.distance(Point(800, 600)) < 2


def test_the_surveyed_area_is_drawn_the_same_way(slope):
    tools = panel(slope, "area", AreaPanel)
    press(tools, "Outline")
    outline(slope, (100, 200), (600, 200), (600, 800), (100, 800))
    key(slope, Key.Key_Z, CONTROL)
    assert not slope.project.get("area")
    key(slope, Key.Key_Y, CONTROL)
    outline(slope, (700, 200), (900, 200), (900, 400))
    press(tools, "Vertices")
    click_map(slope, 850, 250)
    drag_map(slope, [(900, 400), (900, 600)])
    assert list(areas(slope, "area").values()) == [300_000, 40_000]
    press(tools, "Delete")
    click_map(slope, 300, 700)
    assert AREA.read(slope.project["area"]).area_km2 == pytest.approx(0.04)
