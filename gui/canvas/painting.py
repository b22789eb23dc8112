"""Shapes and cells as Qt's paths and images. Nothing here needs the GUI thread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from engine.grid import Grid
from engine.progress import Progress
from gui.canvas.runs import AREAS, LINES, POINTS, Runs, longer_sides, overlapping

FORMAT = QImage.Format.Format_ARGB32_Premultiplied
# Qt fills many small paths faster than one large one, and holds the GIL for the length of a call.
VERTICES_A_PATH = 1000
# A shape narrower than this is a dot.
SPECK_PIXELS = 2.5
MOST_MARKERS = 3000
# How far an outline or a marker reaches beyond its shape.
REACH_PIXELS = 10


@dataclass(frozen=True)
class Symbology:
    fill: float
    width: float
    """Of outlines, in pixels of the picture."""
    marker: float
    """The radius of a point."""
    crowded: bool = False
    """Thousands of shapes, mostly specks, whose dots and outlines at full size would blot out the ground."""
    ratio: float = 1.0
    """Pixels of the picture to a pixel of an ordinary screen."""
    outline: str | None = None


def as_image(rgba: np.ndarray) -> QImage:
    rgba = np.ascontiguousarray(rgba, np.uint8)
    height, width, _ = rgba.shape
    return QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).convertToFormat(FORMAT)


@dataclass(frozen=True)
class InkGroup:
    """The shapes of one colour that are in view."""

    colour: str
    drawn: np.ndarray
    """A mask over the numbers of all shapes."""
    specks: np.ndarray
    """The middles of those that are too small to be drawn."""


def outlines(shapes: np.ndarray, frame: Grid) -> Iterator[QPainterPath]:
    """To be stroked."""
    runs = Runs.of(shapes)
    return (stroke for _, strokes in paths(runs, runs.dimensions != POINTS, frame) for stroke in strokes)


def paths(
    runs: Runs, chosen: np.ndarray, frame: Grid, reach: float = REACH_PIXELS
) -> Iterator[tuple[QPainterPath, list[QPainterPath]]]:
    """The chosen rings or lines in the pixels of `frame`, a few at a time: whole, and in pieces to be stroked."""
    if not chosen.any():
        return
    (left, bottom, right, top), margin = frame.bounds, reach * frame.cell
    vertices, run = runs.gathered(chosen, (left - margin, bottom - margin, right + margin, top + margin))
    x, y = _pixels(vertices, frame)
    goes_on = np.append(run[1:] == run[:-1], False)
    kept = ~goes_on | ~np.roll(goes_on, 1)
    kept[1:] |= (np.diff(np.floor(x)) != 0) | (np.diff(np.floor(y)) != 0)
    x, y, goes_on = x[kept], y[kept], goes_on[kept]

    def path(start: int, stop: int) -> QPainterPath:
        made = pg.arrayToQPath(x[start:stop], y[start:stop], goes_on[start:stop], finiteCheck=False)
        made.setFillRule(Qt.FillRule.WindingFill)
        return made

    starts = np.flatnonzero(~np.roll(goes_on, 1))[~runs.is_hole[chosen]]
    for start, stop in pairwise([0, *starts[1:][np.diff(starts // VERTICES_A_PATH) > 0], len(x)]):
        whole = path(start, stop)
        cuts = [*range(start, stop - VERTICES_A_PATH, VERTICES_A_PATH), stop - 1]
        yield whole, [path(a, b + 1) for a, b in pairwise(cuts)] if len(cuts) > 2 else [whole]


def paint_shapes(
    blocks: Sequence[Runs], groups: list[InkGroup], frame: Grid, symbols: Symbology, progress: Progress
) -> QImage:
    pixels = np.zeros(frame.shape, np.uint32)
    image = QImage(pixels.data, frame.width, frame.height, 4 * frame.width, FORMAT)
    reach = REACH_PIXELS * symbols.ratio
    in_view = [(runs, seen) for runs in blocks if (seen := _visible(runs, frame, reach)).any()]
    sorted_out = []
    with QPainter(image) as painter:
        for group in groups:
            traced, points = list[QPainterPath](), [np.empty((0, 2))]
            for runs, seen in in_view:
                progress.check()
                if not (own := seen & group.drawn[runs.owners]).any():
                    continue
                points.append(runs.gathered(own & (runs.dimensions == POINTS))[0])
                for dimension in (LINES, AREAS):
                    for whole, strokes in paths(runs, own & (runs.dimensions == dimension), frame, reach):
                        progress.check()
                        traced += strokes
                        if dimension == AREAS and symbols.fill:
                            painter.fillPath(whole, QColor(group.colour))
            sorted_out.append((QColor(group.colour), traced, group.specks, np.concatenate(points)))
        if symbols.fill:  # Thinned all at once, so that overlaps are no darker.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            painter.fillRect(image.rect(), QColor(0, 0, 0, round(255 * symbols.fill)))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for ink, traced, centres, points in reversed(sorted_out):  # So a speck shows its source.
            pen = QPen(
                QColor(symbols.outline or (ink.darker(125) if symbols.width == 1 else ink)),
                symbols.width,
                j=Qt.PenJoinStyle.RoundJoin,
            )
            painter.setOpacity(0.45 if symbols.crowded else 1.0)
            for path in traced:
                progress.check()
                painter.strokePath(path, pen)
            painter.setOpacity(1.0)
            speck = round(symbols.ratio) if symbols.crowded else round(2 * max(symbols.ratio, symbols.width))
            _dots(pixels, _pixels(centres, frame), ink, max(speck, 1))
            if len(points) > MOST_MARKERS:
                _dots(pixels, _pixels(points, frame), ink, round(1.5 * symbols.marker))
                continue
            painter.setPen(QPen(QColor(symbols.outline or "white"), symbols.marker / 4))
            painter.setBrush(ink)
            for x, y in zip(*_pixels(points, frame), strict=True):
                painter.drawEllipse(QPointF(x, y), symbols.marker, symbols.marker)
    return image.copy()


def _pixels(points: np.ndarray, frame: Grid) -> tuple[np.ndarray, np.ndarray]:
    return (points[:, 0] - frame.left) / frame.cell, (frame.top - points[:, 1]) / frame.cell


def _dots(pixels: np.ndarray, at: tuple[np.ndarray, np.ndarray], ink: QColor, side: int) -> None:
    first_columns, first_rows = (np.floor(place - side / 2 + 0.5).astype(int) for place in at)
    for down, across in np.ndindex(side, side):
        rows, columns = first_rows + down, first_columns + across
        inside = (rows >= 0) & (rows < pixels.shape[0]) & (columns >= 0) & (columns < pixels.shape[1])
        pixels[rows[inside], columns[inside]] = ink.rgba()


def _visible(runs: Runs, frame: Grid, reach: float) -> np.ndarray:
    is_speck = runs.is_hole & (longer_sides(runs.boxes) < frame.cell)
    return overlapping(runs.boxes, frame.bounds, reach * frame.cell) & ~is_speck
