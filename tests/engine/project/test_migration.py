import errno
import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import rasterio

from engine.errors import InputError, ProjectError
from engine.project import MANIFEST_NAME, Project
from engine.project.manifest import BACKUP_NAME
from engine.project.outside_edits import require_usable
from engine.text import Phrase
from engine.text.phrases.project import RASTER_CHANGED
from tests.files import snapshot
from tests.saved_project import ARCHIVES, unpacked

KILLED = """
import os, sys
from engine.project import Project

left = iter(range(int(sys.argv[2]), -1, -1))
sys.addaudithook(lambda event, args: event in ("os.rename", "os.remove") and not next(left) and os._exit(9))
os.fsync = lambda _: next(left) or os._exit(9)
Project.open(sys.argv[1]).amend(title="New")
"""


@pytest.fixture(params=ARCHIVES)
def folder(request, tmp_path):
    return unpacked(request.param, tmp_path)


def test_reading_writes_nothing(folder):
    before = snapshot(folder)
    project = Project.open(folder, read_only=True)
    assert project.manifest.format == 2
    assert not any("checksums" in item.facts for item in project.items)
    assert snapshot(folder) == before


def test_the_first_change_saves_format_2_and_keeps_format_1_once(folder):
    original = (folder / MANIFEST_NAME).read_bytes()
    with Project.open(folder) as project:
        project.amend(title="One")
        project.amend(title="Two")
    saved = json.loads((folder / MANIFEST_NAME).read_bytes())
    assert saved["format"] == 2
    assert list(saved["items"][0]["checksums"]) == ["dem.tif"]
    assert [item["identity"] for item in saved["items"]] == [
        item["identity"] for item in json.loads(original)["items"]
    ]
    assert (folder / BACKUP_NAME).read_bytes() == original
    assert Project.open(folder, read_only=True).items == project.items


def test_a_kill_at_any_write_loses_nothing(tmp_path):
    folder = unpacked("release-1.1.0", tmp_path)
    original, items = (folder / MANIFEST_NAME).read_bytes(), Project.open(folder, read_only=True).items
    for writes in count():
        (folder / MANIFEST_NAME).write_bytes(original)
        (folder / BACKUP_NAME).unlink(missing_ok=True)
        command = [sys.executable, "-B", "-c", KILLED, folder, str(writes)]
        status = subprocess.run(command, cwd=Path(__file__).parents[3], check=False).returncode
        with Project.open(folder) as project:
            assert project.items == items
            project.amend(title="Later")
        assert (folder / BACKUP_NAME).read_bytes() == original
        if status != 9:
            break
    assert status == 0 and writes > 9


def test_a_full_drive_leaves_format_1_whole(folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "full")

    with Project.open(folder) as project:
        before = snapshot(folder)
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(ProjectError, match="drive is full"):
            project.amend(title="New")
        assert snapshot(folder) == before


def test_english_becomes_a_phrase_but_a_users_class_does_not(folder):
    content, english = json.loads((folder / MANIFEST_NAME).read_bytes()), str(RASTER_CHANGED)
    for item in content["items"]:
        if item["name"] in ("geology", "parts"):
            item["layers"][0]["title"] = item["layers"][0]["style"]["classes"][0]["label"] = english
            item["layers"][0]["style"]["classes"][1]["label"] = "No phrase says this"
    (folder / MANIFEST_NAME).write_text(json.dumps(content))
    project = Project.open(folder, read_only=True)
    ours, theirs = project["parts"].layers[0], project["geology"].layers[0]
    assert ours.title == theirs.title == Phrase("project.raster_changed")
    assert [category.label for category in ours.style.classes] == [RASTER_CHANGED, "No phrase says this"]
    assert theirs.style.classes[0].label == english


@pytest.mark.parametrize("name", ["dem", "roads"])
def test_a_raster_that_was_changed_before_the_migration_is_noticed(folder, name):
    project = Project.open(folder, read_only=True)
    with rasterio.open(project.path(project[name]), "r+") as raster:
        raster.write(raster.read(1) * 0 + 500, 1)
    with Project.open(folder) as project:
        assert [item.name for item in project.items if item.edited_elsewhere] == [name]
        assert project.view(ignore_method_changes=True).stale()["model"].endswith(("changed.", "date."))
        assert "model" not in project.stale_only_by_method()
        project.amend(title="Saved")
    assert Project.open(folder, read_only=True).items == project.items
    if name != "dem":
        with pytest.raises(InputError, match="changed outside"):
            require_usable(project, project[name])
