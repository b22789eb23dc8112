"""The names of shapes, such as districts, written over the map."""

from functools import lru_cache

import numpy as np
import pandas as pd
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen

from engine.figures.map_shapes import MOST_NAMES
from engine.figures.palette import INK
from engine.grid import Bounds
from engine.progress import Progress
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
        self._names: list[tuple[Name, QImage]] = []
        self.written: list[str] = []
        view.moved.connect(self._place)

    def set_layers(self, layers: list[Shapes]) -> None:
        """The top layer first."""
        if list(map(id, layers)) != list(map(id, self._layers)):
            self._layers, self._names = layers, []
            self._place()
            self.update()

    def draw(self, painter: QPainter) -> None:
        for name, picture in self._names:
            painter.drawImage(self._room(name, picture).topLeft().toPoint(), picture)

    def _room(self, name: Name, picture: QImage) -> QRectF:
        _, x, y, is_area = name
        room = QRectF(QPointF(), picture.deviceIndependentSize())
        room.moveCenter(self.view.to_screen(x, y) + QPointF(0, 0 if is_area else -12))
        return room

    def _place(self) -> None:
        layers, bounds = self._layers, self.view.bounds()
        font, ratio = self.view.font().toString(), self.view.devicePixelRatioF()

        def lettered(progress: Progress) -> list[tuple[Name, QImage]]:
            names = [name for one in layers for name in _names(one, bounds)]
            return [(name, _picture(name[0], font, ratio)) for name in progress.quiet().each(names)]

        if layers or self.written:
            self._placing.run(lettered, self._write)

    def _write(self, names: list[tuple[Name, QImage]]) -> None:
        """A name that would cover an earlier one is left out."""
        self._names, taken = [], list[QRectF]()
        for name, picture in names:
            room = self._room(name, picture).adjusted(-6, -3, 6, 3)
            if not any(map(room.intersects, taken)):
                taken.append(room)
                self._names.append((name, picture))
        self.written = [name[0] for name, _ in self._names]
        self.update()


@lru_cache(4 * MOST_NAMES)
def _picture(text: str, described_font: str, ratio: float) -> QImage:
    """Drawing the halos anew at each repaint would stall the window."""
    font, letters = QFont(), QPainterPath()
    font.fromString(described_font)
    font.setWeight(QFont.Weight.DemiBold)
    letters.addText(0, 0, font, text)
    frame = letters.boundingRect().adjusted(-2, -2, 2, 2).toAlignedRect()
    picture = QImage(frame.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(0)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-frame.topLeft())
        painter.strokePath(letters, QPen(QColor(255, 255, 255, 220), 3, j=Qt.PenJoinStyle.RoundJoin))
        painter.fillPath(letters, QColor(INK))
    return picture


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
