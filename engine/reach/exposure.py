"""The zone that each building, and each stretch of road, stands in."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from engine.grid import Grid
from engine.parallel import SHAPES_AT_ONCE
from engine.progress import SILENT, Progress
from engine.rasterise import burn

STEPS_AT_ONCE = 500_000
STEPS_A_CELL = 4
NUDGE = 1e-4, 0.37e-4
"""In metres. It moves a place on a border into one of the two districts, so that it does not count twice."""

UNMAPPED = -1
"""The zone of whatever lies on empty cells. It is never taken for safe."""


def place_assets(
    shapes: np.ndarray,
    grid: Grid,
    zones: Sequence[np.ndarray],
    districts: np.ndarray,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row for each point or polygon, and for each stretch of a line within one zone and the same districts.

    Higher zones are worse, and a shape takes the worst that it touches. The columns are `asset` (its place
    in `shapes`), `geometry`, `km` (NaN except for lines), `districts` (the places of all that hold
    it, as a tuple), and each map's place in `zones`.
    """
    is_line = shapely.get_dimensions(shapes) == 1
    steps = np.where(is_line, STEPS_A_CELL, 2) * shapely.length(shapes) / grid.cell
    batch = np.cumsum(steps / STEPS_AT_ONCE + 1 / SHAPES_AT_ONCE).astype(int)
    shapely.prepare(districts)
    found = []
    for chosen in progress.each(np.split(np.arange(len(shapes)), np.flatnonzero(np.diff(batch)) + 1)):
        for rows, place in (
            (chosen[~is_line[chosen]], _place_whole),
            (chosen[is_line[chosen]], _place_lines),
        ):
            if len(rows):
                placed = place(shapes[rows], grid, zones, districts)
                found.append(placed.assign(asset=rows[placed["asset"]]))
    return pd.concat(found, ignore_index=True)


def _zones_at(x: np.ndarray, y: np.ndarray, grid: Grid, zones: Sequence[np.ndarray]) -> np.ndarray:
    rows, columns = grid.cells(x, y)
    inside = grid.holds(rows, columns)
    found = np.full((len(zones), len(x)), UNMAPPED)
    found[:, inside] = [cells[rows[inside], columns[inside]] for cells in zones]
    return found


def holds_others(districts: np.ndarray) -> np.ndarray:
    """Which districts hold most of a smaller one, as a county does."""
    areas = shapely.area(districts)
    inner, outer = shapely.STRtree(districts).query(shapely.point_on_surface(districts), "within")
    inner, outer = inner[areas[outer] > areas[inner]], outer[areas[outer] > areas[inner]]
    shared = shapely.area(shapely.intersection(districts[inner], districts[outer]))
    return np.isin(np.arange(len(districts)), outer[shared > areas[inner] / 2])


def _districts_at(x: np.ndarray, y: np.ndarray, districts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each place a code, and for each code the districts that hold it. They may lie within one another."""
    codes, order = np.zeros(len(x), int), np.argsort(x)
    sets: list[tuple[int, ...]] = [()]
    sorted_x, sorted_y, bounds = x[order], y[order], shapely.bounds(districts)
    # The nudge would move a place on the outer border out of every district, so those get a second look.
    for (east, north), only_lost in ((NUDGE, False), ((0, 0), True)):
        for index, (left, bottom, right, top) in enumerate(bounds):
            band = slice(np.searchsorted(sorted_x, left), np.searchsorted(sorted_x, right, "right"))
            near = order[band][(sorted_y[band] >= bottom) & (sorted_y[band] <= top)]
            near = near[codes[near] == 0] if only_lost else near
            if len(near):
                inside = near[shapely.intersects_xy(districts[index], x[near] + east, y[near] + north)]
                before, which = np.unique(codes[inside], return_inverse=True)
                codes[inside] = len(sets) + which
                sets += [(*sets[code], index) for code in before]
        if codes.all():
            break
    return codes, pd.Series(sets, dtype=object).to_numpy()


def _place_whole(
    shapes: np.ndarray, grid: Grid, zones: Sequence[np.ndarray], districts: np.ndarray
) -> pd.DataFrame:
    x, y = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    worst = _zones_at(x, y, grid, zones)
    rims, owners = shapely.get_coordinates(shapely.segmentize(shapes, grid.cell / 2), return_index=True)
    for so_far, touched in zip(worst, _zones_at(rims[:, 0], rims[:, 1], grid, zones), strict=True):
        np.maximum.at(so_far, owners, touched)
    for large in np.flatnonzero(shapely.area(shapes) > 4 * grid.cell**2):
        block = grid.block_around(shapes[large].bounds)
        if any(
            cells[block].max(initial=UNMAPPED) > zone
            for cells, zone in zip(zones, worst[:, large], strict=True)
        ):
            inside = burn(shapes[[large]], grid.part(block))
            worst[:, large] = [
                cells[block].max(where=inside, initial=so_far)
                for cells, so_far in zip(zones, worst[:, large], strict=True)
            ]
    columns = {"asset": np.arange(len(shapes)), "geometry": shapes, "km": np.nan}
    codes, sets = _districts_at(x, y, districts)
    return pd.DataFrame(worst.T).assign(**columns, districts=sets[codes])


def _place_lines(
    shapes: np.ndarray, grid: Grid, zones: Sequence[np.ndarray], districts: np.ndarray
) -> pd.DataFrame:
    lines, owners = shapely.get_parts(shapely.clip_by_rect(shapes, *grid.bounds), return_index=True)
    points, line = shapely.get_coordinates(
        shapely.segmentize(lines, grid.cell / STEPS_A_CELL), return_index=True
    )
    starts = np.flatnonzero(line[:-1] == line[1:])
    x, y = (points[starts] + points[starts + 1]).T / 2
    codes, sets = _districts_at(x, y, districts)
    keys = np.vstack([line[starts], codes, _zones_at(x, y, grid, zones)])
    first = np.flatnonzero(np.diff(keys, prepend=-2).any(axis=0))
    steps = np.diff(first, append=len(starts))
    stretch = np.repeat(np.arange(len(first)), steps + 1)
    vertices = np.arange(len(stretch)) + (starts[first] - first - np.arange(len(first)))[stretch]
    stretches = shapely.linestrings(points[vertices], indices=stretch)
    columns = {
        "asset": owners[keys[0, first]],
        "geometry": shapely.simplify(stretches, grid.cell / 1000, preserve_topology=False),
        "km": shapely.length(stretches) / 1000,
    }
    return pd.DataFrame(keys[2:, first].T).assign(**columns, districts=sets[keys[1, first]])
