"""Tools that draw on the map: a line or an outline, by clicks or freehand, and a point."""

from collections.abc import Callable

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from engine.figures.palette import YELLOW
from engine.inventory.outlines import Place
from engine.text import msg
from gui.canvas.overlays import ShapeOverlay
from gui.canvas.tools import MapEvent, Tool
from gui.canvas.view import MapWidget

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
DRAG_PIXELS = 6
FINISH = msg("To finish, double-click or press Enter. Backspace removes the last point.")

Snap = Callable[[MapEvent], Place]


def unsnapped(event: MapEvent) -> Place:
    return event.x, event.y


class SketchTool(Tool):
    """A drag that begins a sketch is the whole of it; after a click, drags and clicks add to it."""

    def __init__(
        self,
        invitation: str,
        drawn: Callable[[list[Place]], object],
        *,
        closed: bool = False,
        snap: Snap = unsnapped,
    ) -> None:
        self.hint = self._invitation = invitation
        self._drawn, self._closed, self._snap = drawn, closed, snap
        self.places: list[Place] = []
        self._stroke: list[Place] = []

    def activate(self, view: MapWidget) -> None:
        self._sketch = ShapeOverlay(view, YELLOW, fill=0.15)

    def deactivate(self) -> None:
        self.places, self._stroke = [], []
        self._sketch.remove()

    def describe(self, places: list[Place]) -> str:
        """The hint while a sketch is under way."""
        return str(FINISH)

    def press(self, event: MapEvent) -> bool:
        self._stroke = [unsnapped(event)] if event.button == LEFT else []
        return bool(self._stroke)

    def move(self, event: MapEvent) -> None:
        if self._stroke:
            self._stroke.append(unsnapped(event))
        self._show(self._stroke or [self._snap(event)])

    def release(self, event: MapEvent) -> None:
        if not self._stroke:
            return
        stroke, self._stroke = shapely.LineString([*self._stroke, unsnapped(event)]), []
        is_drag, is_first = stroke.length > DRAG_PIXELS * event.pixel, not self.places
        # Thinning takes the tremor of a hand, and the steps of the screen, out of the line.
        self.places += stroke.simplify(1.5 * event.pixel).coords if is_drag else [self._snap(event)]
        if is_drag and is_first:
            self._finish()
        self._show([])

    def click(self, event: MapEvent) -> None:
        if event.button == RIGHT:
            self._finish()

    def double_click(self, event: MapEvent) -> None:
        self._finish()

    def key(self, event: QKeyEvent) -> bool:
        if not self.places and not self._stroke:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        elif event.key() == Qt.Key.Key_Backspace:
            self.take_back()
        elif event.key() == Qt.Key.Key_Escape:
            self.places, self._stroke = [], []
        else:
            return False
        self._show([])
        return True

    def take_back(self) -> None:
        self.places = self.places[:-1]
        self._show([])

    def _show(self, ahead: list[Place]) -> None:
        places = [*self.places, *ahead]
        shapes = [shapely.Point(place) for place in (*self.places[:1], *places[-1:])]
        if len(places) > 1:
            shapes.append(
                (shapely.Polygon if self._closed and len(places) > 2 else shapely.LineString)(places)
            )
        self._sketch.set(shapes)
        self.hint = self.describe(places) if self.places or self._stroke else self._invitation

    def _finish(self) -> None:
        places, self.places, self._stroke = self.places, [], []
        self._show([])
        if len(set(places)) > 1:
            self._drawn(places)


class ClickTool(Tool):
    def __init__(self, hint: str, clicked: Callable[[MapEvent], object]) -> None:
        self.hint, self._clicked = hint, clicked

    def click(self, event: MapEvent) -> None:
        if event.button == LEFT:
            self._clicked(event)
