"""The part of the ground in view, and how the mouse and the keys move it."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from engine.grid import Bounds, Grid
from gui.canvas.tools import MapEvent, Tool

Key = Qt.Key
PANS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
ZOOMS: dict[int, int] = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}
ZOOM_STEP, PAN_PIXELS, DRAG_PIXELS = 1.5, 96, 4
MOST_PIXELS_A_CELL = 400


class MapView(pg.GraphicsView):
    moved = Signal()
    hovered = Signal(float, float)
    left = Signal()
    clicked = Signal(object)
    """A `MapEvent`, when no tool is in hand."""
    escaped = Signal()
    tool_used = Signal()

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.tool: Tool | None = None
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setViewportUpdateMode(pg.GraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        self.setAccessibleName("Map")
        self.setMinimumSize(240, 120)
        self.centre, self.pixel = (0.0, 0.0), grid.cell
        # Until the user moves the map, what was zoomed to stays fitted as the window takes its size.
        self._fitted: tuple[Bounds, float] | None = (grid.bounds, 0.02)
        self.covered = 0
        """Pixels at the right that the legend lies over, and that the whole area keeps clear of if it can."""
        self._pressed: QPointF | None = None
        self._panning = self._tool_drags = False

    @property
    def shows_all(self) -> bool:
        return self._fitted is not None and self._fitted[0] == self.grid.bounds

    def bounds(self) -> Bounds:
        (x, y), across, up = self.centre, self.width() * self.pixel / 2, self.height() * self.pixel / 2
        return x - across, y - up, x + across, y + up

    def to_map(self, position: QPointF) -> tuple[float, float]:
        left, _, _, top = self.bounds()
        return left + position.x() * self.pixel, top - position.y() * self.pixel

    def to_screen(self, x: float, y: float) -> QPointF:
        left, _, _, top = self.bounds()
        return QPointF((x - left) / self.pixel, (top - y) / self.pixel)

    def look_at(self, x: float, y: float, pixel: float) -> None:
        self._fitted, self.centre, self.pixel = None, (x, y), self._allowed(pixel)
        left, bottom, right, top = self.bounds()
        self.box.setRange(QRectF(left, bottom, right - left, top - bottom), padding=0)
        self.moved.emit()

    def fit(self, bounds: Bounds, margin: float) -> None:
        left, bottom, right, top = map(float, bounds)
        bounds = left, bottom, right, top
        pixel = max((right - left) / self.width(), (top - bottom) / self.height()) * (1 + 2 * margin)
        spare = max(0.0, self.width() * pixel - (right - left) * (1 + 2 * margin))
        aside = min(self.covered * pixel, spare) / 2 if bounds == self.grid.bounds else 0
        self.look_at((left + right) / 2 + aside, (bottom + top) / 2, pixel or self.grid.cell / 12)
        self._fitted = bounds, margin

    def zoom(self, steps: float, about: QPointF | None = None) -> None:
        x, y = self.centre if about is None else self.to_map(about)
        ratio = self._allowed(self.pixel / ZOOM_STEP**steps) / self.pixel
        self.look_at(x + (self.centre[0] - x) * ratio, y + (self.centre[1] - y) * ratio, self.pixel * ratio)

    def pan(self, across: float, up: float) -> None:
        """By pixels of the screen."""
        self.look_at(self.centre[0] + across * self.pixel, self.centre[1] + up * self.pixel, self.pixel)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None and self._fitted:
            self.fit(*self._fitted)
        elif event is not None:
            self.pan(0, 0)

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

    def _allowed(self, pixel: float) -> float:
        return min(
            max(pixel, self.grid.cell / MOST_PIXELS_A_CELL), max(self.grid.shape) * self.grid.cell / 40
        )

    def _event(self, event: QMouseEvent) -> MapEvent:
        return MapEvent(*self.to_map(event.position()), event.button(), event.modifiers(), self.pixel)

    def _use(self, act: Callable[[Tool], object]) -> object:
        if not self.tool:
            return None
        answer = act(self.tool)
        self.tool_used.emit()
        return answer
