"""The area that two outlines share, without the shape of that ground, which takes GEOS many times as long.

On any vertical line, the length that both cover is half the sum of the gaps between an edge of one and an edge of
the other, signed by whether the two run the same way. So edges that touch or coincide are no special case.
"""

import numpy as np
import shapely

from engine.inventory.outlines import SPECK
from engine.kernels import inner, kernel

WEST, EAST, AT_WEST, AT_EAST, WAY = range(5)
"""Of an edge: its ends' x and y, and 1 if it runs eastwards or else -1."""


def overlap_areas(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pair by pair, of valid shapes. One that lies within the other shares exactly its own area."""
    both = np.concatenate([first, second])
    _, distinct, which = np.unique(list(map(id, both)), return_index=True, return_inverse=True)
    shapes, pairs = both[distinct], which.astype(np.int64).reshape(2, -1)
    shared = _overlaps(*_rings(shapes), shapely.bounds(shapes), pairs)
    smaller = shapely.area(shapes)[pairs].min(axis=0)
    return np.where(shared < SPECK, 0, np.where(shared > smaller - SPECK, smaller, shared))


def warm_up() -> None:
    square = np.array([shapely.box(0, 0, 1, 1)])
    overlap_areas(square, square)


def _rings(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vertices, the ring of each, and each shape's first vertex. Holes run against their outlines."""
    is_plain = shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON
    is_plain &= shapely.get_num_interior_rings(shapes) == 0
    parts, of_shape = shapely.get_parts(shapely.orient_polygons(shapes[~is_plain]), return_index=True)
    rings, of_part = shapely.get_rings(parts, return_index=True)
    owners = np.r_[np.flatnonzero(is_plain), np.flatnonzero(~is_plain)[of_shape[of_part]]]
    order = np.argsort(owners, kind="stable")
    xy, ring = shapely.get_coordinates(np.concatenate([shapes[is_plain], rings])[order], return_index=True)
    starts = np.searchsorted(owners[order][ring], np.arange(len(shapes) + 1))
    return xy, ring.astype(np.int64), starts.astype(np.int64)


@kernel
def _overlaps(
    xy: np.ndarray, ring: np.ndarray, starts: np.ndarray, bounds: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    shared = np.zeros(pairs.shape[1])
    for pair in range(len(shared)):
        a, b = pairs[0, pair], pairs[1, pair]
        west, east = max(bounds[a, 0], bounds[b, 0]), min(bounds[a, 2], bounds[b, 2])
        south = max(bounds[a, 1], bounds[b, 1])
        ours = _edges(xy, ring, starts[a], starts[a + 1], west, east, south)
        theirs = _edges(xy, ring, starts[b], starts[b + 1], west, east, south)
        total, one, other = 0.0, 0, 0
        while one < len(ours) and other < len(theirs):
            if ours[one, WEST] <= theirs[other, WEST]:
                total += _gaps(ours, one, theirs, other)
                one += 1
            else:
                total += _gaps(theirs, other, ours, one)
                other += 1
        shared[pair] = abs(total) / 2
    return shared


@kernel
def _edges(
    xy: np.ndarray, ring: np.ndarray, start: int, end: int, west: float, east: float, south: float
) -> np.ndarray:
    """Those that reach between `west` and `east`, in order of their western ends. They count from that corner."""
    edges, count = np.empty((end - start, 5)), 0
    for n in range(start, end - 1):
        left, right = (n, n + 1) if xy[n, 0] < xy[n + 1, 0] else (n + 1, n)
        if ring[left] == ring[right] and max(xy[left, 0], west) < min(xy[right, 0], east):
            edges[count, WEST], edges[count, EAST] = xy[left, 0] - west, xy[right, 0] - west
            edges[count, AT_WEST], edges[count, AT_EAST] = xy[left, 1] - south, xy[right, 1] - south
            edges[count, WAY] = right - left
            count += 1
    return edges[np.argsort(edges[:count, WEST], kind="mergesort")]


@inner
def _gaps(edges: np.ndarray, edge: int, others: np.ndarray, first: int) -> float:
    """The signed areas between an edge and those of `others`, from the `first` on, that begin along it."""
    total = 0.0
    for other in range(first, len(others)):
        west, east = others[other, WEST], min(edges[edge, EAST], others[other, EAST])
        if west >= edges[edge, EAST]:
            break
        before = _height(edges, edge, west) - others[other, AT_WEST]
        after = _height(edges, edge, east) - _height(others, other, east)
        both = abs(before) + abs(after)
        gap = both if before * after >= 0 else (before**2 + after**2) / both
        total += others[other, WAY] * (east - west) * gap / 2
    return edges[edge, WAY] * total


@inner
def _height(edges: np.ndarray, edge: int, x: float) -> float:
    along = (x - edges[edge, WEST]) / (edges[edge, EAST] - edges[edge, WEST])
    return edges[edge, AT_WEST] + along * (edges[edge, AT_EAST] - edges[edge, AT_WEST])
