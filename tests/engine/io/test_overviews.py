from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import rasterio

from engine.errors import Cancelled
from engine.grid import Grid
from engine.io.raster_writer import RasterWriter, write_raster
from engine.progress import Progress

GRID = Grid(500_000, 4_000_000, 10, 1024, 1024, "EPSG:32643")
VALUES = np.random.default_rng(0).random(GRID.shape, np.float32)


def test_an_overview_holds_the_means_of_its_cells(tmp_path):
    write_raster(tmp_path / "a.tif", GRID, VALUES, overviews=True)
    with rasterio.open(tmp_path / "a.tif", overview_level=0) as overview:
        np.testing.assert_allclose(overview.read(1), VALUES.reshape(256, 4, 256, 4).mean((1, 3)), atol=1e-6)


@pytest.mark.parametrize(("dtype", "bands", "nodata"), [("float32", 1, np.nan), ("uint16", 2, 0)])
def test_empty_cells_and_ragged_edges_count_in_no_mean(tmp_path, dtype, bands, nodata):
    grid = replace(GRID, width=4099, height=301)
    values = np.random.default_rng(1).integers(1, 60_000, grid.shape).astype(np.float32)
    values[5:30, 7:90] = np.nan
    with RasterWriter(tmp_path / "a.tif", grid, dtype, bands=bands, overviews=True, nodata=nodata) as writer:
        for block, band in product(grid.blocks(256, 1024), range(1, bands + 1)):
            writer.write(values[block], block, band)
    expected = np.ma.masked_invalid(values)
    for level in range(2):
        whole = np.ma.masked_all([-(-side // 4) * 4 for side in expected.shape])
        whole[: len(expected), : expected.shape[1]] = expected
        expected = whole.reshape(len(whole) // 4, 4, -1, 4).mean((1, 3))
        with rasterio.open(tmp_path / "a.tif", overview_level=level) as overview:
            found = overview.read(bands, masked=True)
        assert np.array_equal(found.mask, expected.mask)
        np.testing.assert_allclose(found.compressed(), expected.compressed(), atol=1)


def test_an_overview_of_classes_holds_no_mixtures(tmp_path):
    codes = (VALUES > 0.5) * 10
    write_raster(tmp_path / "a.tif", GRID, codes, "uint8", overviews=True)
    with rasterio.open(tmp_path / "a.tif", overview_level=0) as overview:
        assert np.array_equal(overview.read(1), codes[::4, ::4])


@pytest.mark.parametrize("lacking", [10, 100_000])
def test_a_disk_that_fills_during_the_overviews_is_noticed(tmp_path, lacking):
    resource = pytest.importorskip("resource")
    write_raster(whole := tmp_path / "whole.tif", GRID, VALUES, overviews=True)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (whole.stat().st_size - lacking, before[1]))
    try:
        with pytest.raises(OSError, match="cut short"):
            write_raster(tmp_path / "a.tif", GRID, VALUES, overviews=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_cancel_stops_the_overviews(tmp_path):
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        write_raster(tmp_path / "a.tif", GRID, VALUES, overviews=True, progress=progress)
