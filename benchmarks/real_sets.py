"""The real inventories as projects, each with the factors that came with it."""

from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import DATA
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions, DemOptions
from engine.project import Project


class RealSet(NamedTuple):
    folder: str
    dem: str
    files: tuple[tuple[str, str, dict[str, Any]], ...]
    """Role, file and import options."""


SETS = {
    "Balakot": RealSet(
        "pakistan-balakot",
        "AW3D30.tif",
        (
            ("inventory", "landslides.shp", {}),
            ("category", "Geology.tif", {"name": "geology"}),
            ("category", "Landcover.tif", {"name": "land cover"}),
            ("distance", "Confirmed_faults.shp", {"name": "faults"}),
        ),
    ),
    "Wenchuan": RealSet("china-wenchuan", "DEM_wenchuan_lat_lon.tif", (("inventory", "2009.shp", {}),)),
    "Ecuador, points": RealSet(
        "ecuador-rbsf-points",
        "dem.asc",
        (
            ("inventory", "landslides.csv", {"where": "lslpts = TRUE", "crs": "EPSG:32717"}),
            ("area", "study_mask.gpkg", {}),
        ),
    ),
    "Ecuador, polygons": RealSet(
        "ecuador-rbsf-polygons",
        "elev.asc",
        (
            ("inventory", "landslides.shp", {}),
            ("factor", "distroad.asc", {"name": "roads"}),
            ("factor", "distdeforest.asc", {"name": "clearings"}),
        ),
    ),
    "Olivares": RealSet(
        "chile-olivares", "dem_25m.tif", (("inventory", "debris_flow_runout_polygons.shp", {}),)
    ),
    "Switzerland": RealSet(
        "swiss-hillslope-debris-flows",
        "dem_60m.tif",
        (("inventory", "labels.gpkg", {"where": "part = 'whole'"}),),
    ),
}


def real_project(name: str, folder: Path) -> Project:
    source, dem, files = SETS[name]
    stated = DemOptions(crs="EPSG:32717") if name == "Ecuador, polygons" else DemOptions()
    project = create_project(folder, [DATA / source / dem], stated)
    for role, file, options in files:
        add_file(project, role, [DATA / source / file], AddOptions(**options))
    return project
