"""Points, lines and polygons on a matplotlib map."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke

from engine.figures.groups import class_values
from engine.figures.map_layers import MapLayer
from engine.figures.palette import GREY, INK
from engine.grid import Bounds, Grid
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Style
from engine.rasterise import burn

if TYPE_CHECKING:
    import geopandas as gpd

POINTS, LINES, POLYGONS = 0, 1, 2
# More vertices than this make a PDF slow to open, and go into it as a picture.
MOST_AS_VECTORS = 400_000
SHAPES_A_PATH = 2000
MOST_NAMES = 80
POINT_PIXELS = 3
POINTS_A_PIXEL = 0.5
CASING = 0.6
BORDER_DASHES = (0, (5, 1.5, 1, 1.5))


def features_of(
    layer: MapLayer, bounds: Bounds | None = None, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    if isinstance(layer.source, Path):
        fields = [field for field in (layer.style.field, layer.names) if field]
        return read_vectors(layer.source, bounds=bounds, columns=fields, progress=progress)
    return layer.source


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
    values = class_values(features[style.field], style) if style.grouping else features[style.field]
    return np.array([colours.get(value, GREY) for value in values], object)


def draw_shapes(
    axes: Axes, layer: MapLayer, bounds: Bounds, weight: float = 1.0, progress: Progress = SILENT
) -> None:
    """`weight` scales lines, marks and names."""
    features = features_of(layer, bounds, progress)
    features = features[shapely.intersects(shapely.envelope(features.geometry.array), shapely.box(*bounds))]
    if layer.covers:
        # They have been painted. Mapped landslides, the highest class, may be smaller than a pixel.
        highest = max(category.value for category in layer.style.classes)
        features = features[features[layer.style.field] == highest]
    pen = layer.pen
    shapes, owners = shapely.get_parts(features.geometry.array, return_index=True)
    colours, dimensions = feature_colours(features, layer.style)[owners], shapely.get_dimensions(shapes)
    many = int(shapely.get_num_coordinates(shapes).sum()) > MOST_AS_VECTORS
    crowded = len(shapes) > 500
    common: dict[str, Any] = {"zorder": 2, "rasterized": many}
    order = dict.fromkeys([*(category.colour for category in layer.style.classes), layer.style.colour, GREY])
    for colour in order:
        ink = to_rgba(colour, layer.opacity)
        points, lines, polygons = (shapes[(colours == colour) & (dimensions == n)] for n in range(3))
        if layer.is_borders and len(polygons):
            # A shared border drawn twice would fill its own gaps.
            lines = shapely.get_parts(shapely.line_merge(shapely.union_all(shapely.boundary(polygons))))
            polygons = polygons[:0]
        for chosen, fill, width in (
            (polygons, layer.style.fill, 0.25 if crowded else 0.45 if layer.style.fill else 0.9),
            (lines, 0.0, 0.5 if crowded else 0.9),
        ):
            if len(chosen):
                paths = [
                    _outline(chosen[n : n + SHAPES_A_PATH])
                    for n in progress.each(range(0, len(chosen), SHAPES_A_PATH))
                ]
                face = to_rgba(colour, fill * layer.opacity) if fill else "none"
                width = layer.style.width * POINTS_A_PIXEL if layer.style.width else pen.width or width
                if pen.casing:
                    wider = (width + (CASING / 2 if fill else CASING)) * weight
                    under: dict[str, Any] = {
                        "facecolors": "none",
                        "edgecolors": pen.casing,
                        "joinstyle": "round",
                    }
                    axes.add_collection(
                        PathCollection(paths, linewidths=wider, **under, **common), autolim=False
                    )
                look = {
                    "facecolors": face,
                    "edgecolors": layer.style.outline or ink,
                    "linewidths": width * weight,
                    "joinstyle": "round",
                    "linestyles": [BORDER_DASHES if layer.is_borders else pen.line_style],
                }
                axes.add_collection(PathCollection(paths, **look, **common), autolim=False)
        if len(points):
            x, y = shapely.get_coordinates(points).T
            size = (1.8 if crowded else 3.4) * weight
            axes.plot(x, y, ls="", marker=pen.marker, color=ink, ms=size, mec="white", mew=size / 9, **common)
    if layer.names and layer.names in features:
        _write_names(axes, features, layer.names, bounds, pen.name_size * weight)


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


def _write_names(axes: Axes, features: gpd.GeoDataFrame, field: str, bounds: Bounds, size: float) -> None:
    """The largest first; a name that would cover another is left off."""
    seen = features.geometry.clip_by_rect(*bounds)
    seen = seen[~seen.is_empty & features[field].notna()]
    taken = list[shapely.Geometry]()
    metres_a_point = (bounds[2] - bounds[0]) / (axes.bbox.width / axes.figure.dpi * 72)
    frame = shapely.box(*bounds)
    for index in seen.area.sort_values(ascending=False).index[:MOST_NAMES]:
        name, at = " ".join(str(features[field][index]).split())[:40], seen[index].representative_point()
        if not seen[index].area:
            at = shapely.Point(at.x, at.y + size * metres_a_point)
        across, up = (0.3 * len(name) * size * metres_a_point, 0.65 * size * metres_a_point)
        room = shapely.box(at.x - across, at.y - up, at.x + across, at.y + up)
        if frame.contains(room) and not shapely.intersects(taken, room).any():
            taken.append(room)
            halo = [withStroke(linewidth=size / 3.5, foreground="white")]
            look: dict[str, Any] = {
                "size": size,
                "weight": "bold",
                "color": INK,
                "ha": "center",
                "va": "center",
            }
            axes.text(at.x, at.y, name, path_effects=halo, zorder=3, clip_on=True, **look)
