"""The tool that moves, adds and removes the vertices of one shape."""

from collections.abc import Callable, Collection
from typing import Protocol

import shapely
from PySide6.QtCore import Qt, SignalInstance

from engine.editing import Editor
from engine.figures.palette import YELLOW
from engine.inventory import edits, outlines
from engine.text import tr
from gui.canvas import MapEvent, MapWidget, ShapeOverlay, Tool
from gui.canvas.sketch import LEFT, RIGHT, unsnapped

GRAB_PIXELS = 7
STILL_PIXELS = 2


class ShapeChooser(Protocol):
    """Knows which shapes are in hand, and saves their edits."""

    @property
    def chosen_changed(self) -> SignalInstance: ...
    @property
    def editor(self) -> Editor | None: ...
    def chosen(self) -> list[int]: ...
    def choose_at(self, event: MapEvent) -> None: ...
    def snap(self, event: MapEvent, besides: Collection[int]) -> outlines.Place: ...
    def change(self, plan: Callable[[Editor], edits.Edit]) -> None: ...


class VertexTool(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, panel: ShapeChooser) -> None:
        self._panel = panel
        self._held: tuple[shapely.Geometry, int, MapEvent] | None = None
        """While dragging: the shape, its vertex, and the press."""

    @property
    def hint(self) -> str:  # type: ignore[override]
        if self._shape() is None:
            return tr("Click the shape whose vertices you want to move.")
        return tr("Drag a vertex to move it, or an edge to add one. Right-click a vertex to remove it.")

    def activate(self, view: MapWidget) -> None:
        self._handles = ShapeOverlay(view, YELLOW, width=1.5, vertices=True)
        self._under_pointer = ShapeOverlay(view, YELLOW)
        self._panel.chosen_changed.connect(self._show)
        self._show()

    def deactivate(self) -> None:
        self._panel.chosen_changed.disconnect(self._show)
        self._handles.remove()
        self._under_pointer.remove()

    def press(self, event: MapEvent) -> bool:
        grabbed = self._grab(event) if event.button == LEFT else None
        self._held = (*grabbed, event) if grabbed else None
        return bool(grabbed)

    def move(self, event: MapEvent) -> None:
        grabbed = None if self._held else self._grab(event)
        self._under_pointer.set(
            [shapely.Point(shapely.get_coordinates(grabbed[0])[grabbed[1]])] if grabbed else []
        )
        if self._held:
            self._handles.set(self._dragged(event))

    def release(self, event: MapEvent) -> None:
        if self._held and self._shape() is not None:
            moved, start = self._dragged(event), self._held[2]
            if abs(event.x - start.x) + abs(event.y - start.y) > STILL_PIXELS * event.pixel:
                self._save(lambda: moved, tr("Move vertex"))
        self._show()

    def click(self, event: MapEvent) -> None:
        shape = self._shape()
        if event.button == LEFT:
            self._panel.choose_at(event)
        elif event.button == RIGHT and shape is not None and shape.length:
            vertex, distance = outlines.nearest_vertex(shape, unsnapped(event))
            if distance <= GRAB_PIXELS * event.pixel:
                self._save(lambda: outlines.without_vertex(shape, vertex), tr("Remove vertex"))

    def _shape(self) -> shapely.Geometry | None:
        chosen, editor = self._panel.chosen(), self._panel.editor
        shape = editor.features[chosen[0]].shape if editor and len(chosen) == 1 else None
        return shape or None

    def _grab(self, event: MapEvent) -> tuple[shapely.Geometry, int] | None:
        """The vertex under the pointer or, on an edge, the shape with a new one there."""
        shape, place, reach = self._shape(), unsnapped(event), GRAB_PIXELS * event.pixel
        if shape is None:
            return None
        vertex, distance = outlines.nearest_vertex(shape, place)
        if distance <= reach:
            return shape, vertex
        edge, distance = outlines.nearest_edge(shape, place)
        return (outlines.with_vertex_added(shape, edge, place), edge + 1) if distance <= reach else None

    def _dragged(self, event: MapEvent) -> shapely.Geometry:
        assert self._held
        return outlines.with_vertex_moved(*self._held[:2], self._panel.snap(event, self._panel.chosen()))

    def _save(self, shape: Callable[[], shapely.Geometry], title: str) -> None:
        (id_,) = self._panel.chosen()
        self._panel.change(lambda editor: edits.set_shape(editor.features, id_, shape(), title))

    def _show(self) -> None:
        self._held = None
        self._under_pointer.clear()
        self._handles.set([self._shape()])
