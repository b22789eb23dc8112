"""The real inventories as projects, each with the factors that came with it."""

from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import DATA
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions, DemOptions
from engine.progress import SILENT
from engine.project import Project
from engine.training.data import TrainingData, gather
from engine.training.inputs import FACTOR_KINDS, Inputs, automatic_factors
from engine.training.settings import TrainSettings
from engine.workflow.kinds import INVENTORY
from engine.workflow.runner import run_step


class RealSet(NamedTuple):
    folder: str
    dem: str
    files: tuple[tuple[str, str, dict[str, Any]], ...]
    """Role, file and import options."""
    crs: str | None = None
    """For a DEM that states none."""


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
        "EPSG:32717",
    ),
    "Olivares": RealSet(
        "chile-olivares", "dem_25m.tif", (("inventory", "debris_flow_runout_polygons.shp", {}),)
    ),
    "Switzerland": RealSet(
        "swiss-hillslope-debris-flows",
        "dem_60m.tif",
        (("inventory", "labels.gpkg", {"where": "part = 'whole'"}),),
    ),
    "Lantau": RealSet(
        "hongkong-lantau",
        "dem_30m.tif",
        (("inventory", "samples.csv", {"where": "label = 1", "crs": "EPSG:2326"}),),
    ),
    "Idukki": RealSet(
        "india-idukki", "dem_90m.tif", (("inventory", "idukki_inventory_utm.csv", {"crs": "EPSG:32643"}),)
    ),
    "Oregon": RealSet(
        "usa-oregon-scottsburg", "elev_scottsburg.tif", (("inventory", "initiation_points.shp", {}),)
    ),
    "Badulla": RealSet("srilanka-badulla", "srtm_3arcsec.tif", (("inventory", "Badulla_LSinv.shp", {}),)),
    "St. Antönien": RealSet(
        "swiss-st-antoenien",
        "DEM_clipped.asc",
        (("inventory", "Hangmuren_Daten_Final.csv", {"crs": "EPSG:21781"}),),
        "EPSG:21781",
    ),
}


CREDITS = {
    "Balakot": "Federal Institute for Geosciences and Natural Resources (BGR) and Geological Survey of Pakistan; "
    "Torizin et al. (2017), doi:10.1007/s11069-017-2992-2. Heights: JAXA AW3D30. No licence stated.",
    "Wenchuan": "Kushanav Bhuyan, Lorenzo Nava and co-authors; MIT licence, copyright (c) 2022 Kushanav Bhuyan. "
    "Heights: Bhuyan et al. (2024), Nature Communications 15, 2633; CC0.",
    "Ecuador, points": "Muenchow, Brenning and Richter (2012), doi:10.1016/j.geomorph.2011.10.029; Stoyan (2000); "
    "Ungerechts (2010). From spDataLarge (CC0) and RSAGA (GPL-2).",
    "Ecuador, polygons": "GIScience group, University of Jena, and Jason Goetz (2019). No licence stated.",
    "Olivares": "Goetz et al. (2021), NHESS 21, 2543; runoutSIM, MIT licence, copyright 2025 Jason Goetz.",
    "Switzerland": "Christoph Schaller and colleagues, HAFL (2025). No licence stated. Heights: NASA SRTM.",
    "Lantau": "Civil Engineering and Development Department of Hong Kong, by way of Li Chen and co-authors; "
    "MIT licence, copyright 2021 Li Chen. Heights: AWS Terrain Tiles; coast: Lands Department of Hong Kong.",
    "Idukki": "doi:10.17026/dans-x6c-y7x2. No licence stated with the copy used. Heights: Copernicus GLO-30.",
    "Oregon": "TerrainWorks; MIT licence, copyright 2021 TerrainWorksUtils authors.",
    "Badulla": "The repository iamtekson/landslide_susceptibility. No licence stated. Heights: NASA SRTM.",
    "St. Antönien": "Working files of SlideforMAP, in the repository UPU710/SlideForMap_JB. No licence stated.",
}


def region_of(name: str) -> str:
    """The two sets from Ecuador share their ground."""
    return name.partition(",")[0]


def training_data(project: Project, settings: TrainSettings, seed: int) -> TrainingData:
    """As `train` gathers it, with the automatic factors."""
    inventory = project["inventory"]
    run_step(project, "terrain")
    parts = {inventory.name: run_step(project, "separate")[0]} if INVENTORY.read(inventory).polygons else {}
    factors = automatic_factors(project, project.of_kind(*FACTOR_KINDS), "context")
    inputs = Inputs([inventory], parts, [], project.of_kind("area"), [], factors)
    return gather(project, inputs, settings, seed, SILENT)


def real_project(name: str, folder: Path, *, with_factors: bool = True) -> Project:
    source, dem, files, crs = SETS[name]
    project = create_project(folder, [DATA / source / dem], DemOptions(crs=crs))
    for role, file, options in files:
        if with_factors or role in ("inventory", "area"):
            add_file(project, role, [DATA / source / file], AddOptions(**options))
    return project
