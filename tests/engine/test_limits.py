import shutil
import zipfile
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from affine import Affine

from engine import limits
from engine.errors import LimitError
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.io.raster import read_raster
from tests.files import LEFT, TOP, TRANSFORM, heights, raster_file, shapes_file, snapshot, square

GRID = Grid(0, 0, 10, 10_000, 10_000)


@pytest.fixture
def machine(monkeypatch):
    def have(memory=2**40, disk=2**40):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=memory))
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=disk))

    return have


@pytest.mark.parametrize("lacking", ["memory", "disk"])
def test_the_cell_size_that_is_offered_fits(machine, tmp_path, lacking):
    machine(**{lacking: 2**30})
    with pytest.raises(LimitError, match=f"of {lacking}") as refused:
        limits.require_room("a.tif", GRID, tmp_path)
    side = round(100_000 / int(refused.value.choices[0]))
    limits.require_room("a.tif", Grid(0, 0, 1, side, side), tmp_path)


def test_a_full_drive_is_not_blamed_on_the_cells(machine, tmp_path):
    machine(disk=0)
    with pytest.raises(LimitError, match="Free some space on the drive, or choose a folder"):
        limits.require_room("a.tif", GRID, tmp_path)


@pytest.mark.parametrize(
    ("name", "limit", "words"),
    [
        ("a.shp", "MAX_FEATURES", "3 features; the limit is 2"),
        ("a.csv", "MAX_FEATURES", "3 features; the limit is 2"),
        ("a.gpkg", "MAX_VERTICES", "15 vertices; the limit is 2"),
    ],
)
def test_too_many_shapes(hills, tmp_path, monkeypatch, name, limit, words):
    monkeypatch.setattr(limits, limit, 2)
    path, before = tmp_path / name, snapshot(hills.folder)
    if name == "a.csv":
        path.write_text("x,y\n" + f"{LEFT},{TOP}\n" * 3)
    else:
        shapes_file(path, [square(40 * n, 0) for n in range(3)])
    with pytest.raises(LimitError, match=f"{words}.*extract"):
        add_file(hills, "inventory", path)
    assert snapshot(hills.folder) == before


@pytest.mark.parametrize("name", ["a.geojson", "a.csv", "a.zip"])
def test_a_file_too_large_for_memory_is_refused_unread(hills, tmp_path, machine, name):
    machine(memory=15_000_000)
    (path := tmp_path / name).write_bytes(bytes(3_000_000))
    if name == "a.zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.shp", bytes(3_000_000))
    with pytest.raises(LimitError, match="3 MB of shapes; this computer's memory allows 2 MB"):
        add_file(hills, "inventory", path)


def test_a_huge_mosaic_is_refused_before_it_is_joined_and_can_be_clipped(tmp_path):
    far = TRANSFORM @ Affine.translation(50_000, 50_000)
    tiles = [raster_file(tmp_path / "a.tif", heights()), raster_file(tmp_path / "b.tif", heights(), far)]
    with pytest.raises(LimitError, match="2,507,004,800 cells"):
        create_project(tmp_path / "project", tiles)
    clip = DemOptions(clip=str(shapes_file(tmp_path / "area.gpkg", [square(100, 100)])))
    with create_project(tmp_path / "project", tiles, clip) as project:
        values = read_raster(project.path(project["dem"]))
    np.testing.assert_array_equal(values[:60], heights()[:, : values.shape[1]])
