from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shapely import box

from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.workflow.kinds import INVENTORY
from engine.workflow.runner import run_step
from gui import dialogs
from gui.inventory.attributes import ATTRIBUTES_TAB
from gui.inventory.doubts import CheckPanel, DoubtsPanel
from gui.inventory.drawing import DrawPanel
from gui.inventory.photo_import import PhotoImport
from gui.inventory.record import RecordPanel
from tests.gui.driving import LEFT, PLAIN, click, click_map, panel, press, settle, texts

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def saved(ws, field, name="inventory"):
    settle(ws)
    return read_vectors(ws.project.path(ws.project[name])).set_index(ID)[field].dropna().to_dict()


def type_into(widget, text):
    widget.setFocus()
    widget.selectAll()
    QTest.keyClicks(widget, text)


def click_cell(view, row, column=0):
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(row, column)).center())


def table_of(ws):
    press(panel(ws, "inventory", DrawPanel, "draw"), "Table")
    settle(ws)
    return ws.results.panel(ATTRIBUTES_TAB)


def test_the_form_saves_to_the_landslide_that_it_was_typed_for(slope, tmp_path, monkeypatch):
    form = panel(slope, "inventory", RecordPanel, "draw")
    click_map(slope, 250, 400)
    type_into(form.fields["date"], "03/04/2010")
    type_into(form.fields["notes"], "Moves & cracks")
    assert "2010-04-03" in form.problem.text()
    type_into(form.fields["date"], "3 April 2010")
    click_map(slope, 500, 400)
    assert (saved(slope, "date"), saved(slope, "notes")) == ({1: "2010-04-03"}, {1: "Moves & cracks"})
    assert form.fields["date"].text() == ""
    Image.new("RGB", (40, 30)).save(tmp_path / "scarp.jpg")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "scarp.jpg"])
    press(form, "Add photos")
    assert list(saved(slope, "photos")) == [2] and form.photos.list.count() == 1
    press(form, "Remove this photo")
    assert not saved(slope, "photos")
    click_map(slope, 250, 400, modifiers=CONTROL)
    QTest.keyClick(form.fields["material"].parent(), Key.Key_Down)
    assert saved(slope, "material") == {1: "rock", 2: "rock"}


def test_what_is_typed_as_a_merge_begins_is_kept_and_undone_in_order(slope):
    form = panel(slope, "inventory", RecordPanel, "draw")
    slope.session.select("inventory", [1, 2])
    type_into(form.fields["notes"], "one slide")
    press(panel(slope, "inventory", DrawPanel, "draw"), "Merge")
    assert saved(slope, "notes") == {2: "one slide"}
    slope.undo.undo()
    slope.undo.undo()
    assert read_vectors(slope.project.path(slope.project["inventory"])).area.tolist() == [
        20_000,
        60_000,
        3_600,
    ]


def test_the_table_sorts_edits_and_follows_the_map(slope):
    table = table_of(slope)
    view, header = table.view, table.view.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(2) + 20)
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, at)
    settle(slope)
    assert table.model.ids.tolist() == [3, 1, 2]
    click_map(slope, 500, 400)
    assert view.chosen_rows().tolist() == [2]
    click_cell(view, 1, 2)
    assert slope.session.selection.ids == {1}
    view.copy()
    assert QApplication.clipboard().text().splitlines()[1] == "1\t20000\t2005\t<b>Köy</b>"
    for text in ("soon", "2006"):
        view.setFocus()
        QTest.keyClick(view, Key.Key_F2)
        type_into(cell := QApplication.focusWidget(), text)
        QTest.keyClick(cell, Key.Key_Return)
        assert saved(slope, "year")[1] == (2005 if text == "soon" else 2006)
        assert ("whole numbers" in table.problem.text()) == (text == "soon")
    press(panel(slope, "inventory", DrawPanel, "draw"), "Delete")
    assert table.model.ids.tolist() == [3, 2]


def test_the_table_filters_by_words_or_a_condition_and_keeps_the_result(slope):
    table = table_of(slope)
    for text, ids in (("koy", [1]), ("yaer > 1", []), ("year >= 2005", [1, 2])):
        type_into(table.filter, text)
        settle(slope)
        assert table.model.ids.tolist() == ids
        assert ("no such column" in table.problem.text()) == (not ids)
    press(table, "Select all")
    assert slope.session.selection.ids == {1, 2}
    press(table, "Keep as inventory")
    assert saved(slope, "year", "filtered") == {1: 2005, 2: 2010}


def test_a_doubt_is_a_click_from_its_place_and_from_its_fix(open_slope):
    shapes = [
        box(200, 300, 300, 500),
        box(202, 300, 300, 498),
        box(700, 700, 760, 700.5),
        box(500, 90, 560, 90.4),
    ]
    ws = open_slope(shapes)
    click(panel(ws, "inventory", CheckPanel, "check").button)
    doubts = panel(ws, "inventory", DoubtsPanel, "check")
    assert "3 doubts" in texts(doubts)
    click_cell(doubts.table, 0)
    assert ws.session.selection.ids == {1, 2} and ws.canvas.view.centre == (251, 399)
    press(doubts, "Merge the two")
    assert INVENTORY.read(ws.project["inventory"]).count == 3 and ws.session.selection.ids == {4}
    press(doubts, "Keep as it is")
    press(doubts, "Delete")
    assert "No doubts" in texts(doubts)
    for _ in range(3):
        ws.undo.undo()
    assert "3 doubts" in texts(doubts) and not ws.project.stale()


def test_photos_that_cannot_be_placed_are_refused_in_the_panel(ws, tmp_path, monkeypatch):
    (tmp_path / "trip").mkdir()
    Image.new("RGB", (8, 8)).save(tmp_path / "trip" / "a.jpg")
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path / "trip")
    press(photos := panel(ws, "inventory", PhotoImport), "Add a folder")
    settle(ws)
    assert "has a position" in texts(photos)


def test_a_detected_landslide_is_given_a_confidence_in_a_copy(ws):
    run_step(ws.project, "detect")
    ws.session.show("detected")
    ws.session.select("detected", [1])
    field = panel(ws, "inventory", RecordPanel, "draw").fields["confidence"]
    type_into(field, "certain")
    QTest.keyClick(field, Key.Key_Return)
    assert saved(ws, "confidence", "detected (edited)") == {1: "certain"} and field.text() == "certain"
    assert saved(ws, "confidence_score", "detected (edited)") == saved(ws, "confidence", "detected")


def test_the_first_fix_of_a_steps_result_keeps_the_place_in_the_list_and_what_was_kept(open_slope):
    ws = open_slope([box(100 * n, 300, 100 * n + 60, 300 + n / 10) for n in range(1, 5)])
    run_step(ws.project, "combine", {"where": "landslide_id > 0"})
    check = panel(ws, "inventory", CheckPanel, "check")
    check.form.set_values({"inventory": "combined"})
    click(check.button)
    doubts = panel(ws, "inventory", DoubtsPanel, "check")
    click_cell(doubts.table, 1)
    press(doubts, "Keep as it is")
    press(doubts, "Delete")
    settle(ws)
    assert "2 doubts left in 'combined (edited)'" in texts(doubts) and doubts.doubt.landslide_id == 4
    for name, ids in (("combined", [1, 2, 3, 4]), ("combined (edited)", [1, 2, 4])):
        assert read_vectors(ws.project.path(ws.project[name]))[ID].tolist() == ids
