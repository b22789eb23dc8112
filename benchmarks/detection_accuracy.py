"""How well detection does on its defaults: on the synthetic example and on planted scars."""

import tempfile
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely
from pyproj import CRS

from benchmarks.measure import DATA, print_table
from engine.detection.agreement import compare_outlines
from engine.example import make_country
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.io.raster_writer import RasterWriter, write_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.rasterise import burn
from engine.workflow.runner import run_step

BRUMADINHO = "brazil-brumadinho-landsat"
BEFORE, AFTER = "20190114", "20190130"
GAIN, OFFSET = 2.75e-5, -0.2
"""From Landsat's values to reflectance."""
SOILS = {"dark": (0.12, 0.16), "ordinary": (0.18, 0.24), "pale": (0.28, 0.34)}
Scene = tuple[Grid, np.ndarray]


def landsat(folder: Path, date: str) -> Scene:
    """Red and near-infrared as published, placed where their metadata says."""
    left = {BEFORE: 583_485, AFTER: 584_385}[date]
    bands = [read_raster(next(folder.glob(f"*_{date}_*_B{band}.TIF"))) for band in (4, 5)]
    return Grid(left, -2_222_685, 30, 400, 300, CRS.from_epsg(32623).to_wkt()), np.array(bands, "uint16")


def mud_flow_region() -> shapely.Polygon:
    """A generous band around the flow's course, model-labelled from the later scene."""
    cells = [
        (247, 72),
        (243, 110),
        (252, 142),
        (226, 160),
        (172, 128),
        (166, 175),
        (150, 196),
        (116, 202),
        (117, 220),
    ]
    return shapely.LineString([(584_400 + 30 * x, -2_222_700 - 30 * y) for x, y in cells]).buffer(800)


def plant_scars(scene: Scene, seed: int, soil: str = "ordinary") -> tuple[Scene, np.ndarray]:
    """Add 60 scars of 0.3 to 9 ha with mixed edge cells, then uneven haze and noise."""
    grid, values = scene
    random = np.random.default_rng(seed)
    left, bottom, right, top = grid.bounds
    ground = values * GAIN + OFFSET
    scars: list[shapely.Polygon] = []
    while len(scars) < 60:
        # The north is under cloud, and only vegetation can be lost.
        x, y = random.uniform(left + 1200, right - 1200), random.uniform(bottom + 300, top - 3300)
        red, nir = ground[:, int((top - y) / 30), int((x - left) / 30)]
        scar = shapely.affinity.scale(
            shapely.Point(x, y).buffer(random.uniform(30, 100)), 1, random.uniform(1, 3)
        )
        if nir > 3 * red and not scar.intersects(mud_flow_region()):
            scars.append(shapely.affinity.rotate(scar, random.uniform(0, 180)))
    fine = replace(grid, cell=grid.cell / 4, width=4 * grid.width, height=4 * grid.height)
    share = burn(np.array(scars), fine).reshape(grid.height, 4, grid.width, 4).mean(axis=(1, 3))
    ground += share * (np.reshape(SOILS[soil], (2, 1, 1)) - ground)
    haze = 0.04 * (1 + 0.5 * np.sin(np.arange(grid.width) / 60)) * np.reshape([1, 0.6], (2, 1, 1))
    seen = 0.9 * ground + haze + random.normal(0, 0.01, ground.shape)
    return (grid, ((seen - OFFSET) / GAIN).astype("uint16")), np.array(scars)


def write_image(path: Path, scene: Scene, **options) -> Path:
    grid, values = scene
    with RasterWriter(
        path, grid, values.dtype.name, bands=len(values), **{"nodata": None} | options
    ) as writer:
        for band, plane in enumerate(values, 1):
            writer.write(plane, band=band)
    return path


def image_project(folder: Path, dem: Scene, **images: Scene) -> Project:
    write_raster(folder / "dem.tif", *dem)
    project = create_project(folder / "project", folder / "dem.tif")
    for name, scene in images.items():
        add_file(project, "image", write_image(folder / f"{name}.tif", scene), AddOptions(name=name))
    return project


def hillside(grid: Grid, degrees: float = 25) -> Scene:
    heights = 500 + np.tan(np.radians(degrees)) * grid.cell * np.arange(grid.height)
    return grid, np.tile(heights[:, None], grid.width).astype("float32")


def detected(project: Project, **settings) -> gpd.GeoDataFrame:
    return read_vectors(project.path(run_step(project, "detect", settings)[0]))


def photograph(values: np.ndarray) -> np.ndarray:
    """Red, green and blue as a camera stores them."""
    return np.round(255 * np.clip(values[:3] / 3500, 0, 1) ** 0.45).astype("uint8")


def _score(
    dem: Scene, truth: np.ndarray, ignore: shapely.Polygon | None = None, **images: Scene
) -> list[float]:
    with tempfile.TemporaryDirectory() as folder, image_project(Path(folder), dem, **images) as project:
        outlines = detected(project).geometry.to_numpy()
    agreement = compare_outlines(outlines[~shapely.intersects(outlines, ignore)], truth, 0)
    return [
        agreement.by_area.precision,
        agreement.by_area.recall,
        agreement.by_area.f1,
        agreement.by_landslide.f1,
    ]


def main() -> None:
    scores: dict[str, list[list[float]]] = {}
    for seed in (1, 11, 12):
        country = make_country(seed=seed)
        dem, truth = (country.grid, country.elevation), country.inventory.geometry.to_numpy()
        for bands, convert in (("near-infrared", np.asarray), ("8-bit colour", photograph)):
            before, after = (
                (country.image_grid, convert(image)) for image in (country.before, country.after)
            )
            scores.setdefault(f"Example, {bands}", []).append(_score(dem, truth, before=before, after=after))
            scores.setdefault(f"Example, {bands}, after alone", []).append(_score(dem, truth, after=after))
    if (DATA / BRUMADINHO).is_dir():
        before, later = (landsat(DATA / BRUMADINHO, date) for date in (BEFORE, AFTER))
        for name, scene, ignore in (
            ("the same scene", before, None),
            ("the later scene", later, mud_flow_region()),
        ):
            for seed, soil in enumerate(3 * list(SOILS), 100):
                after, truth = plant_scars(scene, seed, soil)
                score = _score(hillside(before[0]), truth, ignore, before=before, after=after)
                scores.setdefault(f"Landsat, planted in {name}", []).append(score)
    print_table(
        ["Images", "Precision", "Recall", "F1 by area", "F1 by landslide", "Lowest F1 by area"],
        [
            (name, *(f"{mean:.2f}" for mean in np.mean(runs, axis=0)), f"{np.min(runs, axis=0)[2]:.2f}")
            for name, runs in scores.items()
        ],
    )


if __name__ == "__main__":
    main()
