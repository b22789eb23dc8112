"""A scan that has no position yet, to pan, zoom and click on like the map."""

from functools import partial

from affine import Affine
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine.grid import Grid
from engine.io.scans import scan_on
from engine.progress import Progress
from engine.text import tr
from gui import theme
from gui.canvas.interaction import InteractiveMap
from gui.canvas.overlays import GROUND
from gui.canvas.painting import as_image
from gui.canvas.tiles import Tiles
from gui.inventory.captions import Captions
from gui.widgets import ElidedLabel, column, framed, row

SMALLEST_LEVEL = 512


def pyramid(picture: Image.Image) -> list[Image.Image]:
    """The picture, and copies of half, a quarter and so on of its width."""
    levels = [picture]
    while max(levels[-1].size) > SMALLEST_LEVEL:
        levels.append(levels[-1].reduce(2))
    return levels


class ScanView(QWidget):
    """On its `view`, x is the column, and y is minus the row."""

    def __init__(self, parent: QWidget, name: str, levels: list[Image.Image]) -> None:
        super().__init__(parent)
        self.columns, self.rows = levels[0].size
        self.view = InteractiveMap(Grid(0, 0, 1, self.columns, self.rows))
        self.view.setAccessibleName(tr("Scanned map"))
        self.view.setBackground(theme.colours().paper)
        self.view.setCursor(Qt.CursorShape.CrossCursor)
        self._tiles = Tiles(self.view, GROUND)
        self._tiles.set_source(partial(_paint, levels))
        self.marks = Captions(self.view, crosses=True)
        title = ElidedLabel("heading")
        title.setText(name)
        head = row(title)
        head.setContentsMargins(8, 9, 8, 9)
        layout = column(self, spacing=0)
        for widget in (head, framed("rule"), self.view):
            layout.addWidget(widget)

    def remove(self) -> None:
        self._tiles.set_source(None)
        self.deleteLater()


def _paint(levels: list[Image.Image], frame: Grid, progress: Progress) -> QImage:
    level = min(max(int(frame.cell).bit_length() - 1, 0), len(levels) - 1)
    return as_image(scan_on(levels[level], Affine.scale(2**level, -(2**level)), frame))
