import numpy as np
import pytest
import rasterio

from engine.errors import Cancelled
from engine.grid import Grid
from engine.io.raster_writer import write_raster
from engine.progress import Progress

GRID = Grid(500_000, 4_000_000, 10, 1024, 1024, "EPSG:32643")
VALUES = np.random.default_rng(0).random(GRID.shape, np.float32)


def test_an_overview_holds_the_means_of_its_cells(tmp_path):
    write_raster(tmp_path / "a.tif", GRID, VALUES, overviews=True)
    with rasterio.open(tmp_path / "a.tif", overview_level=0) as overview:
        np.testing.assert_allclose(overview.read(1), VALUES.reshape(256, 4, 256, 4).mean((1, 3)), atol=1e-6)


def test_cancel_stops_the_overviews(tmp_path):
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        write_raster(tmp_path / "a.tif", GRID, VALUES, overviews=True, progress=progress)
