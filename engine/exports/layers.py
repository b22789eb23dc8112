"""A layer on its way out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.figures.map_layers import MapLayer, map_layer
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.text import tr
from engine.workflow.kinds import MAP, ZONING
from engine.workflow.kinds.zoning import ZONING_CELLS_FILE, ZONING_FILE

if TYPE_CHECKING:
    import geopandas as gpd

    from engine.io.shape_texts import Piece


@dataclass
class LayerSource:
    """Reads a layer's shapes once, however many formats they are written in. Writers leave them unchanged."""

    project: Project
    item: Item
    layer: Layer
    _features: gpd.GeoDataFrame | None = field(default=None, init=False)
    _pieces: list[Piece] = field(default_factory=list, init=False)

    @property
    def path(self) -> Path:
        return self.project.path(self.item, self.layer.file)

    def features(self, progress: Progress) -> gpd.GeoDataFrame:
        from engine.io.vector import read_vectors  # loads geopandas

        if self._features is None:
            self._features = read_vectors(self.path, progress=progress)
        return self._features

    def pieces(self, progress: Progress) -> Iterator[Piece]:
        """For GeoJSON and KML: in degrees, unless the project is in local coordinates."""
        from engine.io.datums import crs_on_globe
        from engine.io.shape_texts import pieces  # loads numba

        if not self._pieces:
            grid = self.project.grid
            crs = crs_on_globe(grid) if grid.crs else None
            self._pieces = list(pieces(self.features(progress), crs, progress.part(0, 0.5)))
        return progress.part(0.5, 1).each(self._pieces)


def shows_zones(item: Item, layer: Layer) -> bool:
    return ZONING.holds(item) and layer.file in (ZONING_FILE, ZONING_CELLS_FILE)


def opaque(layer: MapLayer) -> MapLayer:
    """So that its colours are the legend's, whatever lies below."""
    return replace(layer, opacity=1.0, style=layer.style.model_copy(update={"fill": 1.0}))


def drawn_layer(project: Project, item: Item, layer: Layer | None = None) -> MapLayer:
    """Districts carry their names, and a zoning's classes their advice."""
    if shows_zones(item, layer or item.layers[0]):
        drawn = map_layer(project, item, layer)
        advice: dict[object, str] = {one.zone: str(one.advice) for one in ZONING.read(item).classes}
        drawn = replace(drawn, label=tr("Landslide zones"), remarks=advice)
        cells = next(one for one in item.layers if one.file == ZONING_CELLS_FILE)
        return (
            drawn
            if drawn.is_raster
            else replace(drawn, covers=True, as_cells=map_layer(project, item, cells))
        )
    return map_layer(project, item, layer)


def guessed_ground(project: Project, item: Item, layer: Layer) -> list[MapLayer]:
    """The hatching that goes over any picture of a map, if any of it is a guess."""
    if not (MAP.holds(item) and MAP.read(item).outside_share):
        return []
    return [
        replace(map_layer(project, item, other), label=tr("Unfamiliar ground: the map is unreliable"))
        for other in item.layers
        if other.style.kind == "hatch" and other != layer
    ]
