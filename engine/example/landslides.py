"""Landslides that start where the ground is weak and run down the real slope."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import ndimage, special

from engine.example.fields import noise, ramp
from engine.example.landscape import Landscape
from engine.example.people import People

STORM = "2023-02-14"
_DATES = {"2021-12-09": 0.1, "2022-03-21": 0.15, STORM: 0.75}
_ROCK_WEAKNESS = np.array([-1.0, 2.9, -0.9, 1.3, -1.8])
_COVER_WEAKNESS = np.array([0.0, 1.0, 0.6, 0.0, -2.0, -3.0])
_STRIDE = 5.0
_LONGEST = 1100.0


def make_landslides(
    random: np.random.Generator, land: Landscape, people: People, count: int, largest: float
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame]:
    """About `count` outlines, and the source areas in them, of `largest` square metres at most."""
    heads = _heads(random, land, people, count, largest)
    paths = _descend(land, heads[["x", "y"]].to_numpy())
    shapes = [
        _shape(random, land, path, area, flows)
        for path, area, flows in zip(paths, heads["area"], heads["flows"], strict=True)
    ]
    bodies, sources = _roughen(random, np.array(shapes)).T
    inside = shapely.within(bodies, shapely.box(*land.grid.bounds).buffer(-2 * land.grid.cell))
    heads, bodies, sources = heads[inside], bodies[inside], sources[inside]

    # Failures that run into each other are one landslide with several heads, as a mapper would see them.
    outlines = shapely.get_parts(shapely.union_all(bodies))
    outlines = shapely.get_parts(shapely.union_all(shapely.polygons(shapely.get_exterior_ring(outlines))))
    member, owner = shapely.STRtree(outlines).query(shapely.point_on_surface(sources), "within")
    flows = np.bincount(owner, heads["flows"].to_numpy()[member], len(outlines)) > 0
    numbers = [f"L{number + 1:03}" for number in range(len(outlines))]
    table = {
        "name": numbers,
        "date": random.choice(list(_DATES), len(outlines), p=list(_DATES.values())),
        "movement": np.where(flows, "flow", "slide"),
        "material": "debris",
        "notes": "Synthetic",
    }
    inventory = gpd.GeoDataFrame(table, geometry=outlines, crs=land.grid.crs)
    clipped = shapely.intersection(sources[member], outlines[owner])
    named = gpd.GeoDataFrame({"name": np.array(numbers)[owner]}, geometry=clipped, crs=land.grid.crs)
    named = named.dissolve("name").explode().reset_index()
    return inventory, named[named.area > 1].reset_index(drop=True)


def _heads(
    random: np.random.Generator, land: Landscape, people: People, count: int, largest: float
) -> pd.DataFrame:
    """The crown, source area and kind of each failure."""
    grid = land.grid
    hollow = ndimage.gaussian_laplace(land.elevation, 2.5, mode="nearest")
    hollow = np.clip(hollow / hollow.std(), -2, 1)
    weakness = (
        8.0 * ramp(ndimage.gaussian_filter(land.slope, 1.5), 12, 44)
        + _ROCK_WEAKNESS[land.rock]
        + _COVER_WEAKNESS[people.cover]
        + 0.6 * hollow
        + 1.6 * np.exp(-people.road_distance / 150)
        # What no map shows: soil depth, and where the rain fell hardest.
        + 0.3 * noise(random, grid.shape, 40)
    )
    chance = (
        special.expit(1.7 * (weakness - np.quantile(weakness, 0.92)))
        * (land.catchment < 2e4)
        * ramp(land.above_river, 5, 40)
    )
    cells = random.choice(grid.size, count, replace=False, p=chance.ravel() / chance.sum())
    area = np.minimum(100 + 520 / random.gamma(1.3, size=count), largest * random.uniform(0.5, 1, count))
    flows = (random.random(count) < 0.24 + 0.1 * hollow.ravel()[cells]) & (area < largest / 3)
    x, y = grid.centres(*np.unravel_index(cells, grid.shape))
    uphill = np.array(np.gradient(ndimage.gaussian_filter(land.elevation, 2))).reshape(2, -1)[:, cells]
    uphill *= 0.3 * np.sqrt(area) / np.hypot(*uphill)
    heads = pd.DataFrame({"x": x + uphill[1], "y": y - uphill[0], "area": area, "flows": flows})
    twins = heads[flows].sample(frac=0.35, random_state=random)
    twins[["x", "y"]] += random.normal(0, 45, (len(twins), 2))
    twins["area"] *= random.uniform(0.5, 1, len(twins))
    return pd.concat([heads, twins], ignore_index=True)


def _descend(land: Landscape, starts: np.ndarray) -> np.ndarray:
    """The way down from each start, a point every `_STRIDE` metres, with a little momentum."""
    grid = land.grid
    south, east = np.gradient(ndimage.gaussian_filter(land.elevation, 1, mode="nearest"), grid.cell)
    points, heading = [starts], np.zeros_like(starts)
    for _ in range(int(_LONGEST / _STRIDE)):
        x, y = points[-1].T
        cells = [(grid.top - y) / grid.cell - 0.5, (x - grid.left) / grid.cell - 0.5]
        pull = np.column_stack(
            [ndimage.map_coordinates(part, cells, order=1, mode="nearest") for part in (east, south)]
        )
        heading = 0.55 * heading + pull * [-1, 1]
        points.append(points[-1] + _STRIDE * heading / np.hypot(*heading.T)[:, None])
    return np.stack(points, axis=1)


def _shape(
    random: np.random.Generator, land: Landscape, path: np.ndarray, area: float, flows: bool
) -> tuple[shapely.Polygon, shapely.Polygon]:
    """One failure's whole outline and its source."""
    radius = np.sqrt(area / np.pi / random.uniform(1.1, 1.9))
    source_length = area / np.pi / radius * 2
    length = source_length * (random.uniform(4, 11) if flows else random.uniform(2.2, 3.6))
    rows, columns = land.grid.cells(*path.T)
    cells = rows.clip(0, land.grid.height - 1), columns.clip(0, land.grid.width - 1)
    along = _STRIDE * np.arange(len(path))
    # A slide stops in the first gully, a flow on the valley floor.
    halted = land.above_river[cells] < 2.5 if flows else land.catchment[cells] > 1.2e5
    length = min(length, along[halted].min(initial=_LONGEST) + 0.5 * radius)
    length = min(max(length, 1.8 * source_length), _LONGEST)

    track = max(0.42 * radius, 6.5) if flows else radius * random.uniform(0.65, 1.0)
    toe = track * (random.uniform(1.2, 2.0) if flows else random.uniform(0.55, 1.15))
    rest = length - source_length
    stations = [
        0,
        0.4 * source_length,
        source_length,
        source_length + 0.3 * rest,
        length - min(0.3 * rest, 60),
        length,
    ]
    at = np.linspace(
        0.7 * radius, max(length - toe, 0.8 * source_length), int(np.clip(length / radius * 1.5, 5, 40))
    )
    radii = np.interp(at, stations, [0.85 * radius, radius, (radius + track) / 2.2, track, track, toe])
    radii *= random.uniform(0.9, 1.1, len(at))
    centres = np.interp(at, along, path @ [1, 1j])
    rims = centres[:, None] + radii[:, None] * np.exp(2j * np.pi * np.arange(16) / 16)
    links = np.concatenate([rims[:-1], rims[1:]], axis=1)
    body = shapely.union_all(shapely.convex_hull(shapely.linestrings(links.real, links.imag)))
    return body, body & shapely.Point(path[0]).buffer(source_length)


def _roughen(random: np.random.Generator, shapes: np.ndarray) -> np.ndarray:
    """Ragged edges, from one field of small shifts so that a source still fits its landslide."""
    shifts = [noise(random, (256, 256), 14, 2.6) for _ in range(2)]

    def shift(points: np.ndarray) -> np.ndarray:
        cells = points.T / 2.5
        return points + 1.9 * np.column_stack(
            [ndimage.map_coordinates(part, cells, order=1, mode="grid-wrap") for part in shifts]
        )

    return shapely.buffer(shapely.simplify(shapely.transform(shapely.segmentize(shapes, 5), shift), 0.4), 0)
