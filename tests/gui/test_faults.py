"""What goes wrong with the machine or the data is said in the window, which lives on."""

import errno
import json
import os
import shutil

import pytest
import shapely

from engine.project import MANIFEST_NAME
from gui.modelling.panels import TrainPanel
from gui.panels import StepPanel
from tests.engine.steps.modelling.helpers import add_shapes, outlines
from tests.files import snapshot
from tests.gui.driving import panel, press, settle, texts


def compute_terrain(ws):
    press(panel(ws, "factors", StepPanel), "Compute")
    settle(ws)


def test_a_step_on_a_drive_that_fails_loses_nothing_and_runs_once_it_is_back(
    open_project, window, hills, monkeypatch
):
    hills.close()
    ws, before = open_project(hills.folder), snapshot(hills.folder)
    for failure, words in (
        (errno.ENOSPC, "drive is full"),
        (errno.EROFS, "read-only"),
        (errno.ENODEV, "connected"),
    ):

        def fail(_, failure=failure):
            raise OSError(failure, os.strerror(failure))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fail)
            compute_terrain(ws)
        assert words in texts(window) and snapshot(hills.folder) == before
    compute_terrain(ws)
    assert ws.project.get("slope")


@pytest.mark.skipif(os.name == "nt", reason="Windows will not move a folder that is in use")
def test_a_stick_that_is_pulled_out_and_put_back(open_project, window, hills, tmp_path):
    hills.close()
    ws = open_project(hills.folder)
    hills.folder.rename(tmp_path / "away")
    compute_terrain(ws)
    assert "drive is connected" in texts(window) and not hills.folder.exists()
    (tmp_path / "away").rename(hills.folder)
    compute_terrain(ws)
    assert ws.project.get("slope")


def test_a_project_file_that_cannot_be_used_is_explained_and_left_alone(window, hills, tmp_path):
    hills.close()
    saved = (hills.folder / MANIFEST_NAME).read_text("utf-8")
    newer = json.dumps(json.loads(saved) | {"format": 99, "version": "7.1"})
    outside = saved.replace('"dem.tif"', '"../../../hills.tif"')
    for content, words in ((newer, "Scarpline 7.1"), (saved[:300], "damaged"), (outside, "layers.0.file")):
        folder = shutil.copytree(hills.folder, tmp_path / words)
        (folder / MANIFEST_NAME).write_text(content, "utf-8")
        before = snapshot(folder)
        window.open_project(folder)
        settle(window)
        assert words in window.banner.problem.text().replace(str(folder), "")
        assert window.ws is None and snapshot(folder) == before


def test_an_inventory_that_leaves_no_stable_ground_is_refused_on_the_page(ws):
    everything = shapely.box(*ws.project.grid.bounds)
    add_shapes(ws.project, "inventory", "boundary", [*outlines(ws.project).geometry[:30], everything])
    ws.session.refresh()
    page = panel(ws, "model", TrainPanel)
    page.form.set_values({"inventory": "boundary"})
    press(page, "Train")
    settle(ws)
    assert "stable ground" in texts(page) and not ws.project.get("model")
