"""A vector layer on the map."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
from PySide6.QtCore import Signal

from engine.project import Item, Style
from gui.canvas.overlays import SHAPES
from gui.canvas.shapes import Shapes
from gui.canvas.tiles import Tiles
from gui.canvas.view import MapWidget
from gui.threads import Latest


class ShapeLayer(Tiles):
    changed = Signal()

    def __init__(self, view: MapWidget, depth: float = SHAPES) -> None:
        super().__init__(view, depth)
        self.shapes: Shapes | None = None
        self._wanted: tuple[str, Style] | None = None
        self._read_from: tuple[str, str] | None = None
        self._reading = Latest(self)
        self._waiting: list[Callable[[], object]] | None = []

    def follow(self, item: Item, path: Callable[[], Path], style: Style) -> None:
        """Read the file if it is another, or take on the style. Edits come through `patch`."""
        if self._wanted == (item.id, style):
            return
        shapes, source = self.shapes, (item.id, item.identity)
        is_as_read = self._waiting is None and self._read_from == source
        self._wanted, self._read_from, self._waiting = (item.id, style), source, self._waiting or []
        if shapes and is_as_read:
            self._reading.run(lambda _: shapes.restyled(style), self._arrive)
        else:
            self._reading.run(
                lambda progress: Shapes.read(path(), style, progress), self._arrive, self.failed.emit
            )

    def forget_file(self) -> None:
        self._wanted = self._read_from = None

    def show_shapes(self, shapes: Shapes | None, changed: np.ndarray | None = None) -> None:
        self.shapes = shapes
        self.set_source(
            partial(shapes.paint, ratio=self.view.devicePixelRatioF()) if shapes else None, changed
        )
        self.changed.emit()

    def when_read(self, act: Callable[[], object]) -> None:
        if self._waiting is None:
            act()
        else:
            self._waiting.append(act)

    def patch(self, changed: gpd.GeoDataFrame | None, removed: Iterable[int]) -> None:
        gone = list(removed)

        def apply() -> None:
            self._read_from = None
            if self.shapes:
                self.show_shapes(*self.shapes.patched(changed, gone))

        self.when_read(apply)

    def _arrive(self, shapes: Shapes) -> None:
        waiting, self._waiting = self._waiting or [], None
        self.show_shapes(shapes)
        for act in waiting:
            act()
