import os
import shutil
import sqlite3
import time
from contextlib import closing

import geopandas as gpd
import numpy as np
import pyogrio
import pytest
import rasterio

from engine.editing import Editor
from engine.errors import InputError, ProjectError
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.inventory import edits
from engine.io.raster import read_raster
from engine.project import Project, checksums
from engine.workflow.kinds import INVENTORY
from engine.workflow.runner import run_step, update
from tests.files import CRS, heights, raster_file, shapes_file, square


@pytest.fixture
def project(hills, tmp_path):
    add_file(hills, "inventory", shapes_file(tmp_path / "slides.gpkg", [square(0, 0), square(100, 0)]))
    run_step(hills, "combine", {"where": "TRUE"})
    return hills


def draw_in_a_gis(project, landslide_id):
    """GDAL as other programs run it: with the real time."""
    ours = pyogrio.get_gdal_config_option("OGR_CURRENT_DATE")
    pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": None})
    try:
        row = gpd.GeoDataFrame({"landslide_id": [landslide_id]}, geometry=[square(200, 0)], crs=CRS)
        pyogrio.write_dataframe(row, project.path(project["inventory"]), append=True)
    finally:
        pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": ours})


def test_a_style_saved_by_a_gis_outdates_nothing(project):
    with closing(sqlite3.connect(project.path(project["inventory"]))) as database, database:
        database.execute("CREATE TABLE layer_styles (id INTEGER PRIMARY KEY, styleQML TEXT)")
        database.execute(
            "INSERT INTO gpkg_contents (table_name, data_type) VALUES ('layer_styles', 'attributes')"
        )
    assert not Project.open(project.folder, read_only=True).stale()


def test_an_edit_in_a_gis_outdates_results_once(project):
    draw_in_a_gis(project, 3)
    assert Project.open(project.folder, read_only=True).stale() == {"combined": "'inventory' has changed."}
    assert update(project) == ["combined"]
    assert INVENTORY.read(project["combined"]).count == 3
    assert Project.open(project.folder, read_only=True).stale() == {}


def test_our_own_edits_and_looking_and_copying_are_no_outside_edits(project, tmp_path):
    Editor(project, "inventory").apply(edits.draw(square(300, 0)))
    update(project)
    with closing(sqlite3.connect(project.path(project["inventory"]))) as database:
        database.execute("PRAGMA journal_mode = WAL")
    copy = shutil.copytree(project.folder, tmp_path / "stick", ignore=shutil.ignore_patterns(".lock"))
    assert Project.open(copy, read_only=True).items == project.items


@pytest.mark.parametrize("landslide_id", [None, 2])
def test_rows_without_an_id_of_their_own_are_refused(project, landslide_id):
    draw_in_a_gis(project, landslide_id)
    with pytest.raises(InputError, match="no unique landslide_id"):
        run_step(project, "combine", {"where": "TRUE"})


def raise_by_100(path):
    with rasterio.open(path, "r+") as file:
        file.write(file.read() + 100)


def test_a_dem_that_was_edited_outdates_its_results_and_is_used_as_it_now_is(hills):
    run_step(hills, "terrain")
    raise_by_100(hills.path(hills["dem"]))
    assert Project.open(hills.folder, read_only=True).stale()["slope"] == "'dem' has changed."
    update(hills)
    np.testing.assert_allclose(read_raster(hills.path(hills["elevation"])), heights() + 100, atol=0.1)
    assert Project.open(hills.folder, read_only=True).stale() == {}


def test_an_edit_that_keeps_a_file_s_length_and_ends_is_found_before_a_step_runs(
    monkeypatch, tmp_path, hills
):
    monkeypatch.setattr(checksums, "END_BYTES", 16)
    rain = add_file(hills, "factor", raster_file(tmp_path / "rain.tif", heights()))
    content = bytearray((path := hills.path(rain)).read_bytes())
    os.utime(path, (later := time.time() + 60, later))
    hills.note_outside_edits()
    assert hills["rain"] == rain
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, (later + 1, later + 1))
    hills.note_outside_edits()
    assert hills["rain"].identity != rain.identity


def test_an_edited_factor_must_be_imported_again(project, tmp_path):
    add_file(project, "factor", raster_file(tmp_path / "rain.tif", heights()))
    raise_by_100(path := project.path(project["rain"]))
    with pytest.raises(InputError, match="'rain' was changed outside Scarpline"):
        run_step(project, "train")
    again = add_file(project, "factor", path, AddOptions(name="rain", replace=True))
    assert again.facts["high"] == heights().max() + 100 and not again.notices


@pytest.mark.parametrize("name", ["slope", "combined"])
def test_a_result_that_was_cut_short_is_out_of_date_and_is_made_again(project, name):
    run_step(project, "terrain")
    content = (path := project.path(project[name])).read_bytes()
    path.write_bytes(content[: len(content) // 2])
    opened = Project.open(project.folder, read_only=True)
    assert list(opened.stale()) == [name]
    with pytest.raises(ProjectError, match="was changed outside Scarpline"):
        opened.path(opened[name])
    assert update(project) == [name]
    assert project.path(project[name]).read_bytes() == content


def test_a_copy_with_new_times_is_unchanged(project, tmp_path):
    run_step(project, "terrain")
    copy = shutil.copytree(project.folder, tmp_path / "stick", ignore=shutil.ignore_patterns(".lock"))
    for path in copy.rglob("*"):
        os.utime(path, (time.time() + 3600,) * 2)
    with Project.open(copy) as copied:
        assert update(copied) == [] and copied.items == project.items


@pytest.mark.parametrize("edit", [('"cell": 10.0', '"cell": 7.0'), ('"crs": "PROJ', '"crs": "')])
def test_a_grid_that_was_edited_by_hand_misplaces_nothing(hills, edit):
    hills.close()
    file = hills.folder / "project.scarpline"
    file.write_text(file.read_text("utf-8").replace(*edit), "utf-8")
    with (
        Project.open(hills.folder) as edited,
        pytest.raises(ProjectError, match="differs from the grid of the project's DEM"),
    ):
        run_step(edited, "terrain")


def test_work_that_was_saved_elsewhere_meanwhile_is_not_overwritten(hills, tmp_path):
    lent = shutil.copytree(hills.folder, tmp_path / "lent", ignore=shutil.ignore_patterns(".lock"))
    with Project.open(lent) as other:
        other.amend(title="Theirs")
    shutil.copy(lent / "project.scarpline", hills.folder)
    with pytest.raises(ProjectError, match="changed elsewhere"):
        hills.amend(title="Ours")
    assert Project.open(hills.folder, read_only=True).manifest.title == "Theirs"
