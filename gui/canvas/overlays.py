"""Previews and sketches over the map, drawn at once on the GUI thread."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.grid import Bounds, Grid
from gui.canvas.painting import REACH_PIXELS, as_image, paths
from gui.canvas.runs import AREAS, LINES, POINTS, Runs, overlapping
from gui.canvas.view import MapWidget

GROUND, RASTER_OVERLAYS, SHAPES, SELECTION, LABELS, OVERLAYS = 0, 50, 100, 900, 950, 1000
# A wide pen is many times slower than a hairline, and a handle on each of these would hide the shape.
MOST_WIDE_VERTICES = 3000
EVERYWHERE = QRectF(-1e8, -1e8, 2e8, 2e8)


def rectangle(edges: Bounds) -> QRectF:
    return QRectF(QPointF(*edges[:2]), QPointF(*edges[2:]))


class MapItem(pg.GraphicsObject):
    """Draws in pixels of the screen, which stay exact where map coordinates run into millions."""

    def __init__(self, view: MapWidget, depth: float) -> None:
        super().__init__()
        self.view = view
        self.setParent(view)
        self.setParentItem(view.box)
        self.setZValue(depth)

    def boundingRect(self) -> QRectF:
        return EVERYWHERE

    def paint(self, painter: QPainter, *_: object) -> None:
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def on_screen(self, bounds: Bounds) -> QRectF:
        left, bottom, right, top = bounds
        return QRectF(self.view.to_screen(left, top), self.view.to_screen(right, bottom))

    def remove(self) -> None:
        self.hide()
        self.deleteLater()


class ShapeOverlay(MapItem):
    """Up to a few thousand shapes."""

    def __init__(
        self,
        view: MapWidget,
        colour: str,
        fill: float = 0.0,
        width: float = 2,
        dashed: bool = False,
        vertices: bool = False,
    ) -> None:
        super().__init__(view, OVERLAYS)
        self.colour, self.fill, self.width, self.dashed, self.vertices = colour, fill, width, dashed, vertices
        self.clear()

    def set(self, shapes: Iterable[shapely.Geometry | None] | shapely.Geometry) -> None:
        listed = [shapes] if isinstance(shapes, shapely.Geometry) else list(shapes)
        self.shapes = shapely.get_parts(np.array(listed, object))
        self._runs = Runs.of(self.shapes)
        self.update()

    def clear(self) -> None:
        self.set([])

    def draw(self, painter: QPainter) -> None:
        view, runs = self.view, self._runs
        left, _, _, top = view.bounds()
        frame = Grid(left, top, view.pixel, view.width(), view.height())
        seen = overlapping(runs.boxes, frame.bounds, REACH_PIXELS * view.pixel)
        few = runs.counts[seen].sum() <= MOST_WIDE_VERTICES
        ink, wash = QColor(self.colour), QColor(self.colour)
        wash.setAlphaF(self.fill)
        pen = QPen(
            ink, self.width if few else 0, Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
        )
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        for dimension in (AREAS, LINES):
            for whole, strokes in paths(runs, seen & (runs.dimensions == dimension), frame):
                if dimension == AREAS and self.fill:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                    painter.fillPath(whole, wash)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for stroke in strokes:
                    painter.strokePath(stroke, pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("white"), 1.2))
        painter.setBrush(ink)
        for x, y in runs.gathered(seen & (runs.dimensions == POINTS))[0]:
            painter.drawEllipse(view.to_screen(x, y), self.width + 3, self.width + 3)
        if self.vertices and few:
            painter.setPen(QPen(QColor("#22262b"), 1))
            painter.setBrush(QColor("white"))
            for x, y in runs.gathered(seen & (runs.dimensions != POINTS))[0]:
                painter.drawRect(QRectF(-3, -3, 6, 6).translated(view.to_screen(x, y)))


class RasterOverlay(MapItem):
    """Coloured cells, above the raster layers and under the shapes."""

    def __init__(self, view: MapWidget) -> None:
        super().__init__(view, RASTER_OVERLAYS)
        self.picture: tuple[QImage, Bounds] | None = None

    def set(self, rgba: np.ndarray, bounds: Bounds) -> None:
        self.picture = as_image(rgba), bounds
        self.update()

    def clear(self) -> None:
        self.picture = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self.picture:
            painter.drawImage(self.on_screen(self.picture[1]), self.picture[0])
