"""Short texts at places on a map."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from engine.figures.palette import CANDIDATE_COLOUR, INK
from gui.canvas import MapWidget
from gui.canvas.overlays import OVERLAYS, MapItem

ARM = 7


class Captions(MapItem):
    def __init__(self, view: MapWidget, *, crosses: bool = False) -> None:
        super().__init__(view, OVERLAYS)
        self._crosses = crosses
        self.captions: list[tuple[float, float, str]] = []

    def set(self, captions: Iterable[tuple[float, float, str]]) -> None:
        self.captions = list(captions)
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        halo, font = QPen(QColor("white"), 3.5, j=Qt.PenJoinStyle.RoundJoin), self.view.font()
        font.setBold(True)
        for x, y, text in self.captions:
            if not QRectF(self.view.rect()).contains(at := self.view.to_screen(x, y)):
                continue
            letters, cross = QPainterPath(), QPainterPath()
            letters.addText(QPointF(), font, text)
            letters.translate(
                at + (QPointF(ARM, -ARM) if self._crosses else -letters.boundingRect().center())
            )
            for arm in (QPointF(ARM, 0), QPointF(0, ARM)) if self._crosses else ():
                cross.moveTo(at - arm)
                cross.lineTo(at + arm)
            painter.strokePath(letters, halo)
            painter.fillPath(letters, QColor(INK))
            painter.strokePath(cross, halo)
            painter.strokePath(cross, QPen(QColor(CANDIDATE_COLOUR), 1.5))
