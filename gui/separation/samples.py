"""A few landslides in outline, split as the slider stands."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget
from shapely import affinity

from engine.figures.palette import RUNOUT, SOURCE
from engine.separation.closeup import Closeup
from engine.text import tr
from gui import theme
from gui.panels.fitting import fitted_paths


class SampleStrip(QWidget):
    """Landslides side by side, each turned to run down the page."""

    def __init__(self) -> None:
        super().__init__()
        self.closeups: list[Closeup] = []
        self.setFixedHeight(114 + 2 * self.fontMetrics().height())
        self.setAccessibleName(tr("Typical landslides, split with this source size"))

    def show_closeups(self, closeups: list[Closeup]) -> None:
        self.closeups = closeups
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            caption = 2 * painter.fontMetrics().height() + 2
            width, height = self.width() / max(len(self.closeups), 1), self.height() - caption
            for number, closeup in enumerate(self.closeups):
                x, y = closeup.meshes.profiles.x[0], closeup.meshes.profiles.y[0]
                turn = math.degrees(math.atan2(x[:8].mean() - x[-8:].mean(), y[:8].mean() - y[-8:].mean()))
                shapes = [
                    affinity.rotate(part, turn, (x[0], y[0])) for part in (closeup.runout, closeup.source)
                ]
                room = QRectF(number * width, 0, width, height).adjusted(4, 2, -4, -2)
                for path, colour in zip(fitted_paths(shapes, room), (RUNOUT, SOURCE), strict=True):
                    painter.fillPath(path, QColor(colour))
                painter.setPen(QColor(theme.colours().muted))
                box = round(number * width), height, round(width), caption
                painter.drawText(
                    *box,
                    Qt.AlignmentFlag.AlignCenter,
                    tr("{share:.0%}\nsource", share=closeup.facts["source_pct"] / 100),
                )
