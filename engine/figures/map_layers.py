"""What a map shows: data with the style and the label it is drawn with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.grid import Bounds
from engine.project import Item, Layer, Project, Style
from engine.terrain.catalogue import FACTORS
from engine.text import msg, tr

if TYPE_CHECKING:
    import geopandas as gpd
    import numpy as np

# An item keeps its name in every language, but a legend is for readers.
DEFAULT_NAMES = {
    "inventory": msg("Inventory"),
    "sources": msg("Sources"),
    "districts": msg("Districts"),
    "detected": msg("Detected"),
    "combined": msg("Combined"),
    "doubts": msg("Doubts"),
    "description": msg("Description"),
    "parts": msg("Parts"),
    "model": msg("Model"),
    "overlay": msg("Overlay"),
    "susceptibility": msg("Susceptibility"),
    "comparison": msg("Comparison"),
    "reach": msg("Reach"),
    "units": msg("Units"),
    "zoning": msg("Zoning"),
    "exposure": msg("Exposure"),
}


@dataclass(frozen=True)
class Pen:
    """How outlines, lines and points are drawn, where the usual way will not do. Sizes are in points."""

    width: float | None = None
    dashes: tuple[float, ...] = ()
    casing: str | None = None
    """The colour of a wider line underneath, which parts it from whatever it crosses."""
    marker: str = "o"
    name_size: float = 8.5
    marks_small: bool = False
    """Outlines too small to show their colour are drawn as points, with the first class on top."""

    @property
    def line_style(self) -> str | tuple[float, tuple[float, ...]]:
        return (0, self.dashes) if self.dashes else "solid"


@dataclass(frozen=True)
class MapLayer:
    source: Path | gpd.GeoDataFrame | tuple[np.ndarray, Bounds]
    """A project's file, shapes, or cells with the bounds they cover."""
    style: Style
    label: str = ""
    """Its name in a legend. Without one it has only its classes there."""
    opacity: float = 1.0
    names: str | None = None
    """For shapes: the field whose values are written on the map."""
    stretch: tuple[float, float] = (0.1, 99.5)
    """For images: the percentiles shown as black and as white."""
    pen: Pen = Pen()
    covers: bool = False
    """For shapes: they tile the ground, and are shaded by the relief as a raster is."""
    as_cells: MapLayer | None = None
    """Shapes that cover, as a raster. It is painted in their place where its cells are too small to see."""
    remarks: Mapping[object, str] = field(default_factory=dict)
    """What a legend says under a class, by its value; under a layer without classes, by None."""

    @property
    def is_raster(self) -> bool:
        return self.style.kind != "shapes"

    @property
    def is_surface(self) -> bool:
        return self.is_raster or self.covers

    @property
    def is_borders(self) -> bool:
        """Named, empty outlines are dashed, to tell them from roads, unless they have a pen of their own."""
        return bool(self.names) and not self.style.fill and self.pen == Pen()


@dataclass(frozen=True)
class Topography:
    """What a reader finds the way by, besides the layers."""

    gradient: float
    """Of the steeper slopes, which sets the contour interval. Level ground has 0, and no contours."""
    streams: Path | None
    has_voids: bool


@dataclass(frozen=True)
class MapView:
    layers: tuple[MapLayer, ...]
    """In the order of the legend; later ones are drawn on top. Shapes must have been read."""
    dem: Path
    bounds: Bounds
    """What is to be seen."""
    ground: Bounds
    """The DEM's bounds, past which the frame need not reach."""
    north: float
    """Where true north lies, in degrees clockwise from the top."""
    topography: Topography | None = None
    crs: str | None = None
    """From which latitude and longitude are worked out, if they can be."""


def layer_label(item: Item, layer: Layer) -> str:
    if item.name == "dem":
        return tr("Elevation")
    if item.output == "streams":
        return tr("Streams")
    if item.recipe and item.recipe.step == "terrain" and item.output in FACTORS:
        return str(FACTORS[item.output].label)
    return str(layer.title or DEFAULT_NAMES.get(item.name) or item.name[:1].upper() + item.name[1:])


def map_layer(project: Project, item: Item, layer: Layer | None = None) -> MapLayer:
    layer = layer or item.layers[0]
    path, label = project.path(item, layer.file), layer_label(item, layer)
    return MapLayer(path, layer.style, label, layer.opacity, label_field(item, layer))


def label_field(item: Item, layer: Layer) -> str | None:
    if layer.style.names is None and item.kind == "districts":
        return str(item.facts["field"])
    return layer.style.names or None
