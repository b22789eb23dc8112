"""Teaching the detector with brushes."""

from collections.abc import Callable
from functools import partial

import shapely
from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from engine.editing.strokes import Stroke, read_strokes, save_strokes
from engine.errors import ScarplineError
from engine.figures.palette import ORANGE, SKY
from engine.grid import Bounds
from engine.project import Category, Style
from engine.text import msg, phrase, tr
from gui.canvas import ShapeOverlay
from gui.detection.brush_tool import BrushTool
from gui.detection.history import Replacement
from gui.widgets import button, column, icon_button, label, plain_tip, row
from gui.workspace import Workspace

COLOURS = {True: ORANGE, False: SKY}
LABELS = {
    True: phrase("detection.painted_landslide", "Landslide"),
    False: phrase("detection.painted_other", "Not a landslide"),
}
KEY = Style(
    kind="shapes",
    fill=0.4,
    classes=tuple(Category(value=int(kind), label=LABELS[kind], colour=COLOURS[kind]) for kind in COLOURS),
)


class Brushes(QWidget):
    """Every stroke is saved at once."""

    picked_up = Signal()
    failed = Signal(object)

    def __init__(self, ws: Workspace, next_doubt: Callable[[], object]) -> None:
        super().__init__()
        self._ws, self._history = ws, QUndoStack(self)
        ws.undo.addStack(self._history)
        self._image: str | None = None
        self._strokes: list[Stroke] = []
        self._overlays = {
            kind: ShapeOverlay(ws.canvas.view, COLOURS[kind], fill=0.4, width=1) for kind in COLOURS
        }
        self._doubt = ShapeOverlay(ws.canvas.view, "#ffffff", width=2, dashed=True)
        self._tools = {kind: BrushTool(COLOURS[kind], partial(self.paint, kind)) for kind in COLOURS}
        self._buttons = {kind: button(LABELS[kind], partial(self._pick_up, kind), "brush") for kind in LABELS}
        for made in self._buttons.values():
            made.setCheckable(True)
        doubt = button(tr("Go to an uncertain place"), next_doubt, "target")
        doubt.setToolTip(plain_tip(tr("A stroke teaches the most where the detector is least certain.")))
        self._clear_button = icon_button("remove", tr("Remove all strokes"), self._clear)
        self._clear_button.setEnabled(False)
        layout = column(self)
        layout.addWidget(
            label(tr("Paint over mistakes to teach the detector. Ctrl+Z undoes a stroke."), "muted")
        )
        layout.addWidget(row(*self._buttons.values()))
        layout.addWidget(row(doubt, self._clear_button))
        ws.canvas.tool_changed.connect(self._show_tool)

    def show_strokes(self, image: str | None) -> None:
        """Those on `image`. None takes the strokes and the brush off the map."""
        strokes = read_strokes(self._ws.project, image) if image else []
        if image != self._image or len(strokes) != len(self._strokes):
            self._history.clear()
        self._image = image
        self._draw(strokes)
        if not image:
            self._doubt.clear()
            if self._ws.canvas.tool in self._tools.values():
                self._ws.canvas.set_tool(None)

    def offer(self, place: Bounds | None) -> None:
        if place:
            self._doubt.set(shapely.box(*place))
            self._ws.canvas.zoom_to(place, margin=2)
        else:
            self._ws.session.say(tr("No uncertain place is left."))

    def _pick_up(self, is_landslide: bool) -> None:
        tool = self._tools[is_landslide]
        self._ws.canvas.set_tool(None if self._ws.canvas.tool is tool else tool)
        self._history.setActive()
        self.picked_up.emit()

    def _show_tool(self) -> None:
        for kind, made in self._buttons.items():
            made.setChecked(self._ws.canvas.tool is self._tools[kind])

    def paint(self, is_landslide: bool, shape: shapely.Geometry) -> None:
        # A stroke replaces what it covers, or the two would teach opposite things.
        older = [(old if kind == is_landslide else old - shape, kind) for old, kind in self._strokes]
        strokes = [*(stroke for stroke in older if stroke[0].area), (shape, is_landslide)]
        self._history.push(Replacement(tr("Paint a stroke"), self._store, self._strokes, strokes))
        self._doubt.clear()

    def _clear(self) -> None:
        self._history.setActive()
        self._history.push(Replacement(tr("Remove all strokes"), self._store, self._strokes, []))

    def _store(self, strokes: list[Stroke]) -> None:
        if self._image:
            try:
                save_strokes(self._ws.project, self._image, strokes)
            except ScarplineError as error:
                self.failed.emit(error)
                return
            self._draw(strokes)
            self._ws.session.refresh()

    def _draw(self, strokes: list[Stroke]) -> None:
        self._strokes = strokes
        self._clear_button.setEnabled(bool(strokes))
        self._ws.canvas.set_key(msg("Brush strokes"), KEY if strokes else None)
        for is_landslide, overlay in self._overlays.items():
            overlay.set([shape for shape, kind in strokes if kind == is_landslide])
