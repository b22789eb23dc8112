import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pyogrio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from shapely import LineString, Point, Polygon, affinity, box

from engine.editing import Editor, editable_copy, start_area, start_inventory
from engine.errors import InputError, ProjectError
from engine.inventory import ID, edits, outlines
from engine.inventory.doubts import mend
from engine.io import geopackage
from engine.io.vector import read_vectors
from engine.project import Project
from engine.workflow.kinds import AREA, INVENTORY
from engine.workflow.registry import describe
from engine.workflow.runner import run_step


def placed(shape):
    return affinity.translate(shape, 500_000, 3_000_000)


def on_disk(path):
    """All that GDAL sees, in the order in which it sees it."""
    table = read_vectors(path)
    return table.to_wkb(hex=True).to_csv(), table.dtypes.to_dict()


places = st.tuples(st.integers(500_050, 500_700), st.integers(3_000_050, 3_000_700))
moves = st.tuples(
    st.sampled_from(["outline", "point", "delete", "vertex", "split", "reshape", "merge", "value", "undo"]),
    st.lists(places, min_size=3, max_size=4, unique=True),
    st.integers(0, 1000),
    st.sampled_from(["notes", "type", "depth", 'odd "name"']),
    st.sampled_from(["", "2,5", "l'été; DROP TABLE landslides"]),
)


def edit_for(editor, action, line, number, field, text):
    features, ids = editor.features, sorted(editor.features)
    if action == "point" or not ids:
        return edits.draw(Point(line[0]))
    id_ = ids[number % len(ids)]
    shape = features[id_].shape
    left, bottom, right, top = shape.bounds
    across = LineString([(left - 9, bottom - 5), line[0], (right + 9, top + 7)][:: 1 + number % 2])
    return {
        "outline": lambda: edits.draw(outlines.drawn_polygon(line)),
        "delete": lambda: edits.delete([id_]),
        "vertex": lambda: edits.set_shape(
            features, id_, outlines.with_vertex_moved(shape, 0, line[0]), "Move"
        ),
        "split": lambda: edits.split(features, editor.touching(across), across),
        "reshape": lambda: edits.reshape(features, [id_], across),
        "merge": lambda: edits.merge(features, {id_, ids[0]}),
        "value": lambda: editor.typed({id_, ids[0]}, field, text),
    }[action]()


@settings(max_examples=15)
@given(st.lists(moves, min_size=4, max_size=10))
def test_any_run_of_edits_undone_restores_the_inventory_on_disk(project, moves):
    editor = Editor(project, "inventory")
    states, history, issued = [(on_disk(editor.path), editor.item.identity)], [], set(editor.features)
    for action, *details in moves:
        if action == "undo" and history:
            editor.apply(history.pop())
            states.pop()
        elif action != "undo":
            with suppress(InputError):
                before = set(editor.features)
                history.append(editor.apply(edit_for(editor, action, *details)))
                states.append((on_disk(editor.path), editor.item.identity))
                assert not (set(editor.features) - before) & issued
                issued |= set(editor.features)
    reopened = Editor(project, "inventory")
    assert reopened.features == editor.features
    # The index and the extent know of every change.
    whole, window = read_vectors(editor.path), placed(box(0, 0, 350, 1000))
    assert whole.is_valid.all() and INVENTORY.read(project["inventory"]).count == len(whole)
    assert set(read_vectors(editor.path, bounds=window.bounds)[ID]) == set(
        whole[whole.intersects(window)][ID]
    )
    assert set(editor.touching(window)) == set(whole[whole.intersects(window)][ID])
    if len(whole):
        assert pyogrio.read_info(editor.path)["total_bounds"] == pytest.approx(whole.total_bounds, abs=1)
    while history:
        editor.apply(history.pop())
        states.pop()
        assert (on_disk(editor.path), project["inventory"].identity) == states[-1]


def test_an_edit_makes_results_out_of_date_and_its_undo_makes_them_current(project):
    run_step(project, "combine", {"where": "Year = 2005"})
    editor = Editor(project, "inventory")
    undo = editor.apply(edits.delete([1]))
    assert "combined" in Project.open(project.folder, read_only=True).stale()
    assert describe(project, project["inventory"]).verdict.startswith("2 landslides")
    redo = editor.apply(undo)
    assert not project.stale()
    editor.apply(redo)
    assert read_vectors(editor.path)[ID].tolist() == [2, 3]


def test_an_id_is_not_given_again_in_a_later_session(project):
    Editor(project, "inventory").apply(edits.delete([3]))
    assert list(Editor(project, "inventory").apply(edits.draw(placed(Point(5, 5)))).changed) == [4]


def test_a_result_is_edited_as_a_copy_that_a_rerun_leaves_alone(project):
    (result,) = run_step(project, "combine", {"where": "Year = 2005"})
    with pytest.raises(InputError, match="Edit a copy"):
        Editor(project, "combined").apply(edits.delete([1]))
    editor = Editor(project, editable_copy(project, result).name)
    editor.apply(edits.delete([1]))
    run_step(project, "combine", {"where": "Year > 0"})
    assert read_vectors(project.path(project["combined (edited)"]))[ID].tolist() == [2]


def test_an_inventory_and_an_area_are_drawn_from_nothing(project):
    editor = Editor(project, start_inventory(project).name)
    editor.apply(edits.draw(placed(box(0, 0, 100, 100))))
    editor.apply(editor.typed([1], "date", "8 Oct 2005"))
    assert read_vectors(editor.path)[[ID, "date"]].to_numpy().tolist() == [[1, "2005-10-08"]]
    area = Editor(project, start_area(project, placed(box(0, 0, 1000, 500))).name)
    area.apply(edits.draw(placed(box(0, 0, 500, 1000))))
    assert AREA.read(project["area"]).area_km2 == 0.75
    with pytest.raises(InputError, match="cannot be left empty"):
        area.apply(edits.delete([1, 2]))


@pytest.mark.skipif(not shutil.which("ogrinfo"), reason="needs GDAL's programs")
def test_another_gdal_reads_an_edited_file_without_complaint(project):
    editor = Editor(project, "inventory")
    editor.apply(edits.draw(placed(Point(900, 900))))
    editor.apply(editor.typed([4], "notes", "by the bridge"))
    window = map(str, placed(box(800, 800, 999, 999)).bounds)
    done = subprocess.run(["ogrinfo", "-al", "-spat", *window, editor.path], capture_output=True, text=True)
    assert "Feature Count: 1" in done.stdout and "by the bridge" in done.stdout and not done.stderr


KILLED = """
import os, sys
from engine.io.geopackage import open_features
with open_features(sys.argv[1], write=True) as table:
    (_, shape, values), *_ = table.read()
    table.delete([1])
    for row in range(10, 40):  # more than SQLite keeps in memory, so part of it reaches the file
        table.insert(row, shape, values | {"Type": "x" * 200_000})
    os._exit(0)
"""


def test_a_kill_in_the_middle_of_an_edit_leaves_the_inventory_whole(project):
    path = project.path(project["inventory"])
    before, size = on_disk(path), path.stat().st_size
    subprocess.run([sys.executable, "-c", KILLED, path], check=True)
    assert path.stat().st_size > size and path.with_name(f"{path.name}-journal").exists()
    assert on_disk(path) == before


def test_a_file_held_by_another_program_is_left_as_it_was(project, monkeypatch):
    monkeypatch.setattr(geopackage, "WAIT_SECONDS", 0.01)
    editor, item = Editor(project, "inventory"), project["inventory"]
    with closing(sqlite3.connect(editor.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(ProjectError, match="in use by another program"):
            editor.apply(edits.delete([1]))
    assert project["inventory"] == item and 1 in editor.features
    editor.apply(edits.delete([1]))


def test_a_change_by_another_program_is_not_overwritten(project):
    editor = Editor(project, "inventory")
    with closing(sqlite3.connect(editor.path, isolation_level=None)) as other:
        other.execute("DELETE FROM landslides WHERE landslide_id = 2")
    with pytest.raises(ProjectError, match="changed elsewhere"):
        editor.apply(editor.typed([2], "notes", "x"))


def test_a_failed_save_changes_nothing(project, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    editor, item = Editor(project, "inventory"), project["inventory"]
    before = on_disk(editor.path)
    monkeypatch.setattr("engine.project.folder.write_manifest", full)
    with pytest.raises(ProjectError, match="drive is full"):
        editor.apply(edits.delete([1]))
    assert (on_disk(editor.path), project["inventory"]) == (before, item) and editor.is_current


def test_a_job_that_reads_meanwhile_sees_only_whole_edits(project):
    editor, areas, stop = Editor(project, "inventory"), [], threading.Event()

    def read():
        while not stop.is_set():
            areas.append(read_vectors(editor.path).area.sum())

    reader = threading.Thread(target=read)
    reader.start()
    for _ in range(15):
        editor.apply(
            editor.apply(edits.split(editor.features, [2], placed(LineString([(350, 0), (350, 900)]))))
        )
    alive = reader.is_alive()
    stop.set()
    reader.join()
    assert alive and set(areas) == {14_800}


def test_photos_are_copied_in_and_follow_their_landslide(project, tmp_path):
    Image.new("RGB", (8, 8), "red").save(source := tmp_path / "côté nord.JPG")
    editor = Editor(project, "inventory")
    editor.apply(editor.with_photos(1, [source]))
    content = source.read_bytes()
    source.write_text("no longer a photo")
    with pytest.raises(InputError, match="cannot be read as a photo"):
        editor.with_photos(1, [source])
    run_step(project, "combine", {"where": "Year = 2005"})
    assert [path.read_bytes() for path in Editor(project, "combined").photos(1)] == [content]
    editor.apply(editor.typed([2], "photos", "../../project.scarpline"))
    assert editor.photos(2) == []


def test_a_file_that_qgis_has_open_is_edited_and_both_see_the_edit(project):
    path = project.path(project["inventory"])
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("SELECT * FROM landslides").fetchall()
        editor = Editor(project, "inventory")
        for id_ in (1, 2):
            editor.apply(edits.delete([id_]))
        assert other.execute("SELECT landslide_id FROM landslides").fetchall() == [(3,)]
        assert read_vectors(path)[ID].tolist() == [3]


def test_shapes_spoilt_by_another_program_are_found_and_mended(project):
    with geopackage.open_features(project.path(project["inventory"]), write=True) as table:
        table.insert(8, None, {ID: 8})
        table.insert(9, placed(Polygon([(800, 800), (840, 840), (840, 800), (800, 840)])), {ID: 9})
    editor = Editor(project, "inventory")
    doubts = read_vectors(project.path(run_step(project, "check")[0]))
    assert doubts["finding"].tolist() == ["no_shape", "self_intersection"]
    for id_ in doubts[ID]:
        editor.apply(mend("invalid", id_, 0, editor.features, None))
    assert read_vectors(editor.path).area.tolist() == [4000, 10_000, 800, 800]
