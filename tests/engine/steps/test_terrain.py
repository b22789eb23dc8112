import json
from functools import lru_cache

import numpy as np
import pytest
import rasterio
from scipy import ndimage

from engine.errors import InputError
from engine.grid import Grid
from engine.io import derived
from engine.io import raster as raster_module
from engine.io.raster import Raster, read_raster
from engine.io.raster_writer import write_derived, write_raster
from engine.project import Project
from engine.steps.terrain import STEP
from engine.terrain.catalogue import FACTORS
from engine.training.stack import FactorStack, factor_of
from tests.engine.terrain.test_factors import whole


@pytest.fixture
def dem():
    noise = np.random.default_rng(5).normal(size=(60, 70))
    heights = (900 + 2000 * ndimage.gaussian_filter(noise, 4)).astype(np.float32)
    heights[20:24, 30:36] = heights[:, 50] = np.nan
    return heights


@pytest.fixture
def folder(dem, tmp_path, cli):
    write_raster(tmp_path / "dem.tif", Grid(300_000, 3_800_000, 90, 70, 60, "EPSG:32643"), dem)
    cli("new", tmp_path / "project", "--dem", tmp_path / "dem.tif")
    return tmp_path / "project"


@pytest.fixture
def project(folder, cli):
    assert "270, 450 and 810 m" in cli("run", folder, "terrain").err
    return Project.open(folder, read_only=True)


def test_every_factor_is_read_in_full_however_it_is_asked_for(project, dem, monkeypatch):
    monkeypatch.setattr(derived, "TILE", 20)
    expected, grid = whole(dem, grid=project.grid), project.grid
    assert [item.name for item in project.of_kind("factor")] == list(FACTORS)
    rows, columns = np.random.default_rng(0).integers(0, 60, (2, 12))
    places, block = grid.centres(np.append(rows, -3), np.append(columns, 5)), np.s_[13:41, 25:66]
    wanted = ~(dem[block] > 900)
    items = project.of_kind("factor")
    stack = FactorStack.of(project, items, [factor_of(item) for item in items])
    for item, part, points in zip(items, stack.read(block, wanted), stack.at(*places), strict=True):
        values = expected[item.name]
        np.testing.assert_array_equal(part, values[block][wanted], item.name)
        np.testing.assert_array_equal(points, np.append(values[rows, columns], np.nan), item.name)
        with Raster(project.path(item)) as raster:
            np.testing.assert_array_equal(raster.read(), values, item.name)
            np.testing.assert_array_equal(raster.read(shape=(20, 14)), values[1::3, 2::5], item.name)
            np.testing.assert_array_equal(raster.sample(*places), points, item.name)
    assert "270, 450 and 810 m" in STEP.method(project, project["slope"])


def test_an_export_holds_the_values_even_once_their_source_is_removed(project, dem, cli, tmp_path):
    source = project.item_folder(project["catchment_area"])
    cli("remove", project.folder, "catchment_area")
    moved = project.folder.rename(tmp_path / "moved")
    cli("export", moved, "twi", tmp_path / "twi.tif")
    with rasterio.open(tmp_path / "twi.tif") as exported:
        np.testing.assert_array_equal(exported.read(1), whole(dem, grid=project.grid)["twi"])
    assert (moved / "items" / source.name).exists()
    cli("run", moved, "terrain", "--force")
    assert not (moved / "items" / source.name).exists()


def test_heights_kept_in_memory_give_way_to_an_edit_of_the_dem(project, dem, monkeypatch):
    monkeypatch.setattr("engine.io.raster.KEPT_TILE", 16)
    monkeypatch.setattr("engine.io.raster._dem_tile", lru_cache(raster_module._dem_tile.__wrapped__))
    path, block = project.path(project["elevation"]), np.s_[5:50, 16:33]
    np.testing.assert_array_equal(read_raster(path, block), dem[block])
    write_raster(project.path(project["dem"]), project.grid, dem.round())
    np.testing.assert_array_equal(read_raster(path, block), dem.round()[block])


def test_a_damaged_source_puts_what_follows_from_it_out_of_date(project):
    project.path(project["catchment_area"]).write_bytes(b"cut short")
    stale = Project.open(project.folder, read_only=True).stale()
    assert {"catchment_area", "twi", "spi"} <= stale.keys()
    assert "slope" not in stale


@pytest.mark.parametrize(
    "fault",
    [
        {"sources": {"dem": "../../../dem.tif"}},
        {"sources": {"dem": "dem-00000000/dem.tif"}},
        {"sources": {"dem": "factor.tif"}},
        {"sources": {}},
        {"radii": [3, 2, 1]},
        {"radii": [1, 2, 10**9]},
        {"factor": "streams"},
    ],
)
def test_a_derived_factor_reads_only_stored_rasters_of_its_own_project(project, fault, tmp_path):
    (project.folder / "items" / "dem-00000000").symlink_to(tmp_path)
    path = project.path(project["slope"])
    with rasterio.open(path) as raster:
        tag = json.loads(raster.tags()[derived.TAG])
    write_derived(path, project.grid, json.dumps(tag | fault))
    with pytest.raises(InputError, match="damaged"):
        read_raster(path)


def test_a_smaller_catchment_draws_more_streams(folder, cli):
    def stream_cells(area):
        cli("run", folder, "terrain", "--stream-area", area)
        project = Project.open(folder, read_only=True)
        return np.nansum(read_raster(project.path(project["streams"])))

    assert stream_cells(0.1) > 2 * stream_cells(2) > 0


def test_a_catchment_larger_than_any_is_refused(folder, cli):
    assert "largest catchment" in cli("run", folder, "terrain", "--stream-area", 500, status=2).err
    assert [item.name for item in Project.open(folder, read_only=True).items] == ["dem"]
