"""The example project: a synthetic country, written to files and imported like any other."""

from pathlib import Path
from tempfile import TemporaryDirectory

import geopandas as gpd
import numpy as np
import rasterio.features
import shapely

from engine.example import BANDS, COVERS, ROCKS, Country, make_country
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster_writer import RasterWriter, write_raster
from engine.io.vector import write_vectors
from engine.progress import SILENT, Progress
from engine.project import Project
from engine.text import tr


def create_example(folder: Path, progress: Progress = SILENT, *, small: bool = False) -> Project:
    """Return the project, open for writing, with its inputs and no results."""
    country = make_country(progress.part(0, 0.6), small=small)
    with TemporaryDirectory() as temporary:
        dem = Path(temporary) / "synthetic-dem.tif"
        write_raster(dem, country.grid, country.elevation)
        files = _write_files(country, Path(temporary))
        importing = progress.part(0.7, 1, tr("Importing the example"))
        # Too short to be worth a Cancel, which would leave half an example to be taken for a whole one.
        project = create_project(folder, dem, title=tr("Example valley (synthetic)"), synthetic=True)
        try:
            for done, (role, name, path) in enumerate(files):
                importing.on_update(importing.start + importing.span * done / len(files), importing.text)
                add_file(project, role, path, AddOptions(name=name))
        except BaseException:
            project.close()
            raise
    return project


def _write_files(country: Country, folder: Path) -> list[tuple[str, str, Path]]:
    """The role, name and file of everything but the DEM."""
    shapes = [
        ("inventory", "inventory", country.inventory),
        ("sources", "sources", country.mapped_sources),
        ("category", "geology", _class_polygons(country.geology, ROCKS, country.grid)),
        ("category", "land cover", _class_polygons(country.land_cover, COVERS, country.grid)),
        ("distance", "roads", country.roads),
        ("assets", "houses", country.houses),
        ("assets", "road network", country.roads),
        ("districts", "districts", country.districts),
    ]
    files = []
    for role, name, table in shapes:
        write_vectors(path := folder / f"synthetic-{name.replace(' ', '-')}.gpkg", table)
        files.append((role, name, path))
    for name, image in (("before", country.before), ("after", country.after)):
        path = folder / f"synthetic-{name}.tif"
        with RasterWriter(path, country.image_grid, "uint16", bands=len(BANDS), compress="none") as writer:
            writer.dataset.descriptions = BANDS
            for band, values in enumerate(image, 1):
                writer.write(values, band=band)
        files.append(("image", name, path))
    return files


def _class_polygons(codes: np.ndarray, labels: tuple[str, ...], grid: Grid) -> gpd.GeoDataFrame:
    patches = list(rasterio.features.shapes(codes, transform=grid.transform))
    outlines = [shapely.geometry.shape(outline) for outline, _ in patches]
    return gpd.GeoDataFrame(
        {"class": [labels[int(code)] for _, code in patches]}, geometry=outlines, crs=grid.crs
    )
