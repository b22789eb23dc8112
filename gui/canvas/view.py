"""The part of the ground in view, and where a place lies on the screen."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QResizeEvent

from engine.grid import Bounds, Grid
from engine.text import tr

ZOOM_STEP = 1.5
MOST_PIXELS_A_CELL = 400


class MapWidget(pg.GraphicsView):
    moved = Signal()

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setViewportUpdateMode(pg.GraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        self.setAccessibleName(tr("Map"))
        self.setMinimumSize(240, 120)
        self.centre, self.pixel = (0.0, 0.0), grid.cell
        # Until the user moves the map, what was zoomed to stays fitted as the window takes its size.
        self._fitted: tuple[Bounds, float] | None = (grid.bounds, 0.02)
        self.covered = 0
        """Pixels at the right that the legend lies over, and that the whole area keeps clear of if it can."""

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

    def _allowed(self, pixel: float) -> float:
        return min(
            max(pixel, self.grid.cell / MOST_PIXELS_A_CELL), max(self.grid.shape) * self.grid.cell / 40
        )
