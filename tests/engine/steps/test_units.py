import json

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import rasterio.features
import shapely

from engine.errors import InputError
from engine.imports.new import create_project
from engine.workflow.kinds import UNITS
from engine.workflow.kinds.units import UNIT_NUMBERS_FILE
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from tests.files import heights, raster_file


def test_the_command_gives_polygons_that_match_the_cells(cli, tmp_path):
    folder, dem = tmp_path / "project", heights()
    cli("new", folder, "--dem", raster_file(tmp_path / "dem.tif", np.maximum(dem, np.percentile(dem, 25))))
    assert "slope units cover" in cli("run", folder, "units").out
    cli("export", folder, "units", tmp_path / "units.gpkg")
    units = gpd.read_file(tmp_path / "units.gpkg", layer="units")
    assert list(units["unit"]) == list(range(1, len(units) + 1))
    assert len(units) > 1
    assert set(units.geom_type) == {"Polygon"}
    assert units.is_valid.all()
    assert shapely.union_all(units.geometry).area == pytest.approx(units.area.sum())
    assert list(units["area_ha"]) == pytest.approx(list(units.area / 1e4))
    with rasterio.open(next(folder.rglob(UNIT_NUMBERS_FILE))) as raster:
        cells = raster.read(1, masked=True)
        pairs = zip(units.geometry, units["unit"], strict=True)
        burnt = rasterio.features.rasterize(pairs, raster.shape, transform=raster.transform)
    assert cells.dtype == np.int32
    assert np.array_equal(cells.filled(0), burnt)
    assert np.array_equal(cells.mask, burnt == 0)
    assert 0.2 < cells.mask.mean() < 0.5
    shown = json.loads(cli("show", folder, "units", "--json").out)
    assert shown["count"] == len(units)
    assert shown["median_ha"] == pytest.approx(units["area_ha"].median())
    weighted = np.average(units["aspect_cv"], weights=units.area)
    assert shown["circular_variance"] == pytest.approx(weighted, abs=1e-3)


def test_a_size_too_small_for_the_cells_is_raised_with_a_notice(hills):
    usual = UNITS.read(run_step(hills, "units", {})[0]).count
    item = run_step(hills, "units", {"smallest": 0.01})[0]
    assert UNITS.read(item).count > usual
    assert f"is {20 * hills.grid.cell**2 / 1e4:.2f} ha" in describe(hills, item).notices[0]


def test_a_size_beyond_the_dem_is_refused_and_keeps_the_earlier_units(hills):
    before = run_step(hills, "units", {})[0]
    with pytest.raises(InputError, match=r"no slope of 10,000\.00 ha"):
        run_step(hills, "units", {"smallest": 10_000})
    assert hills["units"] == before


def test_a_plain_has_no_units(tmp_path):
    with create_project(tmp_path / "plain", raster_file(tmp_path / "dem.tif", heights() / 200)) as project:
        with pytest.raises(InputError, match=r"no slope of 2\.00 ha"):
            run_step(project, "units", {})
        assert not UNITS.items(project)
