import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from PIL import Image
from shapely import LineString, Point, affinity, box

from engine.cli import run_command
from engine.editing import Editor
from engine.editing.merging import compare_copies, undo_merge
from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.inventory import edits
from engine.inventory.fields import merged_values
from engine.project import Project
from engine.workflow.registry import describe
from engine.workflow.runner import run_step


def placed(shape):
    return affinity.translate(shape, 500_000, 3_000_000)


@pytest.fixture
def other(project, tmp_path):
    with Project.open(shutil.copytree(project.folder, tmp_path / "theirs")) as copy:
        yield copy


def put(project, id_, field, text):
    editor = Editor(project, "inventory")
    editor.apply(editor.typed([id_], field, text))


def held(project):
    return Editor(project, "inventory").features


def contents(features):
    return Counter((each.shape.wkb, *sorted(each.values.items())) for each in features.values())


def merge(project, other, choose=None):
    found = compare_copies(project, "inventory", other.folder)
    edit = found.edit(found.mine, {each.id: choose(each) for each in found.comparison.conflicts})
    if not edit.is_empty:
        found.mine.apply(edit)
    return found.comparison


def edit_at_random(project, rng):
    editor, undo = Editor(project, "inventory"), None
    for _ in range(rng.randrange(1, 6)):
        action = rng.choice(["draw", "delete", "move", "value", "value", "value", "undo"])
        id_, shape = rng.choice([*editor.features] or [0]), placed(Point(rng.random() * 900, 50).buffer(9, 1))
        if action == "undo" and undo:
            edit = undo
        elif action == "draw" or not id_:
            edit = edits.draw(shape)
        elif action == "delete":
            edit = edits.delete([id_])
        elif action == "move":
            edit = edits.set_shape(editor.features, id_, shape, "Move")
        else:
            edit = editor.typed([id_], rng.choice(["Type", "notes"]), rng.choice(["", "a", "b", "c"]))
        undo = editor.apply(edit)


def three_way(base, mine, theirs, winner):
    """The textbook merge, which knows the common ancestor and no history. Also the conflicts."""

    def flat(feature):
        return {"shape": feature.shape, **feature.values} if feature else {}

    rows, conflicts = [flat(side[id_]) for side in (mine, theirs) for id_ in side if id_ not in base], set()
    for id_ in base:
        old, a, b = (flat(side.get(id_)) for side in (base, mine, theirs))
        row, disputed = {}, False
        for part in old | a | b:
            was, x, y = old.get(part), a.get(part), b.get(part)
            disputed |= x != y and was not in (x, y)
            row[part] = y if x == was else x if y == was else (x, y)[winner]
        if not a or not b:
            disputed = any(value != old.get(part) for part, value in (a or b).items())
            row = (a, b)[winner] if disputed else {}
        conflicts |= {id_} if disputed else set()
        rows += [{part: value for part, value in row.items() if value is not None}] if row else []
    return Counter((row.pop("shape").wkb, *sorted(row.items())) for row in rows), conflicts


@pytest.mark.parametrize("seed", range(8))
def test_two_random_runs_of_edits_merge_without_loss(project, other, seed):
    rng, base = random.Random(seed), held(project)
    edit_at_random(project, rng)
    edit_at_random(other, rng)
    mine, theirs, identity = held(project), held(other), project["inventory"].identity
    for winner, choice in enumerate(["mine", "theirs"]):
        expected, conflicts = three_way(base, mine, theirs, winner)
        found = merge(project, other, lambda _, choice=choice: choice)
        assert {each.id for each in found.conflicts} == conflicts
        assert contents(held(project)) == expected and held(other) == theirs
        again = merge(project, other)
        assert not again.changes and not again.conflicts
        editor = Editor(project, "inventory")
        editor.apply(undo_merge(editor))
        assert (held(project), project["inventory"].identity) == (mine, identity)
    # Day after day, a merge each way leaves both alike, and asks nothing twice.
    for _ in range(3):
        merge(project, other, lambda each: rng.choice(each.choices))
        merged = contents(held(project))
        assert not merge(other, project, lambda _: "theirs").conflicts
        assert contents(held(other)) == merged
        edit_at_random(project, rng)
        edit_at_random(other, rng)


def test_both_keep_their_new_landslide_with_its_photo_and_author(project, other, tmp_path):
    Editor(project, "inventory").apply(edits.draw(placed(Point(5, 5))))
    Image.new("RGB", (8, 8)).save(tmp_path / "scar.jpg")
    editor = Editor(other, "inventory")
    editor.author = "Field team"
    editor.apply(edits.draw(placed(Point(700, 5))))
    editor.apply(editor.with_photos(4, [tmp_path / "scar.jpg"]))
    merge(project, other)
    put(other, 4, "notes", "later")
    merge(project, other)
    merged = Editor(project, "inventory")
    assert not merged.features[4].values and merged.features[5].values["notes"] == "later"
    assert len(merged.photos(5)) == 1
    assert [e.author for e in merged.journal.entries.values() if e.id == 5][:2] == ["Field team"] * 2


def test_an_edit_that_left_no_history_is_asked_about(project, other):
    put(other, 1, "Type", "slide")
    Editor(other, "inventory").apply(edits.delete([2]))
    for side, x in ((project, 5), (other, 700)):
        Editor(side, "inventory").apply(edits.draw(placed(Point(x, 5))))
        side.path(side["inventory"], "history.jsonl").write_text('{"entries": [{"ed')
    found = merge(project, other, lambda each: "both" if each.id == 4 else "theirs")
    assert [each.id for each in found.conflicts] == [1, 2, 4] and not found.changes
    assert sorted(held(project)) == [1, 3, 4, 5] and not merge(project, other).conflicts


def test_their_edit_does_not_overwrite_mine_from_a_gis(project, other):
    with closing(sqlite3.connect(project.path(project["inventory"]))) as database, database:
        for name in ("ST_IsEmpty", "ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY"):
            database.create_function(name, 1, lambda _: 0)
        database.execute("UPDATE landslides SET Type = 'fall' WHERE landslide_id = 1")
    put(other, 1, "Type", "slide")
    assert [each.disputed for each in merge(project, other, lambda _: "mine").conflicts] == [("type",)]


def test_the_pieces_of_a_disputed_join_or_split_are_asked_about(project, other):
    mine, theirs = Editor(project, "inventory"), Editor(other, "inventory")
    theirs.apply(edits.merge(theirs.features, [1, 2]))
    mine.apply(edits.split(mine.features, [2], placed(LineString([(330, 290), (330, 410)]))))
    assert [each.id for each in merge(project, other, lambda _: "mine").conflicts] == [1, 2, 4]


def test_an_undo_keeps_later_edits_or_refuses(project, other):
    put(other, 1, "notes", "theirs")
    merge(project, other)
    put(project, 2, "notes", "later")
    put(project, 1, "notes", "corrected")
    with pytest.raises(InputError, match="edited after the merge"):
        undo_merge(Editor(project, "inventory"))
    put(project, 1, "notes", "theirs")
    editor = Editor(project, "inventory")
    editor.apply(undo_merge(editor))
    assert [each.values.get("notes") for each in held(project).values()] == [None, "later", None]


def test_a_copy_that_came_as_a_file_loses_nothing_and_a_stranger_is_refused(project, other, add_inventory):
    put(other, 1, "Type", "slide")
    add_file(project, "inventory", other.path(other["inventory"]), AddOptions(name="returned"))
    found = compare_copies(project, "inventory", None, "returned").comparison
    assert [(each.id, each.disputed) for each in found.conflicts] == [(1, ("type",))]
    assert "look like copies" in describe(project, run_step(project, "combine")[0]).brief
    add_inventory(project, "stranger", [box(800, 800, 850, 850)])
    with pytest.raises(InputError, match="not copies of each other"):
        compare_copies(project, "inventory", None, "stranger")
    with pytest.raises(InputError, match="no other copy"):
        compare_copies(project, "inventory", project.folder)


def test_a_renumbered_copy_is_refused(project, add_inventory):
    shapes = [box(x, 0, x + 10, 10) for x in range(0, 400, 20)]
    add_inventory(project, "whole", shapes)
    add_inventory(project, "renumbered", shapes[:2] + shapes[3:])
    with pytest.raises(InputError, match="same numbers"):
        compare_copies(project, "whole", None, "renumbered")


def test_the_command_shows_conflicts_waits_for_a_decision_and_undoes(project, other, capsys):
    put(project, 1, "notes", "by the bridge")
    put(other, 1, "notes", "still moving")
    put(other, 2, "Year", "2006")
    run_step(project, "combine", {"where": "Year > 0"})
    before, command = held(project), ["merge", str(project.folder), str(other.folder)]
    project.close()
    assert run_command(command) == 2 and held(project) == before
    assert "! notes by the bridge still moving" in " ".join(capsys.readouterr().out.split())
    assert run_command([*command, "--both", "3"]) == 2
    assert run_command([*command, "--both", "--preview"]) == 0 and held(project) == before
    assert run_command([*command, "--both", "1"]) == 0
    after = held(project)
    assert (after[1].values["notes"], after[2].values["Year"]) == ("by the bridge\nstill moving", 2006)
    assert Project.open(project.folder, read_only=True).stale()
    assert run_command([*command[:2], "--undo"]) == 0 and held(project) == before
    assert not Project.open(project.folder, read_only=True).stale()
    assert run_command([*command[:2], "--undo"]) == 2


def test_the_notes_of_many_landslides_are_each_kept_once():
    notes = merged_values({"notes": f"seen\n{n}"} for n in range(20_000))["notes"]
    assert notes.split("\n") == ["seen", *map(str, range(20_000))]
