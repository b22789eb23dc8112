"""A brush that paints on the map."""

from collections.abc import Callable

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from engine.text import msg
from gui.canvas import MapEvent, ShapeOverlay, Tool
from gui.canvas.view import MapWidget

RADII = 2, 4, 7, 12, 20
"""Pixels of the screen."""


class BrushTool(Tool):
    hint = msg("Drag to paint. Keys 1 to 5 set the size. Drag with the right button to move the map.")
    wants_large_map = True

    def __init__(self, colour: str, painted: Callable[[shapely.Geometry], object]) -> None:
        self._colour, self._painted = colour, painted
        self._radius = RADII[2]
        self._places: list[tuple[float, float]] = []
        self._last: MapEvent | None = None

    def activate(self, view: MapWidget) -> None:
        self._wet = ShapeOverlay(view, self._colour, fill=0.4, width=1)

    def deactivate(self) -> None:
        self._places, self._last = [], None
        self._wet.remove()

    def press(self, event: MapEvent) -> bool:
        self._places = [(event.x, event.y)] if event.button == Qt.MouseButton.LeftButton else []
        return bool(self._places)

    def move(self, event: MapEvent) -> None:
        self._last = event
        if self._places:
            self._places.append((event.x, event.y))
        self._wet.set(self._stroke(event))

    def release(self, event: MapEvent) -> None:
        stroke, self._places = self._stroke(event), []
        self._wet.clear()
        self._painted(stroke)

    def key(self, event: QKeyEvent) -> bool:
        size = event.key() - Qt.Key.Key_1
        if not 0 <= size < len(RADII):
            return False
        self._radius = RADII[size]
        if self._last:
            self.move(self._last)
        return True

    def _stroke(self, event: MapEvent) -> shapely.Geometry:
        line = shapely.LineString([*self._places, (event.x, event.y), (event.x, event.y)])
        return line.simplify(event.pixel / 2).buffer(self._radius * event.pixel, quad_segs=4)
