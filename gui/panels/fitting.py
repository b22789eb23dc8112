"""A few shapes as a small picture beside the map."""

from collections.abc import Sequence

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from engine.grid import Grid
from gui.canvas.painting import outlines

POINT_PIXELS = 5


def fitted_paths(shapes: Sequence[shapely.Geometry], box: QRectF) -> list[QPainterPath]:
    """A path for each polygon or point, at the one scale at which together they fill `box`."""
    paths = [QPainterPath() for _ in shapes]
    if all(shape.is_empty for shape in shapes):
        return paths
    left, bottom, right, top = shapely.total_bounds(shapes)
    cell = max(max(right - left, 1) / box.width(), max(top - bottom, 1) / box.height())
    corner = (left + right) / 2 - box.center().x() * cell, (bottom + top) / 2 + box.center().y() * cell
    frame = Grid(*corner, cell, round(box.right()), round(box.bottom()))
    for path, shape in zip(paths, shapes, strict=True):
        for part in outlines(np.array([shape if shape.area else shape.buffer(POINT_PIXELS * cell)]), frame):
            path.addPath(part)
    return paths
