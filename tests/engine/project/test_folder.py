import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.errors import Cancelled, ProjectError
from engine.imports.add import add_file
from engine.progress import Progress
from engine.project import MANIFEST_NAME, Project, Style, safe_writes
from engine.workflow.kinds.places import DistrictsRecord
from engine.workflow.opening import open_project
from tests.files import heights, raster_file, shapes_file, snapshot, square

MAIN = Path(__file__).parents[3] / "main.py"


def edited(project, edit):
    project.close()
    path = project.folder / MANIFEST_NAME
    content = json.loads(path.read_text("utf-8"))
    edit(content)
    path.write_text(json.dumps(content))
    return path


def is_folder(descriptor):
    return stat.S_ISDIR(os.fstat(descriptor).st_mode)


def hold_folders(monkeypatch, is_held):
    replace = Path.replace

    def scanned(source, target):
        if source.is_dir() and is_held():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", scanned)


def test_a_project_travels(hills, tmp_path):
    moved = shutil.copytree(hills.folder, tmp_path / "USB стик" / "a.b")
    with Project.open(moved / MANIFEST_NAME) as project:
        assert project.items == hills.items
        assert project.path(project["dem"]).is_relative_to(moved)
    assert str(tmp_path) not in (moved / MANIFEST_NAME).read_text("utf-8")


def test_there_is_one_writer_and_any_number_of_readers(hills, tmp_path):
    with pytest.raises(ProjectError, match="open in another"):
        Project.open(hills.folder)
    reader = Project.open(hills.folder, read_only=True)
    with pytest.raises(ProjectError, match="reading only"):
        add_file(reader, "factor", raster_file(tmp_path / "a.tif", heights()))
    hills.close()
    Project.open(hills.folder).close()


def test_a_newer_format_is_refused_untouched(hills):
    path = edited(hills, lambda content: content.update(format=99, version="3.1.0", novelty=True))
    before = snapshot(hills.folder)
    with pytest.raises(ProjectError, match=r"Scarpline 3\.1\.0 in format 99"):
        Project.open(path)
    assert snapshot(hills.folder) == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content.pop("grid"),
        lambda content: content["grid"].update(cell=0),
        lambda content: content["items"].clear(),
        lambda content: content["items"].append(content["items"][0]),
        lambda content: content["items"][0].update(id="../../elsewhere"),
        lambda content: content["items"][0]["layers"][0].update(file="../../../hills.tif"),
        lambda content: content["items"][0]["layers"][0].update(file="C:\\hills.tif"),
        lambda content: content["items"][0]["layers"][0]["style"].update(ramp="virdis"),
        lambda content: content.update(retired=[".."]),
        lambda content: content.update(retired=[content["items"][0]["id"]]),
    ],
)
def test_a_hand_edited_file_gets_a_message_and_harms_nothing(hills, tmp_path, edit):
    path = edited(hills, edit)
    before = snapshot(tmp_path)
    with pytest.raises(ProjectError, match="damaged"):
        Project.open(path)
    assert snapshot(tmp_path) == before


def test_any_true_ramp_may_be_typed_in(hills):
    path = edited(hills, lambda content: content["items"][0]["layers"][0]["style"].update(ramp="plasma"))
    assert Project.open(path, read_only=True)["dem"].layers[0].style.ramp == "plasma"


def test_a_deleted_layer_is_named(hills, tmp_path):
    add_file(hills, "factor", raster_file(tmp_path / "rain.tif", heights()))
    with pytest.raises(ProjectError, match=r"layer factor\.tif of 'rain' is no longer listed"):
        open_project(edited(hills, lambda content: content["items"][1].pop("layers")))


def test_an_unknown_kind_is_named_and_the_item_can_be_removed(cli, hills, tmp_path):
    add_file(hills, "factor", raster_file(tmp_path / "rain.tif", heights()))
    edited(hills, lambda content: content["items"][1].update(kind="facter"))
    assert "'rain' is of the unknown kind 'facter'" in cli("update", hills.folder, status=2).err
    cli("remove", hills.folder, "rain")
    assert len(open_project(hills.folder, read_only=True).items) == 1


def test_a_deleted_entry_of_a_summary_is_named(cli, hills, tmp_path):
    edited(hills, lambda content: content["items"][0]["facts"].pop("area_km2"))
    assert "the entry 'area_km2' of 'dem'" in cli("show", hills.folder, status=2).err


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "tit', b"\xff\x00\x13", b"[]"])
def test_the_previous_file_mends_a_damaged_one(hills, tmp_path, content):
    add_file(hills, "factor", raster_file(tmp_path / "a.tif", heights()))
    hills.close()
    (hills.folder / MANIFEST_NAME).write_bytes(content)
    with pytest.raises(ProjectError, match=r"damaged.*project\.previous"):
        Project.open(hills.folder)
    shutil.copy(hills.folder / "project.previous", hills.folder / MANIFEST_NAME)
    assert Project.open(hills.folder, read_only=True).items == (hills["dem"],)


@pytest.mark.skipif(os.name == "nt", reason="links need rights on Windows")
def test_a_link_that_leads_outside_is_refused(hills, tmp_path):
    hills.close()
    (precious := tmp_path / "precious").mkdir()
    (precious / "thesis.txt").write_text("keep")
    (hills.folder / ".work").symlink_to(precious)
    with pytest.raises(ProjectError, match="leads outside"):
        Project.open(hills.folder)
    assert (precious / "thesis.txt").exists()


def test_a_missing_file_is_named(hills):
    hills.path(hills["dem"]).unlink()
    with pytest.raises(ProjectError, match=r"dem\.tif of 'dem' is missing"):
        hills.path(hills["dem"])


@pytest.mark.parametrize(
    ("failure", "words"),
    [(errno.ENOSPC, "drive is full"), (errno.EROFS, "read-only"), (errno.ENODEV, "connected")],
)
def test_a_failure_at_any_flush_leaves_a_whole_project(hills, tmp_path, monkeypatch, failure, words):
    path, flush = raster_file(tmp_path / "a.tif", heights()), os.fsync
    for failing in range(3):
        left = iter(range(failing, -1, -1))

        def failing_flush(descriptor, left=left):
            if not is_folder(descriptor) and not next(left, 1):
                raise OSError(failure, os.strerror(failure))
            flush(descriptor)

        monkeypatch.setattr(os, "fsync", failing_flush)
        with pytest.raises(ProjectError, match=words):
            add_file(hills, "factor", path)
        assert Project.open(hills.folder, read_only=True).items == hills.items == (hills["dem"],)
        assert len(list((hills.folder / "items").iterdir())) == 1


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX limit on file size")
@pytest.mark.parametrize(("role", "room"), [("factor", 300), ("factor", 9000), ("inventory", 40_000)])
def test_running_out_of_room_never_stores_a_short_file(hills, tmp_path, role, room):
    import resource

    hills.close()
    path = (
        raster_file(tmp_path / "a.tif", heights())
        if role == "factor"
        else shapes_file(tmp_path / "a.shp", [square(0, 0)])
    )
    before = snapshot(hills.folder)
    done = subprocess.run(
        [sys.executable, "-B", MAIN, "add", hills.folder, role, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2, done.stderr
    assert "The project was not changed" in done.stderr
    assert snapshot(hills.folder) == before


def test_a_rename_that_is_refused_for_a_moment_is_tried_again(hills, monkeypatch):
    refused, replace = set(), Path.replace

    def scanned(source, target):
        if source not in refused:
            refused.add(source)
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", scanned)
    with hills.change() as change:
        change.draft("note", "note")
    assert len(refused) == 3
    assert Project.open(hills.folder, read_only=True)["note"].kind == "note"


def test_a_result_waits_for_a_virus_scanner(hills, tmp_path, monkeypatch):
    clock = [0.0]
    fake = SimpleNamespace(
        monotonic=lambda: clock[0], sleep=lambda seconds: clock.insert(0, clock[0] + seconds)
    )
    monkeypatch.setattr(safe_writes, "time", fake)
    for name, seconds, waited in (("a", 20, 20), ("b", 10**6, 30)):
        clock.insert(0, 0.0)
        hold_folders(monkeypatch, lambda seconds=seconds: clock[0] < seconds)
        add_file(hills, "factor", raster_file(tmp_path / f"{name}.tif", heights()))
        assert clock[0] == pytest.approx(waited, abs=0.5)
    opened = open_project(hills.folder, read_only=True)
    assert opened.path(opened["a"]).read_bytes() == opened.path(opened["b"]).read_bytes()
    assert not opened["b"].edited_elsewhere


def test_cancel_ends_the_wait_for_a_virus_scanner(hills, tmp_path, monkeypatch):
    progress, before, began = Progress(), snapshot(hills.folder), time.monotonic()
    hold_folders(monkeypatch, lambda: progress.stop.set() or True)
    with pytest.raises(Cancelled), hills.change(progress) as change:
        change.draft("note", "note").path("a.txt").write_text("a")
    assert time.monotonic() - began < 10
    assert snapshot(hills.folder) == before


@pytest.mark.parametrize("failure", [errno.EINVAL, errno.EIO, errno.EACCES])
def test_a_drive_that_cannot_flush_a_folder_keeps_the_result(hills, tmp_path, monkeypatch, failure):
    def flush(descriptor):
        if is_folder(descriptor):
            raise OSError(failure, os.strerror(failure))

    monkeypatch.setattr(os, "fsync", flush)
    add_file(hills, "factor", raster_file(tmp_path / "a.tif", heights()))
    assert open_project(hills.folder, read_only=True)["a"].kind == "factor"


def test_what_was_chosen_for_an_import_is_part_of_its_identity(hills):
    def identity(field):
        with hills.change() as change:
            change.draft("districts", "districts").record = DistrictsRecord(count=1, field=field)
        return hills["districts"].identity

    assert identity("name") == identity("name") != identity("code")


def test_a_style_that_could_not_be_read_back_is_never_made():
    with pytest.raises(ValueError, match="finite"):
        Style(kind="ramp", high=float("nan"))


def test_drafts_are_as_open_to_colleagues_as_the_folder_around_them(hills):
    with hills.change() as change:
        assert change.scratch.stat().st_mode == hills.folder.stat().st_mode
