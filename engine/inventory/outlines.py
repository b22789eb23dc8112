"""What the drawing tools do to one shape. Each returns a valid shape, or says why it cannot."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely
from shapely import Geometry

from engine.errors import InputError
from engine.text import tr

Place = tuple[float, float]
SPECK = 1e-6
"""Square metres: what rounding leaves between two lines that should coincide."""


def drawn_polygon(places: Sequence[Place]) -> Geometry:
    shape = repaired(shapely.Polygon(places)) if len(set(places)) >= 3 else shapely.Polygon()
    if shape.area <= SPECK:
        raise InputError(
            tr("This outline has no area."), tr("Click at least three corners that are not in one line.")
        )
    return shape


def repaired(shape: Geometry) -> Geometry:
    return polygons_of(shapely.make_valid(shape, method="structure", keep_collapsed=False))


def polygons_of(shape: Geometry) -> Geometry:
    """Without the lines and specks that cutting leaves; empty if nothing else is left."""
    parts = _polygons(shape)
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def nearest_vertex(shape: Geometry, place: Place) -> tuple[int, float]:
    """The vertex's number among all those of the shape, and its distance."""
    distances = np.hypot(*(shapely.get_coordinates(shape) - place).T)
    return int(distances.argmin()), float(distances.min())


def nearest_edge(shape: Geometry, place: Place) -> tuple[int, float]:
    """The number of the vertex at which the edge starts, and the edge's distance."""
    lines = [shape] if _is_line(shape) else shapely.get_rings(shapely.get_parts(shape))
    corners, ring = shapely.get_coordinates(lines, return_index=True)
    if not len(corners):
        return 0, np.inf
    along, offset = np.diff(corners, axis=0), place - corners[:-1]
    share = np.clip((offset * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), SPECK), 0, 1)
    distances = np.where(np.diff(ring), np.inf, np.hypot(*(offset - share[:, None] * along).T))
    return int(distances.argmin()), float(distances.min())


def with_vertex_moved(shape: Geometry, vertex: int, place: Place) -> Geometry:
    """For a preview: the result may cross itself. `checked` tells."""
    corners = shapely.get_coordinates(shape)
    corners[(corners == corners[vertex]).all(axis=1)] = place
    return shapely.transform(shape, lambda _: corners)


def with_vertex_added(shape: Geometry, after: int, place: Place) -> Geometry:
    if _is_line(shape):
        return shapely.LineString(np.insert(shapely.get_coordinates(shape), after + 1, place, axis=0))
    return _with_ring(shape, after, lambda ring, at: np.insert(ring, at + 1, place, axis=0))


def without_vertex(shape: Geometry, vertex: int) -> Geometry:
    def thinned(ring: np.ndarray, at: int) -> np.ndarray:
        return ring[(ring != ring[at % len(ring)]).any(axis=1)]

    if _is_line(shape):
        rest = thinned(shapely.get_coordinates(shape), vertex)
        if len(np.unique(rest, axis=0)) < 2:
            raise InputError(tr("A line needs two vertices."), tr("Delete the whole shape instead."))
        return shapely.LineString(rest)
    smaller = _with_ring(shape, vertex, thinned)
    if smaller.is_empty:
        raise InputError(tr("An outline needs three corners."), tr("Delete the whole shape instead."))
    return checked(smaller)


def checked(shape: Geometry) -> Geometry:
    if not shape.is_valid:
        raise InputError(tr("The outline would cross itself, so it was not changed."))
    return shape


def split(shape: Geometry, line: Geometry) -> list[Geometry]:
    """The pieces, largest first. Parts that the line does not cut stay with the piece nearest to them."""
    cuts = [_cut(part, line)[0] for part in _polygons(shape)]
    fragments = [fragment for cut in cuts if len(cut) > 1 for fragment in cut]
    if not fragments:
        raise InputError(
            tr("The line does not go all the way across an outline."),
            tr("Start and end it outside the outline."),
        )
    return gathered(fragments, [cut[0] for cut in cuts if len(cut) == 1])


def gathered(fragments: Sequence[Geometry], scraps: Sequence[Geometry]) -> list[Geometry]:
    """The pieces, largest first, each with the scraps that lie nearest to it."""
    groups = [[fragment] for fragment in fragments]
    for scrap in scraps:
        groups[shapely.distance(scrap, fragments).argmin()].append(scrap)
    return sorted(
        (polygons_of(shapely.union_all(group)) for group in groups), key=lambda fragment: -fragment.area
    )


def reshaped(shape: Geometry, line: Geometry) -> Geometry:
    """The line replaces the stretch of outline between its crossings: outside it adds, inside it trims."""
    cuts = [_cut(part, line) for part in _polygons(shape)]
    if not any(len(inside) > 1 or outside for inside, outside in cuts):
        raise InputError(
            tr("The line does not cross an outline twice."),
            tr("Draw it so that it crosses the outline twice."),
        )
    kept = [max(inside, key=lambda fragment: fragment.area) for inside, _ in cuts]
    return polygons_of(shapely.union_all([*kept, *(face for _, outside in cuts for face in outside)]))


def merged(shapes: Sequence[Geometry]) -> Geometry:
    """Outlines are joined. Points give way to outlines, and to the first point."""
    outlines = [repaired(shape) for shape in shapes if shapely.get_dimensions(shape) == 2]
    return polygons_of(shapely.union_all(outlines)) if outlines else shapes[0]


def _is_line(shape: Geometry) -> bool:
    return isinstance(shape, shapely.LineString)


def _cut(polygon: Geometry, line: Geometry) -> tuple[list[Geometry], list[Geometry]]:
    """The faces that the line makes inside the polygon, and the ground that it newly encloses beside it."""
    faces = _polygons(shapely.polygonize([shapely.union(polygon.boundary, line)]))
    inside, outside = [], []
    for face in faces:
        middle = face.representative_point()
        if polygon.contains(middle):
            inside.append(face)
        elif not shapely.Polygon(polygon.exterior).contains(middle) and face.distance(polygon) < SPECK:
            outside.append(face)
    return inside or [polygon], outside


def _polygons(shape: Geometry) -> list[Geometry]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return parts[shapely.area(parts) > SPECK].tolist()


def _with_ring(shape: Geometry, vertex: int, change: Callable[[np.ndarray, int], np.ndarray]) -> Geometry:
    """Change the ring that holds a vertex. A ring left with under three corners is dropped."""
    polygons = []
    for part in shapely.get_parts(shape):
        rings = []
        for ring in map(shapely.get_coordinates, shapely.get_rings(part)):
            rings.append(change(ring[:-1], vertex) if 0 <= vertex < len(ring) else ring)
            vertex -= len(ring)
        if rings and len(rings[0]) >= 3:
            polygons.append(shapely.Polygon(rings[0], [hole for hole in rings[1:] if len(hole) >= 3]))
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)
