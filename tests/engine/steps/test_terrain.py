import numpy as np
import pytest
from scipy import ndimage

from engine.grid import Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.project import Project
from engine.steps.terrain import STEP
from engine.terrain.catalogue import CONTEXT, FACTORS
from engine.terrain.factors import terrain_factors
from engine.training.terrain import EXACT


@pytest.fixture
def dem():
    noise = np.random.default_rng(5).normal(size=(60, 70))
    heights = (900 + 2000 * ndimage.gaussian_filter(noise, 4)).astype(np.float32)
    heights[20:24, 30:36] = np.nan
    return heights


@pytest.fixture
def folder(dem, tmp_path, cli):
    write_raster(tmp_path / "dem.tif", Grid(300_000, 3_800_000, 90, 70, 60, "EPSG:32643"), dem)
    cli("new", tmp_path / "project", "--dem", tmp_path / "dem.tif")
    return tmp_path / "project"


def test_every_factor_is_stored_to_its_stated_precision(folder, dem, cli):
    assert "270, 450 and 810 m" in cli("run", folder, "terrain").err
    project = Project.open(folder, read_only=True)
    expected = next(terrain_factors(dem, project.grid)).layers
    assert [item.name for item in project.of_kind("factor")] == list(FACTORS)
    for name, values in expected.items():
        error = 0 if name in EXACT else 0.004 if name in CONTEXT else 0.0005
        np.testing.assert_allclose(read_raster(project.path(project[name])), values, rtol=error, err_msg=name)
    assert "270, 450 and 810 m" in STEP.method(project, project["slope"])


def test_a_smaller_catchment_draws_more_streams(folder, cli):
    def stream_cells(area):
        cli("run", folder, "terrain", "--stream-area", area)
        project = Project.open(folder, read_only=True)
        return np.nansum(read_raster(project.path(project["streams"])))

    assert stream_cells(0.1) > 2 * stream_cells(2) > 0


def test_a_catchment_larger_than_any_is_refused(folder, cli):
    assert "largest catchment" in cli("run", folder, "terrain", "--stream-area", 500, status=2).err
    assert [item.name for item in Project.open(folder, read_only=True).items] == ["dem"]
