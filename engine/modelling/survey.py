"""Where landslides were looked for, when nobody has said.

Ground that was never surveyed looks stable, and a model scores well for merely telling it from the rest.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.rasterise import covered

NEARLY_ALL = 0.7
"""An inventory that spreads over this share of the DEM is taken to cover all of it."""
LATTICE = 100
WIDEST_GAP = 1 / 3
"""Of the DEM's width. Wider stretches without a landslide are not bridged."""
LEAST_MARGIN = 10
"""In cells."""


@dataclass(frozen=True, eq=False)
class SurveyedArea:
    cells: np.ndarray
    outline: shapely.Geometry
    share: float
    """Of the DEM."""


def infer_survey(
    on_dem: np.ndarray, grid: Grid, x: np.ndarray, y: np.ndarray, progress: Progress = SILENT
) -> SurveyedArea:
    """The part of the DEM that landslides at these places speak for."""
    whole, cells = shapely.box(*grid.bounds), np.count_nonzero(on_dem)
    around = _ground_around(x, y, grid, cells * grid.cell**2)
    near = covered(np.array([around]), grid, all_touched=False, progress=progress)
    near &= on_dem
    if (share := np.count_nonzero(near) / cells) >= NEARLY_ALL:
        return SurveyedArea(on_dem, whole, 1.0)
    return SurveyedArea(near, shapely.intersection(around, whole), share)


def _ground_around(x: np.ndarray, y: np.ndarray, grid: Grid, dem_area: float) -> shapely.Geometry:
    """The ground between landslides at these places, with a margin as wide as their usual spacing."""
    step = max(np.ptp(x), np.ptp(y), grid.cell) / LATTICE
    apart = np.unique(np.round(x / step) + 1j * np.round(y / step), return_index=True)[1]
    places = shapely.multipoints(np.column_stack([x[apart], y[apart]]))
    triangles = shapely.get_parts(shapely.delaunay_triangles(places))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    longest = np.linalg.norm(np.diff(corners, axis=1), axis=2).max(axis=1)
    usual = float(np.median(longest)) if len(longest) else step * LATTICE / len(apart)
    between = shapely.coverage_union_all(triangles[longest <= max(WIDEST_GAP * dem_area**0.5, 2 * usual)])
    margin = max((between.area / len(apart)) ** 0.5 or usual, LEAST_MARGIN * grid.cell, 2 * step)
    loners = shapely.difference(places, between)
    return shapely.union(between.buffer(margin, quad_segs=4), loners.buffer(margin, quad_segs=4))
