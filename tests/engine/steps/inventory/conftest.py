import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
from shapely import box

from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster_writer import write_raster

GRID = Grid(500_000, 3_001_000, 10, 100, 100, rasterio.CRS.from_epsg(32645).to_wkt())


@pytest.fixture
def add_inventory(tmp_path):
    """Shapes are given in metres from the DEM's lower left corner."""

    def add(project, name, shapes, **fields):
        placed = gpd.GeoSeries(shapes, crs=GRID.crs).translate(500_000, 3_000_000)
        gpd.GeoDataFrame(fields, geometry=placed).to_file(tmp_path / f"{name}.gpkg")
        return add_file(project, "inventory", tmp_path / f"{name}.gpkg", AddOptions(name=name))

    return add


@pytest.fixture
def project(tmp_path, add_inventory):
    """A synthetic slope of 0.5 that faces south, with three landslides."""
    write_raster(tmp_path / "dem.tif", GRID, 1000 - 5.0 * np.indices(GRID.shape)[0])
    with create_project(tmp_path / "project", tmp_path / "dem.tif") as project:
        add_inventory(
            project,
            "inventory",
            [box(100, 100, 140, 200), box(300, 300, 400, 400), box(600, 600, 620, 640)],
            Year=[2005, 2005, 2010],
            Type=["Flow", "flow ", None],
            depth=[1.5, None, 0.1],
            seen=pd.to_datetime(["2005-10-08", None, "2010-01-02"]),
        )
        yield project
