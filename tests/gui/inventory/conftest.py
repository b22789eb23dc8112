import geopandas as gpd
import numpy as np
import pytest
from shapely import box

from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.io.raster_writer import write_raster
from tests.gui.driving import settle

GRID = Grid(0, 1000, 10, 100, 100)


@pytest.fixture
def open_slope(open_project, tmp_path):
    """Open a synthetic slope of 0.5 that faces south, in local coordinates, with some landslides."""

    def open_with(shapes, **fields):
        write_raster(tmp_path / "dem.tif", GRID, 1000 - 5.0 * np.indices(GRID.shape)[0])
        with create_project(tmp_path / "slope", tmp_path / "dem.tif", DemOptions(crs="local")) as project:
            if shapes:
                with pytest.warns(UserWarning, match="crs"):
                    gpd.GeoDataFrame(fields, geometry=shapes).to_file(tmp_path / "mapped.gpkg")
                add_file(project, "inventory", tmp_path / "mapped.gpkg")
        ws = open_project(tmp_path / "slope")
        ws.canvas.view.setMaximumSize(960, 620)  # Even sides keep round coordinates on whole pixels.
        ws.canvas.view.look_at(500, 500, 2)
        settle(ws)
        return ws

    return open_with


@pytest.fixture
def slope(open_slope):
    shapes = [box(200, 300, 300, 500), box(400, 300, 600, 600), box(700, 400, 760, 460)]
    return open_slope(shapes, year=[2005, 2010, 1999], place=["<b>Köy</b>", "Bridge", None])
