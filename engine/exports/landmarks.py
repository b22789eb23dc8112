"""What a reader finds the way by: contours, streams, roads, settlements and districts."""

import math
from dataclasses import replace
from itertools import cycle

from engine.exports.layers import drawn_layer
from engine.figures.contours import steeper_gradient
from engine.figures.map_layers import MapLayer, Pen, Topography
from engine.figures.map_shapes import LINES, MOST_NAMES, POINTS, features_of, main_dimension, shapes_in
from engine.figures.memory import remembered
from engine.figures.palette import INK
from engine.io.datums import crs_on_globe, needs_shift
from engine.io.vector import read_vectors
from engine.progress import Progress
from engine.project import Item, Project, Style
from engine.workflow import kinds
from engine.workflow.kinds import AREA, ASSETS, DEM, DISTRICTS, FACTOR
from engine.workflow.kinds.terrain import STREAMS

BORDERS = Style(kind="shapes", colour="#3d3d3d", fill=0)
ROADS, ROAD_PEN = Style(kind="shapes", colour="#ffffff", fill=0), Pen(0.7, casing=INK)
OTHER_LINES = (("#6a1b9a", (6, 1.5)), ("#00695c", (3, 1.2)), ("#37474f", (1, 1.2)))
"""Colours and dashes of the lines that distances were measured to. Only their names say what they are."""


def topography(project: Project) -> Topography:
    dem = project.path(project["dem"])
    streams = [item for item in STREAMS.items(project) if item.name not in project.stale()]
    return Topography(
        remembered(("gradient", dem), lambda: steeper_gradient(dem)),
        project.path(streams[-1]) if streams else None,
        DEM.read(project["dem"]).cells < project.grid.size,
    )


def crs_for_degrees(project: Project) -> str | None:
    """None where latitude and longitude would be a guess."""
    return crs_on_globe(project.grid) if project.grid.crs and not needs_shift(project.grid) else None


def landmarks(
    project: Project, item: Item, progress: Progress, *, built: bool
) -> list[tuple[Item, MapLayer]]:
    """For a map of `item`, from the bottom up. Roads and houses come only if `built`."""
    found = [(area, drawn_layer(project, area)) for area in AREA.items(project)]
    assets, pens = ASSETS.items(project) if built else [], cycle(OTHER_LINES)
    drawn = [(other, _assets(project, other, progress)) for other in assets]
    roads = [features_of(layer) for _, layer in drawn if layer.pen == ROAD_PEN]
    for factor in FACTOR.items(project) if built else ():
        for layer in (layer for layer in factor.layers if not layer.is_raster):
            lines = shapes_in(project.path(factor, layer.file), (), progress)
            # Roads are often added twice, as a factor and as assets.
            is_repeat = any(
                math.isclose(lines.length.sum(), other.length.sum(), rel_tol=1e-3) for other in roads
            )
            if main_dimension(lines) == LINES and not is_repeat:
                colour, dashes = next(pens)
                style, label = (
                    Style(kind="shapes", colour=colour, fill=0),
                    factor.name[:1].upper() + factor.name[1:],
                )
                found.append((factor, MapLayer(lines, style, label, pen=Pen(0.7, dashes))))
    scarps = kinds.LINES.items(project) if kinds.INVENTORY.holds(item) else []
    found += [(one, drawn_layer(project, one)) for one in scarps if kinds.LINES.read(one).count]
    found += sorted(drawn, key=lambda pair: pair[1].pen != ROAD_PEN)
    found += [
        (other, _styled(drawn_layer(project, other), other, BORDERS)) for other in DISTRICTS.items(project)
    ]
    return [(other, layer) for other, layer in found if other.name != item.name]


def _styled(layer: MapLayer, item: Item, usual: Style) -> MapLayer:
    """A person's own style comes first."""
    return layer if item.layers[0].as_made.style != layer.style else replace(layer, style=usual)


def _assets(project: Project, item: Item, progress: Progress) -> MapLayer:
    """A short list of named points is taken for settlements or the like, whose names help."""
    features = remembered(item.identity, lambda: read_vectors(project.path(item), progress=progress))
    layer, dimension = replace(drawn_layer(project, item), source=features), main_dimension(features)
    if dimension == LINES:
        return replace(_styled(layer, item, ROADS), pen=ROAD_PEN)
    is_named = dimension == POINTS and len(features) <= MOST_NAMES
    names = next((field for field in features.columns if is_named and field.lower() == "name"), None)
    names = names if layer.style.names is None else layer.names
    return replace(layer, names=names, pen=Pen(marker="s", name_size=6.5))
