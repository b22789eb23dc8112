"""The other files of an office, all synthetic, for a landscape: images, houses, and landslides in each format."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import rasterio
import shapely

from benchmarks.landscape import CRS, landscape
from engine.grid import Grid
from engine.io.raster import Raster, read_raster
from engine.io.raster_writer import RasterWriter, write_raster
from engine.rasterise import covered

MAPPED_SOURCES, VILLAGES = 100, 200
TYPES = ("slide", "flow", "fall")
# Reflectance times 10,000, of vegetation and of a scar.
BANDS = {"red": (400, 1800), "nir": (3500, 2200)}


def office_files(million_cells: float, landslides: int) -> Path:
    """The folder that holds them. They are made once."""
    files = landscape(million_cells, landslides)
    folder = files.dem.parent / f"office-{landslides}"
    if not (folder / "rainfall.tif").exists():
        folder.mkdir(exist_ok=True)
        with Raster(files.dem) as dem:
            grid, random = dem.grid, np.random.default_rng(3)
        outlines = gpd.read_file(files.inventory)
        _write_landslides(folder, outlines, random)
        write_places(folder, grid, landslides, random)
        _write_images(folder, grid, outlines.geometry.to_numpy(), random)
        _write_rainfall(folder, grid, read_raster(files.dem)[::30, ::30])
    return folder


def _write_landslides(folder: Path, outlines: gpd.GeoDataFrame, random: np.random.Generator) -> None:
    days = pd.Timestamp("2005-01-01") + pd.to_timedelta(random.integers(0, 5000, len(outlines)), "D")
    outlines = outlines.assign(type=random.choice(TYPES, len(outlines)), date=days.strftime("%Y-%m-%d"))
    outlines.to_file(folder / "landslides.shp")
    outlines.to_crs(4326).to_file(folder / "outlines.geojson")
    places = outlines.centroid.to_crs(4326)
    table = outlines.drop(columns="geometry").assign(lat=places.y, lon=places.x)
    table.to_csv(folder / "points.csv", index=False)
    some = outlines[:MAPPED_SOURCES]
    heads = shapely.get_point(some.exterior.array, 10)
    some.intersection(gpd.GeoSeries(heads, crs=CRS).buffer(some.length / 6)).to_file(folder / "sources.gpkg")


def write_places(folder: Path, grid: Grid, houses: int, random: np.random.Generator) -> None:
    x, y = random.uniform(grid.bounds[:2], grid.bounds[2:], (max(houses, VILLAGES), 2)).T
    villages = shapely.voronoi_polygons(shapely.multipoints(np.column_stack([x, y])[:VILLAGES])).geoms
    for name, shapes in (("houses", shapely.box(x, y, x + 12, y + 8)), ("villages", list(villages))):
        fields = {"name": [f"synthetic {number}" for number in range(len(shapes))]}
        fields["soil"] = random.choice(list("ABCDE"), len(shapes))
        gpd.GeoDataFrame(fields, geometry=shapes, crs=CRS).to_file(folder / f"{name}.gpkg")


def _write_images(folder: Path, grid: Grid, outlines: np.ndarray, random: np.random.Generator) -> None:
    scars = covered(outlines, grid, all_touched=False)
    write_raster(folder / "mask.tif", grid, scars, "uint8", compress="deflate")
    for name in ("before", "after"):
        with RasterWriter(folder / f"{name}.tif", grid, "uint16", bands=2, compress="deflate") as writer:
            writer.dataset.descriptions = tuple(BANDS)
            for block in grid.blocks():
                for band, (green, bare) in enumerate(BANDS.values(), 1):
                    values = np.where(scars[block] & (name == "after"), bare, green)
                    writer.write(values + random.integers(0, 200, values.shape), block, band)


def _write_rainfall(folder: Path, grid: Grid, heights: np.ndarray) -> None:
    """Coarse, and in degrees, as climate grids are."""
    bounds = gpd.GeoSeries([shapely.box(*grid.bounds).buffer(1000)], crs=CRS).to_crs(4326).total_bounds
    transform = rasterio.transform.from_bounds(*bounds, *heights.shape[::-1])
    with rasterio.open(
        folder / "rainfall.tif", "w", "GTiff", *heights.shape[::-1], 1, "EPSG:4326", transform, "float32"
    ) as raster:
        raster.write(900 + heights[::-1], 1)
