"""Cut exact shapes, such as landslides, out of the zoning's patches."""

import numpy as np
import shapely

from engine.inventory.groups import linked_groups
from engine.parallel import in_threads, side_by_side
from engine.progress import SILENT, Progress

VERTICES_AT_ONCE = 50_000
LARGE = 100_000
"""Vertices. GEOS searches the whole outer ring for each hole, which takes minutes if a patch spans a province."""


def without(shapes: np.ndarray, over: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """What is left of each shape beside those laid `over` it, which do not overlap one another. Some end up empty."""
    if not len(over) or not len(shapes):
        return shapes
    over = shapely.get_parts(over)
    tree, sizes = shapely.STRtree(over), shapely.get_num_coordinates(shapes)
    small = np.flatnonzero(sizes <= LARGE)
    batches = np.split(small, np.flatnonzero(np.diff(np.cumsum(sizes[small]) // VERTICES_AT_ONCE)) + 1)
    left = shapes.copy()

    def cut_large(number: int) -> None:
        left[number] = _ring_by_ring(shapes[number], over[tree.query(shapes[number])], progress.quiet())

    def cut_small(batch: np.ndarray) -> None:
        touched, covering = tree.query(shapes[batch], "intersects")
        numbers, starts = np.unique(touched, return_index=True)
        for number, group in zip(batch[numbers], np.split(covering, starts[1:]), strict=False):
            left[number] = _less(shapes[number], over[group])

    # One patch can be half of the work, and the others must not wait for it.
    side_by_side(
        lambda: list(in_threads(cut_large, np.flatnonzero(sizes > LARGE).tolist(), progress.quiet())),
        lambda: list(in_threads(cut_small, batches, progress)),
    )
    return left


def _less(shape: shapely.Geometry, over: np.ndarray) -> shapely.Geometry:
    if not len(over):
        return shape
    cover = shapely.multipolygons(over)
    return shapely.difference(shape, cover if cover.is_valid else shapely.union_all(over))


def _ring_by_ring(shape: shapely.Geometry, over: np.ndarray, progress: Progress) -> shapely.Geometry:
    parts = shapely.get_parts(shape)
    left = (
        without(parts, over, progress)
        if len(parts) > 1
        else _with_holes(*_cut_in_groups(parts[0], over, progress))
    )
    pieces = shapely.get_parts(left)
    pieces = pieces[shapely.area(pieces) > 0]
    return pieces[0] if len(pieces) == 1 else shapely.MultiPolygon(list(pieces))


def _cut_in_groups(
    polygon: shapely.Polygon, over: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The pieces that are left, and the holes that they still lack.

    Holes and shapes that touch one another form a group. Only groups that touch the outer ring are cut out of it.
    """
    rings = shapely.get_rings(polygon)
    edge, filled = rings[0], shapely.Polygon(rings[0])
    shapely.prepare([edge, filled])
    corners = shapely.get_point(shapely.get_exterior_ring(over), 0)
    over = over[shapely.intersects(filled, corners) | shapely.intersects(edge, over)]
    members = np.concatenate([shapely.polygons(rings[1:]), over])
    is_hole, groups = np.arange(len(members)) < len(rings) - 1, _touching_groups(members)
    at_edge = np.isin(groups, groups[shapely.intersects(edge, members)])

    def cut(outer: shapely.LinearRing, own: np.ndarray) -> np.ndarray:
        progress.check()
        holed = shapely.Polygon(outer, list(rings[1 + own[is_hole[own]]]))
        return shapely.get_parts(_less(holed, members[own[~is_hole[own]]]))

    is_alone = (np.bincount(groups)[groups] == 1) & (shapely.get_num_interior_rings(members) == 0) & ~at_edge
    pieces, holes = [cut(rings[0], np.flatnonzero(at_edge))], [shapely.get_exterior_ring(members[is_alone])]
    rest = np.flatnonzero(~(at_edge | is_alone))
    rest = rest[np.argsort(groups[rest], kind="stable")]
    for own in np.split(rest, np.flatnonzero(np.diff(groups[rest])) + 1) if len(rest) else ():
        frame = shapely.box(*shapely.total_bounds(members[own]) + np.array([-1, -1, 1, 1]))
        found = cut(frame.exterior, own)
        around = shapely.bounds(found)[:, 0].argmin()
        holes.append(shapely.get_rings(found[around])[1:])
        pieces.append(np.delete(found, around))
    return np.concatenate(pieces), np.concatenate(holes)


def _touching_groups(shapes: np.ndarray) -> np.ndarray:
    """Each pair is tested once, against an index of the larger."""
    rank = np.argsort(np.argsort(shapely.get_num_coordinates(shapes), kind="stable"))
    pairs = shapely.STRtree(shapes).query(shapes)
    larger, smaller = pairs[:, rank[pairs[0]] > rank[pairs[1]]]
    own = shapely.force_2d(shapes)  # copies, since threads cannot share a prepared shape
    shapely.prepare(own[np.unique(larger)])
    touch = shapely.intersects(own[larger], shapes[smaller])
    return linked_groups(len(shapes), larger[touch], smaller[touch])


def _with_holes(pieces: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """Each hole goes to the smallest piece around it."""
    pieces = pieces[np.argsort(-shapely.area(shapely.envelope(pieces)), kind="stable")]
    around, within = shapely.STRtree(shapely.get_point(holes, 0)).query(pieces, "contains")
    owner = np.full(len(holes), -1)
    np.maximum.at(owner, within, around)
    for number in np.unique(owner[owner >= 0]):
        rings = shapely.get_rings(pieces[number])
        pieces[number] = shapely.polygons(rings[0], np.concatenate([rings[1:], holes[owner == number]]))
    return pieces
