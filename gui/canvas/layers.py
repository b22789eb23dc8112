"""Keeps the map's pictures in step with the stack of layers, the project and the selection."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from engine.errors import ScarplineError
from engine.figures.map_layers import MapLayer, map_layer
from engine.figures.painting import paint
from engine.grid import Bounds, Grid
from engine.progress import Progress
from engine.project import Item, Layer
from engine.terrain.shading import USUAL_LIGHTING, Lighting
from gui.canvas.labels import Labels
from gui.canvas.overlays import GROUND, SELECTION, SHAPES
from gui.canvas.painting import as_image
from gui.canvas.runs import AREAS
from gui.canvas.shape_layer import ShapeLayer
from gui.canvas.stack import Entry, LayerStack
from gui.canvas.tiles import Tiles
from gui.canvas.view import MapWidget
from gui.session import Session

SELECTED = "#00e5ff"
MOST_WIDE_SELECTED = 300
# Layers of shapes that stay in memory after they have left the map.
KEPT_HIDDEN = 3


class Layers(QObject):
    changed = Signal()
    shapes_changed = Signal()
    failed = Signal(object)

    def __init__(self, session: Session, view: MapWidget) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self.stack = LayerStack(session.project)
        self.shaded, self.lighting = True, USUAL_LIGHTING
        self._suppressed: set[str] = set()
        self._clips: dict[str, Bounds] = {}
        self._stretches: dict[str, tuple[float, float]] = {}
        # All rasters make one picture, as on the sheet. A swipe shows a second through a window.
        self._ground, self._swiped = Tiles(view, GROUND), Tiles(view, GROUND + 1)
        self._painted: dict[Tiles, object] = {}
        self._vectors: dict[tuple[str, str], ShapeLayer] = {}
        """The one that was last asked for comes last."""
        self._selected = ShapeLayer(view, SELECTION)
        self.labels = Labels(view)
        self._ground.failed.connect(self.failed)
        session.renamed.connect(self._follow_rename)
        session.restyled.connect(lambda name, layer: self.stack.set_opacity(name, layer.file, layer.opacity))
        session.changed.connect(self.sync)
        session.shown.connect(self.present)
        session.selection_changed.connect(self._show_selection)

    def is_visible(self, name: str, file: str | None = None) -> bool:
        found = self.stack.resolve(name, file)
        return bool(found and self.stack.find(name, found[1].file))

    def set_visible(self, name: str, visible: bool, file: str | None = None) -> None:
        if visible:
            self.stack.add(name, file, pinned=True)
        else:
            self.stack.remove(name, file)
        self.sync()

    def present(self, name: str, file: str | None = None) -> None:
        self.stack.present(name, file)
        self.sync()
        if (selected := self._session.selection.item) and not self._stands_on_map(selected):
            self._session.select(None)

    def set_opacity(self, name: str, file: str, opacity: float) -> None:
        self.stack.set_opacity(name, file, opacity)
        self.sync()

    def set_shaded(self, shaded: bool) -> None:
        self.shaded = shaded
        self.sync()

    def set_lighting(self, lighting: Lighting) -> None:
        if lighting != self.lighting:
            self.lighting = lighting
            if self._painted:
                self._sync_rasters()

    def suppress(self, name: str, suppressed: bool) -> None:
        """Keep an item off the map while a preview stands in for it."""
        (self._suppressed.add if suppressed else self._suppressed.discard)(name)
        self.sync()

    def set_clip(self, name: str, bounds: Bounds | None) -> None:
        """Show a raster only within `bounds`."""
        self._clips = {name: bounds} if bounds else {}
        self._swiped.clip = bounds
        self._swiped.update()
        self._sync_rasters()

    def set_stretch(self, name: str, low: float, high: float) -> None:
        """The percentiles of an image that show as black and as white."""
        self._stretches[name] = low, high
        self._sync_rasters()

    def patch(self, name: str, changed: gpd.GeoDataFrame | None, removed: Iterable[int] = ()) -> None:
        """Show an edit without reading the file again: `changed` takes the place of shapes with its ids."""
        if layer := self.vector(name):
            layer.patch(changed, removed)

    def reload(self, name: str) -> None:
        for (owner, _), layer in self._vectors.items():
            if owner == name:
                layer.forget_file()
        self.sync()

    def shown(self) -> list[tuple[Entry, Item, Layer]]:
        """What is drawn, from the bottom up."""
        entries = (entry for entry in self.stack.entries if entry.name not in self._suppressed)
        return [(entry, *found) for entry in entries if (found := self.stack.resolve(*entry.key))]

    def dimension(self, entry: Entry) -> int:
        """A raster, and shapes that are still being read, count as areas."""
        layer = self._vectors.get(entry.key)
        return layer.shapes.dimension if layer and layer.shapes else AREAS

    def clear_results(self) -> None:
        self.stack.clear_results()
        self.sync()

    def vector(self, name: str, file: str | None = None) -> ShapeLayer | None:
        """A layer of shapes, visible or not. It begins to read its file if it has not yet."""
        found = self.stack.resolve(name, file)
        if not found or found[1].is_raster:
            return None
        item, declared = found
        if (layer := self._vectors.pop((name, declared.file), None)) is None:
            layer = ShapeLayer(self._view)
            layer.hide()
            layer.changed.connect(self._show_selection)
            layer.changed.connect(self._show_labels)
            layer.changed.connect(self.shapes_changed)
            layer.failed.connect(self.failed)
        self._vectors[name, declared.file] = layer
        path = partial(self._session.project.path, item, declared.file)
        layer.follow(item, path, self.stack.style(item, declared))
        return layer

    def sync(self) -> None:
        self.stack.arrange(self.stack.entries)
        self._sync_rasters()
        shown = {entry.key: entry for entry, _, _ in self.shown() if not entry.is_raster}
        for depth, entry in enumerate(shown.values()):
            if layer := self.vector(*entry.key):
                layer.setZValue(SHAPES + depth)
                layer.setOpacity(entry.opacity)
        unused = [key for key in self._vectors if key not in shown and key[0] != self._session.selection.item]
        for key, layer in list(self._vectors.items()):
            layer.setVisible(key in shown)
            if key in unused[:-KEPT_HIDDEN] or not self.stack.resolve(*key):
                self._vectors.pop(key).remove()
        self._show_labels()
        self.changed.emit()

    def _follow_rename(self, old: str, new: str) -> None:
        self.stack.follow_rename(old, new)
        self._vectors = {
            (new if name == old else name, file): one for (name, file), one in self._vectors.items()
        }
        self._suppressed = {new if name == old else name for name in self._suppressed}
        for by_name in (self._clips, self._stretches):
            if old in by_name:
                by_name[new] = by_name.pop(old)  # type: ignore[assignment]

    def _show_labels(self) -> None:
        layers = (self._vectors.get(entry.key) for entry, _, _ in reversed(self.shown()))
        self.labels.set_layers(
            [one.shapes for one in layers if one and one.shapes and one.shapes.style.names]
        )

    def _stands_on_map(self, name: str) -> bool:
        """Itself, or as the shapes made from it, such as an inventory's parts."""
        made = (item.recipe for _, item, layer in self.shown() if item.recipe and not layer.is_raster)
        return bool(self.stack.find(name)) or any(
            name in link.found for recipe in made for link in recipe.inputs.values()
        )

    def _sync_rasters(self) -> None:
        project, rasters = self._session.project, []
        try:
            dem = project.path(project["dem"]) if self.shaded else None
        except ScarplineError as error:
            dem = None
            self.failed.emit(error)
        for entry, item, layer in self.shown():
            try:
                if entry.is_raster:
                    drawn = replace(map_layer(project, item, layer), opacity=entry.opacity)
                    stretch = self._stretches.get(item.name, drawn.stretch)
                    rasters.append((item.name, replace(drawn, stretch=stretch)))
            except ScarplineError as error:
                self.stack.remove(*entry.key)
                self.failed.emit(error)
        whole = [layer for name, layer in rasters if name not in self._clips]
        self._set_picture(self._ground, whole, dem)
        self._set_picture(
            self._swiped, [layer for _, layer in rasters] if len(whole) < len(rasters) else None, dem
        )

    def _set_picture(self, tiles: Tiles, layers: list[MapLayer] | None, dem: Path | None) -> None:
        if self._painted.get(tiles) != (layers, dem, self.lighting):
            self._painted[tiles] = layers, dem, self.lighting
            tiles.set_source(None if layers is None else partial(_paint_ground, layers, dem, self.lighting))

    def _show_selection(self) -> None:
        selection = self._session.selection
        layer = self.vector(selection.item) if selection.item else None
        before, chosen = self._selected.shapes, None
        if layer and layer.shapes:
            chosen = layer.shapes.only(selection.ids)
            chosen = replace(
                chosen,
                style=chosen.style.model_copy(update={"fill": 0.12, "outline": None, "width": None}),
                inks=(SELECTED,) * len(chosen.inks),
                usual_size=np.inf if len(chosen.ids) <= MOST_WIDE_SELECTED else chosen.usual_size,
                width=2.2,
                marker=5.5,
            )
        self._selected.show_shapes(
            chosen, np.vstack([before.boxes, chosen.boxes]) if before and chosen else None
        )


def _paint_ground(
    layers: list[MapLayer], dem: Path | None, lighting: Lighting, frame: Grid, progress: Progress
) -> QImage:
    return as_image(paint(layers, frame, dem, progress, lighting=lighting))
