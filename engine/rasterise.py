"""Shapes onto cells."""

from itertools import pairwise

import numpy as np
import rasterio.features
import shapely

from engine.grid import Grid
from engine.progress import SILENT, Progress

VERTICES_AT_ONCE = 30_000
"""Burning holds the GIL."""


def burn(
    shapes: np.ndarray,
    grid: Grid,
    values: np.ndarray | None = None,
    *,
    fill: float = 0,
    all_touched: bool = False,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Each shape's value in the cells whose centres it holds, later shapes on top; without values, a mask."""
    marks = np.ones(len(shapes), np.uint8) if values is None else values
    cells = np.full(grid.shape, fill, marks.dtype)
    parts, owners = shapely.get_parts(shapes, return_index=True)
    present = np.flatnonzero(~shapely.is_empty(parts))
    turns = np.cumsum(shapely.get_num_coordinates(parts[present])) // VERTICES_AT_ONCE
    for batch in np.split(present, np.flatnonzero(np.diff(turns)) + 1) if len(present) else ():
        progress.check()
        pairs = zip(_as_geojson(parts[batch]), marks[owners[batch]].tolist(), strict=True)
        rasterio.features.rasterize(pairs, out=cells, transform=grid.transform, all_touched=all_touched)
    return cells.view(bool) if values is None else cells


def marked(cells: np.ndarray, grid: Grid, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether each point lies on a cell that the mask `cells` marks."""
    rows, columns = grid.cells(x, y)
    inside = grid.holds(rows, columns)
    inside[inside] = cells[rows[inside], columns[inside]]
    return inside


def covered(shapes: np.ndarray, grid: Grid, *, all_touched: bool, progress: Progress = SILENT) -> np.ndarray:
    """The mask of `burn` for a grid of any size, made strip by strip."""
    cells, tree = np.zeros(grid.shape, bool), shapely.STRtree(shapes)
    for block in progress.each(grid.blocks()):
        part = grid.part(block)
        near = shapes[tree.query(shapely.box(*part.bounds))]
        cells[block] = burn(near, part, all_touched=all_touched, progress=progress)
    return cells


def _as_geojson(parts: np.ndarray) -> list[object]:
    """Shapely's own conversion visits each vertex in Python; this one is many times faster for polygons."""
    converted = parts.tolist()
    polygons = np.flatnonzero(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON)
    if len(polygons):
        _, points, (ring_starts, polygon_starts) = shapely.to_ragged_array(parts[polygons], include_z=False)
        vertices = points.tolist()
        rings = [vertices[start:end] for start, end in pairwise(ring_starts)]
        for index, start, end in zip(polygons, polygon_starts, polygon_starts[1:], strict=False):
            converted[index] = {"type": "Polygon", "coordinates": rings[start:end]}
    return converted
