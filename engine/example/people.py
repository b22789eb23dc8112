"""Villages, the roads between them, their fields and their districts."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely
from rasterio import features
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from engine.example.fields import noise, ramp
from engine.example.landscape import Landscape
from engine.grid import Grid
from engine.rasterise import burn

COVERS = ("Forest", "Scrub", "Grassland", "Cropland", "Village", "Bare rock")
FOREST, SCRUB, GRASS, CROPS, VILLAGE, BARE = range(len(COVERS))
_ROAD_STEP = 2


@dataclass(frozen=True)
class People:
    roads: gpd.GeoDataFrame
    houses: gpd.GeoDataFrame
    districts: gpd.GeoDataFrame
    cover: np.ndarray
    """Indexes `COVERS`."""
    parcel: np.ndarray
    """The number of the plot of land that each cell belongs to."""
    road_distance: np.ndarray


def settle(random: np.random.Generator, land: Landscape) -> People:
    villages = _village_sites(land, 3 + land.grid.size // 70_000)
    roads = _roads(land, villages)
    road_distance = _distance(burn(roads.geometry.to_numpy(), land.grid, all_touched=True), land.grid)
    centres = np.zeros(land.grid.shape, bool)
    centres[tuple(villages.T)] = True
    village_distance = _distance(centres, land.grid)
    houses = _houses(random, land, roads, villages, road_distance, village_distance)
    cover, parcel = _cover(random, land, houses, road_distance, village_distance)
    return People(roads, houses, _districts(random, land.grid), cover, parcel, road_distance)


def _distance(targets: np.ndarray, grid: Grid) -> np.ndarray:
    return ndimage.distance_transform_edt(~targets) * grid.cell


def _village_sites(land: Landscape, count: int) -> np.ndarray:
    """Rows and columns of the widest valley floors that keep their distance from each other."""
    rows, columns = np.indices(land.grid.shape)
    drawback = ndimage.gaussian_filter(land.slope, 6) + 0.06 * land.above_river
    drawback += np.pad(np.zeros(np.subtract(land.grid.shape, 40)), 20, constant_values=np.inf)
    apart = 0.55 * np.sqrt(land.grid.size / count)
    sites = []
    for _ in range(count):
        row, column = np.unravel_index(drawback.argmin(), drawback.shape)
        sites.append((row, column))
        drawback[(rows - row) ** 2 + (columns - column) ** 2 < apart**2] = np.inf
    return np.array(sites)


def _roads(land: Landscape, villages: np.ndarray) -> gpd.GeoDataFrame:
    """The easiest way from each village to the valley's mouth, as far as the first road it meets."""
    thin = np.s_[::_ROAD_STEP, ::_ROAD_STEP]
    height = land.elevation[thin]
    in_river = ndimage.maximum_filter(land.catchment, 5) > 8e5
    effort = (1 + (land.slope / 18) ** 2 + 5 * in_river)[thin].ravel()
    index = np.arange(height.size).reshape(height.shape)
    pairs = [
        (index[:, :-1], index[:, 1:]),
        (index[:-1], index[1:]),
        (index[:-1, :-1], index[1:, 1:]),
        (index[:-1, 1:], index[1:, :-1]),
    ]
    first, second = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    places = np.column_stack(land.grid.centres(*np.indices(land.grid.shape)[:, *thin].reshape(2, -1)))
    length = np.hypot(*(places[first] - places[second]).T)
    grade = (height.ravel()[first] - height.ravel()[second]) / length
    cost = length * (effort[first] + effort[second] + (grade / 0.09) ** 2)
    mouth = index[height[:, 0].argmin(), 0]
    network = sparse.csr_matrix((cost, (first, second)), shape=(height.size, height.size))
    far, towards = csgraph.dijkstra(network, directed=False, indices=mouth, return_predecessors=True)

    built, lines = {mouth}, []
    for start in sorted(index[tuple((villages // _ROAD_STEP).T)], key=lambda node: -far[node]):
        path = [start]
        while path[-1] not in built:
            path.append(towards[path[-1]])
        if len(path) > 1:
            built.update(path)
            places[path[1:-1]] = ndimage.gaussian_filter1d(places[path], 1.2, axis=0, mode="nearest")[1:-1]
            lines.append(shapely.LineString(places[path]))
    names = ["Valley road", *(f"Side road {number}" for number in range(1, len(lines)))]
    return gpd.GeoDataFrame({"name": names}, geometry=lines, crs=land.grid.crs)


def _houses(
    random: np.random.Generator,
    land: Landscape,
    roads: gpd.GeoDataFrame,
    villages: np.ndarray,
    road_distance: np.ndarray,
    village_distance: np.ndarray,
) -> gpd.GeoDataFrame:
    appeal = (np.exp(-((village_distance / 170) ** 2)) + 0.012) * np.exp(-road_distance / 55)
    appeal *= (
        ramp(land.slope, 32, 12) * (road_distance > 0) * (ndimage.maximum_filter(land.catchment, 3) < 3e5)
    )
    plots = appeal[1:-1:2, 1:-1:2]
    chosen = random.choice(plots.size, 45 * len(villages), replace=False, p=plots.ravel() / plots.sum())
    cells = 1 + 2 * np.column_stack(np.unravel_index(chosen, plots.shape))
    centres = np.column_stack(land.grid.centres(*cells.T)) + random.uniform(-3, 3, (len(cells), 2))
    ways = shapely.get_coordinates(shapely.shortest_line(shapely.points(centres), roads.union_all()))
    facing = np.exp(1j * np.angle((ways[1::2] - ways[::2]) @ [1, 1j]))
    depth, width = random.uniform(3, 4.5, (len(cells), 1)), random.uniform(4, 7, (len(cells), 1))
    corners = (depth * [1, 1, -1, -1] + 1j * width * [-1, 1, 1, -1]) * facing[:, None]
    table = {
        "village": [f"Village {number + 1}" for number in KDTree(villages).query(cells)[1]],
        "residents": random.integers(1, 8, len(cells)),
    }
    outlines = shapely.polygons(centres[:, None] + np.stack([corners.real, corners.imag], axis=-1))
    return gpd.GeoDataFrame(table, geometry=outlines, crs=land.grid.crs)


def _cover(
    random: np.random.Generator,
    land: Landscape,
    houses: gpd.GeoDataFrame,
    road_distance: np.ndarray,
    village_distance: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    shape = land.grid.shape
    height = (land.elevation - land.elevation.min()) / np.ptp(land.elevation)
    openness = 3.2 * (height - 0.55) + 0.55 * noise(random, shape, 45) + 1.5 * np.exp(-village_distance / 450)
    openness -= 0.12 * np.log(ndimage.gaussian_filter(land.catchment, 1) / 1000)
    cover = np.digitize(openness, [0.2, 0.75]).astype("uint8")
    cover[(openness > 1) & (land.slope + 3 * noise(random, shape, 8) > 46)] = BARE

    seeds = np.zeros(shape, bool)
    seeds.flat[random.choice(seeds.size, seeds.size // 55)] = True
    rows, columns = ndimage.distance_transform_cdt(~seeds, return_distances=False, return_indices=True)
    parcel = (np.cumsum(seeds) - 1)[rows * shape[1] + columns]
    toil = land.slope + road_distance / 25 + village_distance / 110
    farmed = np.bincount(parcel.ravel(), toil.ravel()) / np.bincount(parcel.ravel()) < 30
    cover[farmed[parcel]] = CROPS
    built = burn(houses.geometry.to_numpy(), land.grid, all_touched=True).astype("float32")
    cover[ndimage.gaussian_filter(built, 2.5) > 0.13] = VILLAGE
    return cover, parcel


def _districts(random: np.random.Generator, grid: Grid) -> gpd.GeoDataFrame:
    seats = {"West": (0.55, 0.12), "North": (0.12, 0.45), "East": (0.45, 0.88), "South": (0.85, 0.55)}
    south, east = np.indices(grid.shape) / np.array(grid.shape)[:, None, None]
    south, east = (axis + 0.025 * noise(random, grid.shape, grid.width / 8, 2.8) for axis in (south, east))
    nearest = np.argmin([np.hypot(south - row, east - column) for row, column in seats.values()], axis=0)
    nearest = features.sieve(nearest.astype("uint8"), grid.size // 50)
    fragments = sorted(features.shapes(nearest, transform=grid.transform), key=lambda fragment: fragment[1])
    outlines = shapely.coverage_simplify(
        [shapely.geometry.shape(outline) for outline, _ in fragments], 2 * grid.cell, simplify_boundary=False
    )
    names = [f"{list(seats)[int(number)]} district" for _, number in fragments]
    return gpd.GeoDataFrame({"name": names}, geometry=outlines, crs=grid.crs)
