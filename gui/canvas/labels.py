"""The names of shapes, such as districts, written over the map."""

import numpy as np
import pandas as pd
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from engine.figures.map_shapes import MOST_NAMES
from engine.figures.palette import INK
from engine.grid import Bounds
from gui.canvas.overlays import LABELS, MapItem
from gui.canvas.runs import overlapping
from gui.canvas.shapes import Shapes
from gui.canvas.view import MapWidget
from gui.threads import Latest

LONGEST = 40
Name = tuple[str, float, float, bool]
"""The text, its place, and whether it names an area. Any other name stands above its place."""


class Labels(MapItem):
    def __init__(self, view: MapWidget) -> None:
        super().__init__(view, LABELS)
        self._layers: list[Shapes] = []
        self._placing = Latest(self)
        self._names: list[tuple[Name, QPainterPath]] = []
        self.written: list[str] = []
        view.moved.connect(self._place)

    def set_layers(self, layers: list[Shapes]) -> None:
        """The top layer first."""
        if list(map(id, layers)) != list(map(id, self._layers)):
            self._layers, self._names = layers, []
            self._place()
            self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        halo = QPen(QColor(255, 255, 255, 220), 3, j=Qt.PenJoinStyle.RoundJoin)
        for (_, x, y, _), letters in self._names:
            placed = letters.translated(self.view.to_screen(x, y))
            painter.strokePath(placed, halo)
            painter.fillPath(placed, QColor(INK))

    def _place(self) -> None:
        layers, bounds = self._layers, self.view.bounds()
        if layers or self.written:
            self._placing.run(lambda _: [name for one in layers for name in _names(one, bounds)], self._write)

    def _write(self, names: list[Name]) -> None:
        """A name that would cover an earlier one is left out."""
        font, self._names, taken = QFont(self.view.font()), [], list[QRectF]()
        font.setWeight(QFont.Weight.DemiBold)
        for name in names:
            text, x, y, is_area = name
            letters = QPainterPath()
            letters.addText(0, 0, font, text)
            letters.translate(QPointF(0, 0 if is_area else -12) - letters.boundingRect().center())
            room = letters.boundingRect().translated(self.view.to_screen(x, y)).adjusted(-8, -5, 8, 5)
            if not any(map(room.intersects, taken)):
                taken.append(room)
                self._names.append((name, letters))
        self.written = [name[0] for name, _ in self._names]
        self.update()


def _names(layer: Shapes, bounds: Bounds) -> list[Name]:
    """Of the largest shapes in view, each within the part of it that is seen."""
    seen = np.flatnonzero(overlapping(layer.boxes, bounds))
    sizes = (layer.boxes[seen, 2:] - layer.boxes[seen, :2]).prod(axis=1)
    largest = seen[np.argsort(-sizes, kind="stable")[:MOST_NAMES]]
    found, (parts, owners) = [], layer.parts(largest, bounds)
    for position in largest:
        value = layer.fields(position).get(str(layer.style.names))
        part = shapely.clip_by_rect(shapely.GeometryCollection(list(parts[owners == position])), *bounds)
        if not pd.isna(value) and not part.is_empty and (text := " ".join(str(value).split())):
            at = part.point_on_surface()
            found.append((text[:LONGEST], at.x, at.y, part.area > 0))
    return found
