"""A picture of the ground, painted off the GUI thread in tiles at the screen's own resolution.

A pan paints only the tiles that come into view, and an edit only those it touches. After a zoom the old
tiles stay, stretched, until the new ones are ready.
"""

import math
from collections.abc import Callable, Iterator
from itertools import groupby, product

import numpy as np
from PySide6.QtCore import QRectF, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from engine.figures.colours import HATCH_PERIOD
from engine.grid import Bounds, Grid
from engine.progress import Progress
from gui.canvas.overlays import MapItem, rectangle
from gui.canvas.painting import REACH_PIXELS
from gui.canvas.runs import overlapping
from gui.canvas.view import MapWidget
from gui.threads import Latest

# Whole periods, so that hatching runs on from tile to tile.
TILE = 24 * HATCH_PERIOD
KEPT_AROUND = 3

Place = tuple[int, int]
"""Row and column of a tile, counted from the origin of the coordinates."""
Source = Callable[[Grid, Progress], QImage | None]
"""Paints a frame of pixels, in a worker thread; None for nothing there."""


class Tiles(MapItem):
    failed = Signal(object)

    def __init__(self, view: MapWidget, depth: float) -> None:
        super().__init__(view, depth)
        self.clip: Bounds | None = None
        self._source: Source | None = None
        self._tiles: dict[Place, QImage | None] = {}
        self._pixel = 0.0
        self._spoilt: set[Place] = set()
        self._under_way: float | None = None
        self._task = Latest(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._request)
        view.moved.connect(self._soon.start)
        self.visibleChanged.connect(self._soon.start)

    def set_source(self, source: Source | None, changed: np.ndarray | None = None) -> None:
        """`changed` holds the bounds of all that differs from the last source; without it, all may."""
        self._source, self._under_way = source, None
        self._task.cancel()
        if source is None:
            self._tiles = {}
            self.update()
        elif changed is None:
            self._spoilt = set(self._tiles)
        else:
            reach = REACH_PIXELS * self._pixel * self.view.devicePixelRatioF()
            for place in self._tiles:
                if overlapping(changed, _frame(place, place, self._pixel).bounds, reach).any():
                    self._spoilt.add(place)
        self._soon.start()

    def draw(self, painter: QPainter) -> None:
        if self.clip:
            painter.setClipRect(self.on_screen(self.clip))
        ratio, side = self.view.devicePixelRatioF(), TILE * self._pixel / self.view.pixel
        origin, shown = self.view.to_screen(0, 0), QRectF(self.view.rect())

        def edge(start: float, count: int) -> float:
            return math.floor((start + count * side) * ratio + 0.499) / ratio

        for (row, column), image in self._tiles.items():
            left, top = edge(origin.x(), column), edge(origin.y(), row)
            target = rectangle((left, top, edge(origin.x(), column + 1), edge(origin.y(), row + 1)))
            if image is not None and target.intersects(shown):
                painter.drawImage(target, image)

    def _request(self) -> None:
        pixel, source = self.view.pixel / self.view.devicePixelRatioF(), self._source
        if source is None or not self.isVisible() or self._under_way == pixel:
            return
        have = self._tiles.keys() - self._spoilt if pixel == self._pixel else set()
        wanted = [place for place in _places(self.view.bounds(), pixel) if place not in have]
        self._under_way = pixel if wanted else None
        if not wanted:
            self._task.cancel()
            return
        self._task.run(
            lambda progress: dict(_paint(source, wanted, pixel, progress)),
            lambda tiles: self._arrived(tiles, pixel),
            self.failed.emit,
        )

    def _arrived(self, tiles: dict[Place, QImage | None], pixel: float) -> None:
        near = set(_places(self.view.bounds(), pixel, KEPT_AROUND)) if pixel == self._pixel else set()
        self._tiles = {place: image for place, image in self._tiles.items() if place in near} | tiles
        self._spoilt = (self._spoilt & near) - tiles.keys()
        self._pixel, self._under_way = pixel, None
        self.update()
        self._request()


def _places(bounds: Bounds, pixel: float, around: int = 0) -> list[Place]:
    left, bottom, right, top = (edge / (TILE * pixel) for edge in bounds)
    rows = range(math.floor(-top) - around, math.floor(-bottom) + 1 + around)
    return list(product(rows, range(math.floor(left) - around, math.floor(right) + 1 + around)))


def _frame(first: Place, last: Place, pixel: float) -> Grid:
    rows, columns = last[0] - first[0] + 1, last[1] - first[1] + 1
    return Grid(first[1] * TILE * pixel, -first[0] * TILE * pixel, pixel, columns * TILE, rows * TILE)


def _paint(
    source: Source, places: list[Place], pixel: float, progress: Progress
) -> Iterator[tuple[Place, QImage | None]]:
    """Tiles are painted in as few rectangles as will hold them, since each has a cost of its own."""
    columns = {row: [place[1] for place in group] for row, group in groupby(places, lambda place: place[0])}
    for (first, last), group in groupby(columns, lambda row: (columns[row][0], columns[row][-1])):
        rows = list(group)
        progress.check()
        image = source(_frame((rows[0], first), (rows[-1], last), pixel), progress)
        for row, column in product(rows, range(first, last + 1)):
            corner = (column - first) * TILE, (row - rows[0]) * TILE
            yield (row, column), None if image is None else image.copy(*corner, TILE, TILE)
