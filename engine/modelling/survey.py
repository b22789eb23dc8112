"""Where landslides were looked for, when nobody has said.

Ground that was never surveyed looks stable, and a model scores well for merely telling it from the rest. All is
judged from the landslides and the ground around them, so that the size of the DEM has no part in it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import shapely

from engine.grid import Grid
from engine.modelling.places import nearest
from engine.rasterise import marked

LATTICE = 100
WIDEST_GAP = 1 / 3
"""Of the inventory's width. Wider stretches without a landslide are not bridged."""
LEAST_MARGIN = 10
"""In cells."""
MARGIN_OF_FEW = 2000.0
"""In metres. A handful of landslides outline no survey, and are compared with a few whole hillsides."""
FRINGE, NEARLY_ALL = 5, 0.85
"""An inventory with this share of the slopes that lie within so many more margins is taken to cover them all."""
IN_CORRIDOR, CORRIDOR_GROUND = 0.95, 0.5
"""Landslides keep to a corridor if it holds this share of them on at most this share of the ground near it."""
NEAR_CORRIDOR, LEAST_LENGTH = 4, 5
"""In half-widths of the corridor: how far the ground near it reaches, and how far the landslides must stretch."""
FEWEST_IN_CORRIDOR, MOST_MEASURED = 9, 2000


@dataclass(frozen=True)
class Corridor:
    lines: tuple[str, ...]
    """The names of the sets of lines that it follows."""
    half_width: float


@dataclass(frozen=True, eq=False)
class SurveyedArea:
    outline: shapely.Geometry
    corridors: tuple[Corridor, ...] = ()


def infer_survey(
    slopes: np.ndarray,
    grid: Grid,
    places: np.ndarray,
    inventory: np.ndarray | None = None,
    lines: Mapping[str, np.ndarray] | None = None,
    least_margin: float = 0.0,
) -> SurveyedArea:
    """The ground that landslides at these `places` speak for. Each `inventory` may keep to a corridor of its own."""
    groups = [np.ones(len(places), bool)]
    if inventory is not None and len(numbers := np.unique(inventory)) > 1:
        groups += [inventory == number for number in numbers]
    loose, outlines, corridors = groups[0].copy(), [], []
    for group in groups:
        if lines and loose[group].all() and (corridor := _corridor(slopes, grid, places[group], lines)):
            around, _ = _ground_around(places[group], grid.cell)
            outlines.append(shapely.intersection(around, _strip(corridor, lines, around)))
            corridors.append(corridor)
            loose[group] = False
    if loose.any():
        outlines.append(
            _up_to_the_edge(slopes, grid, *_ground_around(places[loose], grid.cell, least_margin))
        )
    return SurveyedArea(shapely.union_all(outlines), tuple(corridors))


def _up_to_the_edge(
    slopes: np.ndarray, grid: Grid, around: shapely.Geometry, margin: float
) -> shapely.Geometry:
    """Where the slopes end a little beyond the landslides, at a coast or the DEM's edge, the survey went that far."""
    wider = around.buffer(FRINGE * margin, quad_segs=4)
    shapely.prepare([around, wider])
    ground = _lattice(slopes, grid, *np.reshape(wider.bounds, (2, 2)))
    inner, outer = (np.count_nonzero(shapely.contains_xy(shape, *ground.T)) for shape in (around, wider))
    return wider if inner >= NEARLY_ALL * outer else around


def _lattice(slopes: np.ndarray, grid: Grid, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Places on the slopes between two corners. Sheared, so that they cannot fall into step with straight roads."""
    across, down = (steps.ravel() for steps in np.meshgrid(*[np.linspace(0, 1, 2 * LATTICE)] * 2))
    ground = low + (high - low) * np.column_stack(
        [across + (down - 0.5) / LATTICE, down + (across - 0.5) / LATTICE]
    )
    return ground[marked(slopes, grid, *ground.T)]


def _ground_around(places: np.ndarray, cell: float, least: float = 0.0) -> tuple[shapely.Geometry, float]:
    """The ground between landslides at these places and a margin as wide as their usual spacing; and that width."""
    step = max(*np.ptp(places, axis=0), cell) / LATTICE
    apart = np.unique(np.round(places / step) @ [1, 1j], return_index=True)[1]
    points = shapely.multipoints(places[apart])
    triangles = shapely.get_parts(shapely.delaunay_triangles(points))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    longest = np.linalg.norm(np.diff(corners, axis=1), axis=2).max(axis=1)
    usual = float(np.median(longest)) if len(longest) else step * LATTICE / len(apart)
    widest = max(WIDEST_GAP * points.convex_hull.area**0.5, 2 * usual)
    between = shapely.coverage_union_all(triangles[longest <= widest])
    margin = max((between.area / len(apart)) ** 0.5 or usual, LEAST_MARGIN * cell, 2 * step, least)
    loners = shapely.difference(points, between)
    return shapely.union(between.buffer(margin, quad_segs=4), loners.buffer(margin, quad_segs=4)), margin


def _corridor(
    slopes: np.ndarray, grid: Grid, places: np.ndarray, lines: Mapping[str, np.ndarray]
) -> Corridor | None:
    """The narrowest, for the ground that it takes, along one set of lines or else along all of them."""
    if len(places) < FEWEST_IN_CORRIDOR:
        return None
    low, high = places.min(axis=0), places.max(axis=0)
    middle, extent = (low + high) / 2, float((high - low).max())
    ground = _lattice(slopes, grid, middle - extent / 2, middle + extent / 2)
    places = places[:: 1 + len(places) // MOST_MEASURED]
    distances = {}
    for name, shapes in lines.items():
        near = shapely.clip_by_rect(shapes, *(middle - extent - 1), *(middle + extent + 1))
        if len(vertices := shapely.get_coordinates(shapely.segmentize(near, grid.cell))):
            distances[name] = nearest(vertices, np.vstack([places, ground]))[1]

    def judged(names: tuple[str, ...]) -> tuple[float, Corridor]:
        slid, around = np.split(np.min([distances[name] for name in names], axis=0), [len(places)])
        # A landslide reaches a little beyond the place that stands for it.
        width = float(np.quantile(slid, IN_CORRIDOR, method="higher")) + grid.cell
        nearby = np.count_nonzero(around <= NEAR_CORRIDOR * width)
        is_long = nearby and LEAST_LENGTH * width <= extent
        return np.count_nonzero(around <= width) / nearby if is_long else 1.0, Corridor(names, width)

    for choices in ([(name,) for name in distances], [tuple(distances)] * (len(distances) > 1)):
        share, best = min(map(judged, choices), key=lambda pair: pair[0], default=(1.0, None))
        if share <= CORRIDOR_GROUND:
            return best
    return None


def _strip(corridor: Corridor, lines: Mapping[str, np.ndarray], within: shapely.Geometry) -> shapely.Geometry:
    width = corridor.half_width
    shapes = np.concatenate([lines[name] for name in corridor.lines])
    near = shapely.clip_by_rect(shapes, *(np.array(within.bounds) + width * np.array([-1, -1, 1, 1])))
    return shapely.union_all(shapely.buffer(shapely.simplify(near, width / 20), width, quad_segs=4))
