"""Points, lines and polygons on a matplotlib map."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.path import Path as Outline

from engine.figures.artists import Lettering
from engine.figures.map_layers import MapLayer
from engine.figures.memory import remembered
from engine.figures.palette import GREY, INK
from engine.grid import Bounds, Grid
from engine.io.printable import one_line
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Style
from engine.rasterise import burn

if TYPE_CHECKING:
    import geopandas as gpd

POINTS, LINES, POLYGONS = 0, 1, 2
# More vertices or shapes than this make a PDF slow to open, and go into it as a picture.
MOST_AS_VECTORS, MOST_MARKS = 400_000, 20_000
SHAPES_A_PATH = 2000
SPECK, SPECK_STEP, MOST_SPECKS = 1.1, 0.05, 5000
"""Points on paper. Past so many outlines of that size, each is drawn as a dot, in steps of size, with as much ink."""
MOST_NAMES = 80
POINT_PIXELS = 3
POINTS_A_PIXEL = 0.5
CASING, MARK, SMALL_MARK = 0.6, 3.4, 1.8
BORDER_DASHES = (0, (5, 1.5, 1, 1.5))


def shapes_in(path: Path, fields: Sequence[str] = (), progress: Progress = SILENT) -> gpd.GeoDataFrame:
    """Read once for a document. Leave them unchanged."""
    return remembered((path, *fields), lambda: read_vectors(path, columns=list(fields), progress=progress))


def features_of(
    layer: MapLayer, bounds: Bounds | None = None, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    if not isinstance(layer.source, Path):
        return layer.source
    fields = [field for field in (layer.style.field, layer.names) if field]
    if bounds:
        return read_vectors(layer.source, bounds=bounds, columns=fields, progress=progress)
    return shapes_in(layer.source, fields, progress)


def main_dimension(features: gpd.GeoDataFrame) -> int:
    """Whether most are points, lines or polygons."""
    counts = np.bincount(shapely.get_dimensions(features.geometry.array).clip(0), minlength=3)
    return POLYGONS - int(counts[::-1].argmax())


def feature_colours(features: gpd.GeoDataFrame, style: Style) -> np.ndarray:
    if not style.field:
        return np.full(len(features), style.colour, object)
    if style.field not in features:
        return np.full(len(features), GREY, object)
    colours = {category.value: category.colour for category in style.classes}
    values = features[style.field]
    if style.grouping:
        from engine.figures.groups import class_values  # loads the readers of dates

        values = class_values(values, style)
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return np.array([colours.get(value, GREY) for value in distinct.tolist()], object)[codes]


def draw_shapes(
    axes: Axes, layer: MapLayer, bounds: Bounds, weight: float = 1.0, progress: Progress = SILENT
) -> None:
    """`weight` scales lines, marks and names."""
    features = features_of(layer, bounds, progress)
    if layer.covers:
        # They have been painted. Mapped landslides, the highest class, may be smaller than a pixel.
        highest = max(category.value for category in layer.style.classes)
        features = features[features[layer.style.field] == highest]
    boxes = shapely.bounds(np.asarray(features.geometry.array))
    seen = ((boxes[:, :2] <= bounds[2:]) & (boxes[:, 2:] >= bounds[:2])).all(axis=1)
    features, boxes = features[seen], boxes[seen]
    shapes, colours = np.asarray(features.geometry.array), feature_colours(features, layer.style)
    metres_a_point = (bounds[2] - bounds[0]) / (axes.bbox.width / axes.figure.dpi * 72)
    pen, is_polygon = layer.pen, shapely.get_dimensions(shapes) == POLYGONS
    sizes = np.where(is_polygon, (boxes[:, 2:] - boxes[:, :2]).max(axis=1) / metres_a_point, np.inf)
    if pen.marks_small:
        shapes, is_small = shapes.copy(), sizes < SMALL_MARK * weight
        shapes[is_small], sizes[is_small] = shapely.centroid(shapes[is_small]), np.inf
    is_speck = (sizes < SPECK) & ((sizes < SPECK).sum() > MOST_SPECKS)
    many = (
        is_speck.any()
        or len(shapes) > MOST_MARKS
        or int(shapely.get_num_coordinates(shapes).sum()) > MOST_AS_VECTORS
    )
    crowded = shapely.get_num_geometries(shapes).sum() > 500
    parts, owners = shapely.get_parts(shapes[~is_speck], return_index=True)
    part_colours, part_dimensions = colours[~is_speck][owners], shapely.get_dimensions(parts)
    common: dict[str, Any] = {"zorder": 2, "rasterized": many}

    def draw(chosen: np.ndarray, specks: np.ndarray, colour: str, fill: float, width: float) -> None:
        starts = range(0, len(chosen), SHAPES_A_PATH)
        paths = [_outline(chosen[n : n + SHAPES_A_PATH]) for n in progress.each(starts)]
        width = layer.style.width * POINTS_A_PIXEL if layer.style.width else pen.width or width
        dots = list(_dots(specks, metres_a_point, width * weight))
        face = to_rgba(colour, fill * layer.opacity) if fill else "none"
        dashes = BORDER_DASHES if layer.is_borders else pen.line_style
        coats = [(face, layer.style.outline or to_rgba(colour, layer.opacity), width, dashes)]
        if pen.casing:
            coats.insert(0, ("none", pen.casing, width + (CASING / 2 if fill else CASING), "solid"))
        for inside, edge, thick, line_style in coats:
            look: dict[str, Any] = {"facecolors": inside, "edgecolors": edge, "linestyles": [line_style]}
            if paths:
                drawn = PathCollection(paths, linewidths=thick * weight, joinstyle="round", **look, **common)
                axes.add_collection(drawn, autolim=False)
            look = {"ls": "", "marker": "o", "mfc": inside, "mec": edge, "mew": thick * weight, "snap": False}
            for size, x, y in dots:
                axes.add_artist(Line2D(x, y, ms=size, **look, **common))

    order = list(dict.fromkeys([*(one.colour for one in layer.style.classes), layer.style.colour, GREY]))
    for colour in reversed(order) if pen.marks_small else order:
        own, specks = part_colours == colour, shapes[is_speck][colours[is_speck] == colour]
        points, lines, polygons = (parts[own & (part_dimensions == n)] for n in range(3))
        if layer.is_borders and len(polygons):
            # A shared border drawn twice would fill its own gaps.
            lines = shapely.get_parts(shapely.line_merge(shapely.union_all(shapely.boundary(polygons))))
            polygons = polygons[:0]
        draw(
            polygons, specks, colour, layer.style.fill, 0.25 if crowded else 0.45 if layer.style.fill else 0.9
        )
        draw(lines, specks[:0], colour, 0.0, 0.5 if crowded else 0.9)
        if len(points):
            x, y = shapely.get_coordinates(points).T
            size, ink = (SMALL_MARK if crowded else MARK) * weight, to_rgba(colour, layer.opacity)
            axes.plot(x, y, ls="", marker=pen.marker, color=ink, ms=size, mec="white", mew=size / 9, **common)
    if layer.names and layer.names in features:
        _write_names(axes, features, layer.names, bounds, pen.name_size * weight, metres_a_point)


def _dots(
    specks: np.ndarray, metres_a_point: float, width: float
) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """Each diameter in points, with its places. Outlined so wide, a dot covers as much as its shape would."""
    area, length = shapely.area(specks) / metres_a_point**2, shapely.length(specks) / metres_a_point
    steps = np.ceil((np.sqrt((4 * area + 2 * length * width) / np.pi + width**2) - width) / SPECK_STEP - 0.5)
    left, bottom, right, top = shapely.bounds(specks).T
    for step in np.unique(steps):
        own = steps == step
        yield max(step, 0.5) * SPECK_STEP, (left + right)[own] / 2, (bottom + top)[own] / 2


def shape_painter(layer: MapLayer) -> Callable[[Grid], np.ndarray]:
    """Shapes as RGBA bytes, for tiles, which are drawn on many threads and so without matplotlib."""
    features = features_of(layer)
    shapes = np.asarray(features.geometry.array)
    colours, codes = np.unique(feature_colours(features, layer.style).astype(str), return_inverse=True)
    inks = ((to_rgba(colour, layer.style.fill), to_rgba(layer.style.outline or colour)) for colour in colours)
    table = [(0, 0, 0, 0), *(ink for pair in inks for ink in pair)]
    palette, tree = np.round(np.array(table) * 255).astype(np.uint8), shapely.STRtree(shapes)

    def colours_of(frame: Grid) -> np.ndarray:
        seen = np.sort(tree.query(shapely.box(*frame.bounds).buffer(POINT_PIXELS * frame.cell)))
        areas, fill = shapes[seen], (2 * codes[seen] + 1).astype(np.uint16)
        if layer.covers:
            # One of them may stretch over the whole map.
            near = shapely.box(*frame.bounds).buffer(2 * frame.cell).bounds
            return palette[burn(shapely.clip_by_rect(areas, *near), frame, fill)]
        dimensions = shapely.get_dimensions(areas)
        edges = np.where(dimensions == POLYGONS, shapely.boundary(areas), areas)
        edges[dimensions == POINTS] = shapely.buffer(
            areas[dimensions == POINTS], POINT_PIXELS * frame.cell, quad_segs=3
        )
        return palette[burn(np.concatenate([areas, edges]), frame, np.concatenate([fill, fill + 1]))]

    return colours_of


def _outline(shapes: np.ndarray) -> Outline:
    closed = shapely.get_dimensions(shapes[0]) == POLYGONS
    # A hole stays empty only if it runs against its outer ring.
    lines = shapely.get_rings(shapely.orient_polygons(shapes)) if closed else shapes
    vertices, line = shapely.get_coordinates(lines, return_index=True)
    codes = np.full(len(line), Outline.LINETO)
    codes[np.diff(line, prepend=-1) != 0] = Outline.MOVETO
    if closed:
        codes[np.diff(line, append=-1) != 0] = Outline.CLOSEPOLY
    return Outline(vertices, codes)


def _write_names(
    axes: Axes, features: gpd.GeoDataFrame, field: str, bounds: Bounds, size: float, metres_a_point: float
) -> None:
    """The largest first; a name that would cover another is left off."""
    named = features[features[field].notna()]
    seen = shapely.clip_by_rect(np.asarray(named.geometry.array), *bounds)
    areas, names, taken = shapely.area(seen), named[field].tolist(), list[Bounds]()
    order = np.argsort(-areas, kind="stable")
    order = order[~shapely.is_empty(seen[order])][:MOST_NAMES]
    places, height = shapely.get_coordinates(shapely.point_on_surface(seen[order])), size * metres_a_point
    look: dict[str, Any] = {"size": size, "weight": "bold", "color": INK, "ha": "center", "va": "center"}
    for n, (x, y) in zip(order, places.tolist(), strict=True):
        name, y = one_line(names[n])[:40], y if areas[n] else y + height
        across, up = 0.3 * len(name) * height, 0.65 * height
        left, bottom, right, top = room = x - across, y - up, x + across, y + up
        is_inside = bounds[0] <= left and bounds[1] <= bottom and right <= bounds[2] and top <= bounds[3]
        if is_inside and all(
            left > one[2] or bottom > one[3] or right < one[0] or top < one[1] for one in taken
        ):
            taken.append(room)
            axes.add_artist(Lettering(x, y, name, halo=(size / 3.5, 1.0), zorder=3, **look))
