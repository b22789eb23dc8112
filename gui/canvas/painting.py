"""Shapes and cells as Qt's paths and images. Nothing here needs the GUI thread."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from engine.grid import Grid
from engine.progress import Progress

FORMAT = QImage.Format.Format_ARGB32_Premultiplied
# Qt fills many small paths faster than one large one, and may hold the GIL for the length of a call.
SHAPES_A_PATH = 100
SHAPES_AT_ONCE = 2000
# A shape narrower than this is a dot.
SPECK_PIXELS = 2.5
MOST_MARKERS = 3000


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


def outlines(shapes: np.ndarray, frame: Grid) -> Iterator[QPainterPath]:
    """Polygons, or lines, as paths in the pixels of `frame`, without vertices that fall on the one before."""
    for start in range(0, len(shapes), SHAPES_AT_ONCE):
        lines = shapely.get_parts(_trimmed(shapes[start : start + SHAPES_AT_ONCE], frame))
        owners = np.arange(len(lines))
        if shapely.get_dimensions(shapes[0]) == 2:
            # A hole stays empty only if it runs against its outer ring.
            lines, owners = shapely.get_rings(shapely.orient_polygons(lines), return_index=True)
        points, line = shapely.get_coordinates(lines, return_index=True)
        if not len(points):
            continue
        x, y = _pixels(points, frame)
        goes_on = np.append(line[1:] == line[:-1], False)
        kept = ~goes_on | ~np.roll(goes_on, 1)
        kept[1:] |= (np.diff(np.floor(x)) != 0) | (np.diff(np.floor(y)) != 0)
        x, y, goes_on, batch = x[kept], y[kept], goes_on[kept], owners[line[kept]] // SHAPES_A_PATH
        cuts = np.flatnonzero(np.diff(batch)) + 1
        for piece in zip(np.split(x, cuts), np.split(y, cuts), np.split(goes_on, cuts), strict=True):
            path = pg.arrayToQPath(*piece, finiteCheck=False)
            path.setFillRule(Qt.FillRule.WindingFill)
            yield path


def paint_shapes(
    groups: list[tuple[str, np.ndarray, np.ndarray]], frame: Grid, symbols: Symbology, progress: Progress
) -> QImage:
    """Each group is a colour, its shapes and their bounds."""
    pixels = np.zeros(frame.shape, np.uint32)
    image = QImage(pixels.data, frame.width, frame.height, 4 * frame.width, FORMAT)
    sorted_out = []
    with QPainter(image) as painter:
        for colour, shapes, boxes in groups:
            dimensions = shapely.get_dimensions(shapes)
            specks = ((boxes[:, 2:] - boxes[:, :2]).max(axis=1) < SPECK_PIXELS * frame.cell) & (
                dimensions > 0
            )
            paths = list(outlines(shapes[(dimensions == 1) & ~specks], frame))
            for path in outlines(shapes[(dimensions == 2) & ~specks], frame):
                progress.check()
                paths.append(path)
                if symbols.fill:
                    painter.fillPath(path, QColor(colour))
            centres = (boxes[specks, :2] + boxes[specks, 2:]) / 2
            sorted_out.append(
                (QColor(colour), paths, centres, shapely.get_coordinates(shapes[dimensions == 0]))
            )
        if symbols.fill:  # Thinned all at once, so that overlaps are no darker.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            painter.fillRect(image.rect(), QColor(0, 0, 0, round(255 * symbols.fill)))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for ink, paths, centres, points in reversed(sorted_out):  # So a speck shows its source.
            pen = QPen(
                QColor(symbols.outline or (ink.darker(125) if symbols.width == 1 else ink)),
                symbols.width,
                j=Qt.PenJoinStyle.RoundJoin,
            )
            painter.setOpacity(0.45 if symbols.crowded else 1.0)
            for path in paths:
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


def _trimmed(shapes: np.ndarray, frame: Grid) -> np.ndarray:
    """Cut back what runs far outside the frame: Qt would trace all of it, at any zoom."""
    left, bottom, right, top = frame.bounds
    margin, boxes = 20 * frame.cell, shapely.bounds(shapes)
    far = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) > 4 * max(right - left, top - bottom)
    far[far] = shapely.is_valid(shapes[far])
    shapes = shapes.copy()
    shapes[far] = shapely.clip_by_rect(
        shapes[far], left - margin, bottom - margin, right + margin, top + margin
    )
    return shapes
