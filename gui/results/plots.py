"""A plot, rendered off the GUI thread at the size and resolution of its place."""

from functools import partial

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from engine.errors import ScarplineError
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.progress import Progress
from engine.text import tr
from gui import theme
from gui.canvas.painting import as_image
from gui.threads import Latest
from gui.widgets import command

DOTS_AN_INCH, MARGIN = 100, 6
# How far a plot may be stretched from the shape that it has on paper, and how small its letters may get.
MOST_STRETCH, LEAST_SCALE = 1.7, 0.8


class PlotView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.image: QImage | None = None
        self._problem = ""
        self._drawn: object = None
        self._task = Latest(self)
        self._resting = QTimer(self, singleShot=True, interval=60)
        self._resting.timeout.connect(self._render)
        self.setMinimumSize(160, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.addAction(command(self, tr("Copy the plot"), self._copy, icon="copy"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        theme.theme_changed().connect(self._render)

    def set_plot(self, plot: Plot | None) -> None:
        self.plot, self._problem = plot, ""
        self.setAccessibleName(plot.title if plot else "")
        if plot is None:
            self._task.cancel()
            self._drawn = None
            self._show(None)
        self._render()

    def sizeHint(self) -> QSize:
        return QSize(320, 200)

    def showEvent(self, event: object) -> None:
        self._render()

    def resizeEvent(self, event: object) -> None:
        if self.image is None:
            self._render()
        else:
            self._resting.start()

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().paper))
            if self.image is not None:
                size = self.image.deviceIndependentSize().toSize()
                if size.width() > self.width() or size.height() > self.height():
                    size.scale(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                place = QRect(self.rect().topLeft(), size)
                place.moveCenter(self.rect().center())
                painter.drawImage(place, self.image)
            elif self.plot:
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._problem or tr("Drawing…"))

    def _render(self) -> None:
        wanted = self.plot, self.width(), self.height(), self.devicePixelRatioF(), theme.colours().dark
        if self.plot and self.isVisible() and wanted != self._drawn:
            self._drawn = wanted
            self._task.run(partial(_rendered, self.plot, *wanted[1:]), self._show, self._fail)

    def _show(self, image: QImage | None) -> None:
        self.image = image
        self.update()

    def _fail(self, error: ScarplineError) -> None:
        self._problem = str(error)
        self._show(None)

    def _copy(self) -> None:
        if self.image is not None:
            QApplication.clipboard().setImage(self.image)


def _rendered(
    plot: Plot, width: float, height: float, ratio: float, dark: bool, progress: Progress
) -> QImage:
    width, height = width - 2 * MARGIN, height - MARGIN
    shape = plot.size[0] / plot.size[1]
    width, height = min(width, height * shape * MOST_STRETCH), min(height, width / shape * MOST_STRETCH)
    dots = DOTS_AN_INCH * min(max(height / (plot.size[1] * DOTS_AN_INCH) * 1.3, LEAST_SCALE), 1.1)
    with themed(dark=dark):
        progress.check()
        figure = draw(plot, (width / dots, height / dots))
        figure.set_dpi(dots * ratio)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        image = as_image(np.asarray(canvas.buffer_rgba()))
    image.setDevicePixelRatio(ratio)
    return image
