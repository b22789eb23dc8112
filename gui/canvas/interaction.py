"""How the mouse and the keys move the map, or work the tool in hand."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from engine.grid import Grid
from gui.canvas.tools import MapEvent, Tool
from gui.canvas.view import MapWidget

Key = Qt.Key
PANS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
ZOOMS: dict[int, int] = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}
PAN_PIXELS, DRAG_PIXELS = 96, 4


class InteractiveMap(MapWidget):
    hovered = Signal(float, float)
    left = Signal()
    clicked = Signal(object)
    """A `MapEvent`, when no tool is in hand."""
    escaped = Signal()
    tool_used = Signal()

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.tool: Tool | None = None
        self._pressed: QPointF | None = None
        self._panning = self._tool_drags = False

    def leaveEvent(self, event: object) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self._pressed, self._panning = event.position(), False
        for_tool = self.tool and event.button() != Qt.MouseButton.MiddleButton
        self._tool_drags = bool(for_tool and self._use(lambda tool: tool.press(self._event(event))))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._tool_drags:
            shift = event.position() - self._pressed
            if self._panning or shift.manhattanLength() > DRAG_PIXELS:
                self._pressed, self._panning = event.position(), True
                self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
                self.pan(-shift.x(), shift.y())
            return
        self._use(lambda tool: tool.move(self._event(event)))
        self.hovered.emit(*self.to_map(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._pressed is not None and not self._panning
        dragged, self._pressed, self._tool_drags = self._tool_drags, None, False
        self.show_cursor()
        if dragged:
            self._use(lambda tool: tool.release(self._event(event)))
        elif was_click and self.tool and event.button() != Qt.MouseButton.MiddleButton:
            self._use(lambda tool: tool.click(self._event(event)))
        elif was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._event(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool:
            self._use(lambda tool: tool.double_click(self._event(event)))
        else:
            self.zoom(2, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self._use(lambda tool: tool.key(event)):
            return
        if key in PANS:
            self.pan(*(PAN_PIXELS * way for way in PANS[key]))
        elif key in ZOOMS:
            self.zoom(ZOOMS[key])
        elif key == Key.Key_Home:
            self.fit(self.grid.bounds, 0.02)
        elif key == Key.Key_Escape:
            self.escaped.emit()
        elif key in (Key.Key_Return, Key.Key_Enter) and not self.tool:
            self.clicked.emit(
                MapEvent(*self.centre, Qt.MouseButton.LeftButton, event.modifiers(), self.pixel)
            )
        else:
            event.ignore()

    def show_cursor(self) -> None:
        self.viewport().setCursor(self.tool.cursor if self.tool else Qt.CursorShape.ArrowCursor)

    def _event(self, event: QMouseEvent) -> MapEvent:
        return MapEvent(*self.to_map(event.position()), event.button(), event.modifiers(), self.pixel)

    def _use(self, act: Callable[[Tool], object]) -> object:
        if not self.tool:
            return None
        answer = act(self.tool)
        self.tool_used.emit()
        return answer
