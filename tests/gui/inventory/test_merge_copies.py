import shutil

from PySide6.QtTest import QTest
from shapely import box

from engine.editing import Editor
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.inventory import edits
from engine.project import Project
from gui import dialogs
from gui.inventory import drawing
from gui.inventory.merge_review import MergeReview
from gui.inventory.merging import MergePanel
from gui.inventory.record import RecordPanel
from tests.gui.driving import click, panel, press, settle, texts


def test_a_colleagues_copy_is_reviewed_merged_and_undone(slope, tmp_path, monkeypatch):
    def held():
        return Editor(slope.project, "inventory").features

    with Project.open(shutil.copytree(slope.project.folder, tmp_path / "theirs")) as other:
        theirs = Editor(other, "inventory")
        theirs.author = "Field team"
        theirs.apply(theirs.typed([1, 2], "notes", "still moving"))
        theirs.apply(edits.delete([3]))
        theirs.apply(edits.draw(box(50, 50, 90, 90)))
        add_file(other, "area", other.path(other["inventory"]), AddOptions(name="their survey"))
    merging = panel(slope, "inventory", MergePanel)
    click(merging.fold.header)
    QTest.keyClicks(merging.author, "Office")
    form = panel(slope, "inventory", RecordPanel, "draw")
    slope.session.select("inventory", [1])
    settle(slope)
    QTest.keyClicks(form.fields["notes"], "repaired")
    panel(slope, "inventory", MergePanel)
    before = held()
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "theirs" / "project.scarpline"])
    press(merging, "Compare")
    settle(slope)
    review = merging.findChild(MergeReview)
    assert "1 added, 1 changed, 1 deleted. 1 conflict." in texts(review) and held() == before
    assert "differs from yours in 'their survey'. That is not merged." in texts(review)
    cells = [review.table.item(n, side).text().split(",")[0] for n in (0, 1) for side in (0, 1)]
    assert cells == ["repaired", "still moving", "Office", "Field team"]
    assert review.list.shown_frame([0]).to_numpy().tolist() == [["1", "You both changed it", "Decide"]]
    review.list.selectAll()
    press(review, "Keep both")
    assert review.list.shown_frame([])["Keep"].tolist() == ["Both", "", "", ""]
    press(review, "Merge")
    settle(slope)
    merged = held()
    notes = {id_: each.values.get("notes") for id_, each in merged.items()}
    assert notes == {1: "repaired\nstill moving", 2: "still moving", 4: None}
    slope.undo.undo()
    assert held() == before
    slope.undo.redo()
    assert held() == merged
    slope.session.select("inventory", [2])
    assert "Last edit: Field team" in texts(panel(slope, "inventory", RecordPanel, "draw"))
    press(panel(slope, "inventory", MergePanel), "Undo the last merge")
    settle(slope)
    assert held() == before


def test_many_landslides_are_merged_in_a_job_that_overwrites_no_later_edit(slope, monkeypatch):
    monkeypatch.setattr(drawing, "MERGED_AT_ONCE", 1)
    tools = panel(slope, "inventory", drawing.DrawPanel, "draw")
    slope.session.select("inventory", [1, 2])
    press(tools, "Merge")
    tools.change(lambda editor: editor.typed([1], "notes", "meanwhile"))
    settle(slope)
    assert "Another edit" in tools.problem.text() and len(tools.editor.features) == 3
    press(tools, "Merge")
    settle(slope)
    assert sorted(tools.editor.features) == [2, 3] and tools.editor.features[2].values["notes"] == "meanwhile"
