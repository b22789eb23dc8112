"""A vector layer on the map."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
from PySide6.QtCore import Signal

from engine.project import Style
from gui.canvas.overlays import SHAPES
from gui.canvas.shapes import Shapes
from gui.canvas.tiles import Tiles
from gui.canvas.view import MapWidget
from gui.jobs import Latest


class ShapeLayer(Tiles):
    changed = Signal()

    def __init__(self, view: MapWidget, depth: float = SHAPES) -> None:
        super().__init__(view, depth)
        self.shapes: Shapes | None = None
        self.read_from: object = None
        self._reading = Latest(self)
        self._waiting: list[Callable[[], object]] | None = []

    def read(self, path: Callable[[], Path], style: Style) -> None:
        self._waiting = self._waiting or []
        self._reading.run(
            lambda progress: Shapes.read(path(), style, progress), self._arrive, self.failed.emit
        )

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
            if self.shapes:
                self.show_shapes(*self.shapes.patched(changed, gone))

        self.when_read(apply)

    def _arrive(self, shapes: Shapes) -> None:
        waiting, self._waiting = self._waiting or [], None
        self.show_shapes(shapes)
        for act in waiting:
            act()
