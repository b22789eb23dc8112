"""A large synthetic landscape for benchmarks, made once and kept in the user's cache folder.

`python -m benchmarks.landscape 13.9 743` makes one and prints where its files are.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import platformdirs
import rasterio
import shapely
from filelock import FileLock
from PIL import Image
from scipy import ndimage

from benchmarks.measure import Cost, scarpline
from engine.grid import Grid
from engine.terrain.flow import drain
from engine.terrain.frame import neighbour_steps

CELL = 10.0
CRS = "EPSG:32749"
ROLES = {"geology": "category", "land_cover": "category", "roads": "distance"}


@dataclass(frozen=True)
class BenchmarkLandscape:
    dem: Path
    inventory: Path
    geology: Path
    land_cover: Path
    roads: Path

    def start_project(self, folder: Path, *added: str, threads: int | None = None) -> list[Cost]:
        """By commands: the DEM, the landslides, and the factors that are `added`, or else all."""
        commands = [("new", folder, "--dem", self.dem), ("add", folder, "inventory", self.inventory)]
        commands += [("add", folder, ROLES[name], getattr(self, name)) for name in added or ROLES]
        return [scarpline(*command, threads=threads) for command in commands]


def landscape(million_cells: float = 13.9, landslides: int = 743) -> BenchmarkLandscape:
    """Valleys with pits, lakes and level ground, and landslides that favour steep slopes and weak rock."""
    folder = platformdirs.user_cache_path("scarpline") / "benchmarks" / f"synthetic-{million_cells:g}"
    folder.mkdir(parents=True, exist_ok=True)
    names = "dem.tif", f"landslides-{landslides}.gpkg", "geology.tif", "land_cover.tif", "roads.gpkg"
    files = BenchmarkLandscape(*(folder / name for name in names))
    width = round((million_cells * 1e6 * 1.25) ** 0.5)
    grid = Grid(500_000.0, 9_150_000.0, CELL, width, round(million_cells * 1e6 / width), CRS)
    with FileLock(folder / "lock"):
        if not files.roads.exists():
            _make_ground(files, grid, np.random.default_rng(1))
        if not files.inventory.exists():
            _make_landslides(files, grid, landslides, np.random.default_rng(2))
    return files


def _resized(values: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.array(Image.fromarray(values.astype(np.float32)).resize(shape[::-1], Image.Resampling.BICUBIC))


def _noise(shape: tuple[int, int], cells: float, random: np.random.Generator) -> np.ndarray:
    coarse = int(shape[0] / cells) + 2, int(shape[1] / cells) + 2
    return _resized(random.standard_normal(coarse, np.float32), shape)


def _eroded(ground: np.ndarray, cell: float, steepness: np.ndarray) -> np.ndarray:
    """Heights at which each cell's gradient suits its catchment, summed up the paths from their mouths."""
    drainage = drain(ground)
    gradient = steepness * np.minimum((drainage.cells * cell**2 / 30_000) ** -0.45, 1)
    direction = drainage.steepest.ravel()
    height = np.pad(gradient * cell, 1).ravel() * np.array([1, 2**0.5] * 4 + [0], np.float32)[direction]
    below = np.arange(len(height)) + np.append(neighbour_steps(ground.shape[1] + 2), 0)[direction]
    for _ in range(max(ground.shape).bit_length() + 1):
        height, below = height + height[below], below[below]
    return height.reshape(drainage.steepest.shape)[1:-1, 1:-1]


def _make_ground(files: BenchmarkLandscape, grid: Grid, random: np.random.Generator) -> None:
    steepness = 0.55 * np.exp(0.3 * _noise((grid.height // 16, grid.width // 16), 25, random))
    ground = 30 * _noise(steepness.shape, 20, random)
    for step in (32, 32, 16, 16, 8, 8, 4):
        shape = grid.height // step, grid.width // step
        ground = _resized(ground, shape) + 0.15 * step * CELL * _noise(shape, 1.5, random)
        ground = ndimage.gaussian_filter(_eroded(ground, step * CELL, _resized(steepness, shape)), 0.8)
    ground += 5 * _noise(ground.shape, 5, random)
    lake_level = np.percentile(ground, 2)
    dem = _resized(ground, grid.shape)
    dem += 1.5 * _noise(grid.shape, 7, random)
    dem += 0.4 * _noise(grid.shape, 1.5, random)
    np.maximum(dem, lake_level, out=dem)
    _write(files.dem, (dem + 200).round(2), grid)
    for path, cells, classes in ((files.geology, 300, 8), (files.land_cover, 40, 6)):
        field = _noise(grid.shape, cells, random) + 0.2 * _noise(grid.shape, cells / 5, random)
        _write(path, np.clip((field + 2) * (classes / 4) + 1, 1, classes).astype(np.uint8), grid)
    left, bottom, right, top = grid.bounds
    count = max(3, grid.size // 100_000)
    headings = random.uniform(0, 2 * np.pi, (count, 1)) + random.normal(0, 0.25, (count, 80)).cumsum(1)
    points = 100 * np.stack([np.cos(headings), np.sin(headings)], -1).cumsum(1)
    roads = shapely.linestrings(points + random.uniform((left, bottom), (right, top), (count, 1, 2)))
    gpd.GeoDataFrame({"origin": ["synthetic"] * count}, geometry=roads, crs=CRS).to_file(files.roads)


def _write(path: Path, values: np.ndarray, grid: Grid) -> None:
    layout = {"tiled": True, "compress": "zstd", "zstd_level": 1}
    with rasterio.open(
        path, "w", "GTiff", grid.width, grid.height, 1, CRS, grid.transform, values.dtype, **layout
    ) as raster:
        raster.write(values, 1)
        raster.update_tags(ORIGIN="synthetic")


def _make_landslides(files: BenchmarkLandscape, grid: Grid, count: int, random: np.random.Generator) -> None:
    with rasterio.open(files.dem) as heights, rasterio.open(files.geology) as rocks:
        dem, geology = heights.read(1), rocks.read(1)
    rows, columns = (random.integers(40, side - 40, 40 * count) for side in grid.shape)
    east = dem[rows, columns - 2] - dem[rows, columns + 2]
    north = dem[rows + 2, columns] - dem[rows - 2, columns]
    odds = np.minimum(np.hypot(east, north) / (4 * CELL), 0.9) ** 3 * (
        1 + 3 * (geology[rows, columns] % 3 == 0)
    )
    odds = odds.astype(np.float64)
    chosen = random.choice(len(odds), count, replace=False, p=odds / odds.sum())
    x, y = grid.centres(rows[chosen], columns[chosen])
    area = np.clip(1280 / random.gamma(1.4, size=count), 150, 40_000)
    elongation = random.uniform(1.5, 4, count)
    half_length = np.sqrt(area * elongation / np.pi)[:, None]
    turn = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    outline = half_length * (0.7 + np.cos(turn) + 1j * np.sin(turn) / elongation[:, None])
    outline = outline * np.exp(1j * np.arctan2(north[chosen], east[chosen]))[:, None] + (x + 1j * y)[:, None]
    shapes = shapely.polygons(np.stack([outline.real, outline.imag], -1))
    gpd.GeoDataFrame({"origin": ["synthetic"] * count}, geometry=shapes, crs=CRS).to_file(files.inventory)


if __name__ == "__main__":
    print(landscape(float(sys.argv[1]), int(sys.argv[2])))
