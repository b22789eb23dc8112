"""Contours of the DEM, at an interval that follows the zoom."""

from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import shapely
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen

from engine.grid import Grid
from engine.inventory.relief import contour_interval, contours, usual_gradient
from engine.io.raster import Raster
from engine.progress import Progress
from engine.project import Project
from engine.text import number, tr
from engine.workflow.kinds import IMAGE
from gui.canvas.overlays import SELECTION
from gui.canvas.painting import FORMAT, outlines
from gui.canvas.tiles import TILE, Tiles
from gui.workspace import Workspace

ON_RELIEF, ON_IMAGES = ("#5a3210", "#c8ffffff", 8), ("#fff2b3", "#c8000000", 16)
SAMPLE_PIXELS = 3
LABEL_PIXELS, LABEL_ROOM = 10, 22


@dataclass(frozen=True)
class ContourStyle:
    ink: str
    halo: str
    apart: int
    """The least spacing of lines, in pixels, on ground of the DEM's usual steepness."""
    ratio: float
    """Pixels of the picture to a pixel of an ordinary screen."""
    font: QFont


class Contours(QObject):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self._ws = ws
        self.tiles = Tiles(ws.canvas.view, SELECTION - 1)  # A zoning's polygons would cover them.
        self.tiles.failed.connect(ws.jobs.failed)
        self.action = ws.canvas.add_toggle("contours", tr("Contours"), lambda _: self._show(), "Ctrl+K")
        self._look: ContourStyle | None = None
        ws.canvas.layers.changed.connect(self._show)

    def _show(self) -> None:
        project, canvas = self._ws.project, self._ws.canvas
        on_image = any(IMAGE.holds(item) for _, item, _ in canvas.layers.shown())
        look = ContourStyle(
            *(ON_IMAGES if on_image else ON_RELIEF), canvas.devicePixelRatioF(), canvas.font()
        )
        if (wanted := look if self.action.isChecked() else None) != self._look:
            self._look = wanted
            self.tiles.set_source(partial(_paint, project, look) if wanted else None)


@lru_cache(4)
def _usual_gradient(dem: Path) -> float:
    with Raster(dem) as raster:
        heights, grid = raster.preview(side=512), raster.grid
    return usual_gradient(heights, grid.cell * grid.width / heights.shape[1])


def _paint(project: Project, look: ContourStyle, frame: Grid, progress: Progress) -> QImage | None:
    dem, pixel = project.path(project["dem"]), frame.cell * look.ratio
    with Raster(dem) as raster:
        left, bottom, right, top = frame.bounds
        margin, cell = 3 * SAMPLE_PIXELS * pixel, raster.grid.cell
        around = left - margin, bottom - margin, right + margin, top + margin
        seen = raster.view(around, SAMPLE_PIXELS * pixel, smooth=True)
    if not seen:
        return None
    interval = contour_interval(_usual_gradient(dem) * max(look.apart * pixel, cell / 3))
    lines, levels = contours(*seen, interval)
    is_index = np.round(levels / interval) % 5 == 0
    image = QImage(frame.width, frame.height, FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for chosen, opacity in ((~is_index, 0.5), (is_index, 1.0)):
            painter.setOpacity(opacity)
            for path in outlines(lines[chosen], frame):
                progress.check()
                painter.strokePath(path, QPen(QColor(look.ink), 1))
        _label(painter, lines[is_index], levels[is_index], frame, look)
    return image


def _label(painter: QPainter, lines: np.ndarray, levels: np.ndarray, frame: Grid, look: ContourStyle) -> None:
    """One height near the middle of each square of the frame, so that none is cut by a tile's edge."""
    font, ratio, tree = QFont(look.font), look.ratio, shapely.STRtree(lines)
    font.setPixelSize(round(LABEL_PIXELS * ratio))
    for row in range(TILE // 2, frame.height, TILE):
        for column in range(TILE // 2, frame.width, TILE):
            middle = shapely.Point(frame.left + column * frame.cell, frame.top - row * frame.cell)
            reach = max(TILE / 2 - LABEL_ROOM * ratio, 1) * frame.cell
            for index in tree.query_nearest(middle, reach, all_matches=False):
                along = lines[index].project(middle)
                a, b = (
                    lines[index].interpolate(max(along + step * ratio * frame.cell, 0)) for step in (-8, 8)
                )
                text = QPainterPath()
                text.addText(QPointF(), font, number(levels[index], "g"))
                text.translate(-text.boundingRect().center())
                painter.resetTransform()
                painter.translate(
                    ((a.x + b.x) / 2 - frame.left) / frame.cell, (frame.top - (a.y + b.y) / 2) / frame.cell
                )
                painter.rotate((np.degrees(np.arctan2(a.y - b.y, b.x - a.x)) + 90) % 180 - 90)
                painter.strokePath(text, QPen(QColor(look.halo), 3 * ratio, j=Qt.PenJoinStyle.RoundJoin))
                painter.fillPath(text, QColor(look.ink))
