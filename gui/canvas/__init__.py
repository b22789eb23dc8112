"""The map: layers, tools and overlays."""

from gui.canvas.canvas import Canvas
from gui.canvas.overlays import RasterOverlay, ShapeOverlay
from gui.canvas.tools import MapEvent, Tool
from gui.canvas.view import MapWidget

__all__ = ["Canvas", "MapEvent", "MapWidget", "RasterOverlay", "ShapeOverlay", "Tool"]
