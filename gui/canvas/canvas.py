"""The map with its tool bar."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QWidget

from engine.figures.map_layers import layer_label
from engine.grid import Bounds
from engine.project import Style
from engine.text import Message, Words, tr
from engine.workflow.kinds import DEM
from gui import theme
from gui.canvas.furniture import Hint, Legend, ScaleBar
from gui.canvas.interaction import InteractiveMap
from gui.canvas.layers import Layers
from gui.canvas.probe import place_text, raster_values
from gui.canvas.tools import MapEvent, Tool
from gui.session import Session
from gui.threads import Latest
from gui.widgets import column, command, framed

PICK_PIXELS = 5
ADDS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Canvas(QWidget):
    tool_changed = Signal()
    view_changed = Signal()
    clicked = Signal(float, float)
    """A click with no tool in hand."""
    pointed = Signal(str)
    """The coordinates and values under the cursor."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = InteractiveMap(session.project.grid)
        self.viewport = self.view.viewport()
        self.layers = Layers(session, self.view)
        self.legend, self.scale_bar, self._hint = Legend(self.view), ScaleBar(self.view), Hint(self.view)
        self.last_click: tuple[float, float] | None = None
        self.picked: tuple[str, dict[str, Any]] | None = None
        """The layer and the fields of the shape under the last click."""
        self._furnished: object = None
        self._probe = Latest(self)
        self._tool_actions: dict[QAction, Tool | None] = {}
        self.toolbar = QToolBar()
        self.toolbar.setIconSize(QSize(18, 18))
        self._fill_toolbar()
        self._layout = layout = column(self, spacing=0)
        for widget in (self.toolbar, framed("rule"), self.view):
            layout.addWidget(widget)
        self.setFocusProxy(self.view)
        self.view.moved.connect(self._moved)
        self.view.hovered.connect(self._hovered)
        self.view.left.connect(self._left)
        self.view.clicked.connect(self._identify)
        self.view.escaped.connect(self._escape)
        self.view.tool_used.connect(self._show_hint)
        self.layers.changed.connect(self._furnish)
        self.layers.shapes_changed.connect(self._furnish)
        theme.theme_changed().connect(self._furnish)

    @property
    def tool(self) -> Tool | None:
        return self.view.tool

    def set_tool(self, tool: Tool | None) -> None:
        before = self.view.tool
        if tool is not before:
            self.view.tool = None
            if before:
                before.deactivate()
            self.view.tool = tool
            if tool:
                tool.activate(self.view)
                self.view.setFocus()
            self.view.show_cursor()
            self._show_hint()
            self.tool_changed.emit()
        self._pointer.setChecked(self.tool is None)
        for action, made in self._tool_actions.items():
            action.setChecked(made is not None and made is self.tool)

    def add_tool_button(
        self, icon: str, text: Words, factory: Callable[[], Tool], shortcut: str | None = None
    ) -> QAction:
        def toggle(on: bool) -> None:
            self._tool_actions[action] = factory() if on else None
            self.set_tool(self._tool_actions[action])

        action = self._action(icon, text, toggle, shortcut, checked=False)
        self._tool_actions[action] = None
        return action

    def add_toggle(self, icon: str, text: Words, act: Callable[[bool], object], shortcut: str) -> QAction:
        return self._action(icon, text, act, shortcut, checked=False)

    def add_bar(self, bar: QWidget) -> None:
        """A row of controls under the tool bar."""
        self._layout.insertWidget(1, bar)

    def set_key(self, title: Message, style: Style | None) -> None:
        """Head the legend with the colours of an overlay; None takes them off."""
        if style != self.legend.keys.get(title):
            self.legend.keys[title] = style
            self._furnish()

    def bounds(self) -> Bounds:
        return self.view.bounds()

    def pixel(self) -> float:
        """Metres to a pixel of the screen."""
        return self.view.pixel

    def zoom_to(self, bounds: Bounds, margin: float = 0.15) -> None:
        self.view.fit(bounds, margin)

    def zoom_to_all(self) -> None:
        self.zoom_to(self.view.grid.bounds, 0.02)

    def zoom_to_item(self, name: str, ids: frozenset[int] | None = None) -> None:
        if not (layer := self.layers.vector(name)):
            self.zoom_to_all()
            return

        def zoom() -> None:
            shapes = layer.shapes.only(ids) if layer.shapes and ids else layer.shapes
            if shapes and (bounds := shapes.bounds()):
                self.zoom_to(bounds, 0.5 if ids else 0.04)

        layer.when_read(zoom)

    def zoom_to_selection(self) -> None:
        if (selection := self._session.selection).item:
            self.zoom_to_item(selection.item, selection.ids)

    def _fill_toolbar(self) -> None:
        self._pointer = self._action(
            "pointer", tr("Select and identify"), lambda _: self.set_tool(None), checked=True
        )
        self.view_actions = [
            self._action("zoom-in", tr("Zoom in"), lambda _: self.view.zoom(1), "Ctrl++"),
            self._action("zoom-out", tr("Zoom out"), lambda _: self.view.zoom(-1), "Ctrl+-"),
            self._action("zoom-all", tr("Whole area"), lambda _: self.zoom_to_all(), "Ctrl+0"),
            self._action("target", tr("Zoom to selection"), lambda _: self.zoom_to_selection(), "Ctrl+J"),
            self._action("terrain", tr("Hillshade"), self.layers.set_shaded, checked=True),
            self._action("legend", tr("Legend"), self._want_legend, "Ctrl+L", checked=True),
        ]
        self.toolbar.insertSeparator(self.view_actions[4])
        self.toolbar.addSeparator()

    def _action(
        self,
        icon: str,
        text: Words,
        act: Callable[[bool], object],
        shortcut: str | None = None,
        checked: bool | None = None,
    ) -> QAction:
        action: QAction = command(self.toolbar, text, lambda: act(action.isChecked()), shortcut, icon)
        self.toolbar.addAction(action)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.setToolTip(tr("{action} ({keys})", action=text, keys=shortcut) if shortcut else str(text))
        return action

    def _want_legend(self, wanted: bool) -> None:
        self.legend.wanted = wanted
        self._furnish()

    def _moved(self) -> None:
        if self._furnished != (self.view.pixel, self.view.size()):
            self._furnish()
        else:
            self.scale_bar.follow_north()
        self.view_changed.emit()

    def _furnish(self) -> None:
        self._furnished = self.view.pixel, self.view.size()
        self.view.setBackground(theme.colours().paper)
        self.scale_bar.refresh()
        shown, style = reversed(self.layers.shown()), self.layers.stack.style
        self.legend.refresh(
            [
                (layer_label(item, layer), style(item, layer), self.layers.dimension(entry))
                for entry, item, layer in shown
            ]
        )
        self._show_hint()

    def _show_hint(self) -> None:
        room = self.legend.x() if self.legend.isVisible() else self.view.width()
        self._hint.say(str(self.tool.hint) if self.tool else "", room)

    def _escape(self) -> None:
        if self.tool:
            self.set_tool(None)
        else:
            self._session.select(None)

    def _hovered(self, x: float, y: float) -> None:
        project = self._session.project
        rasters = [
            (item, layer)
            for entry, item, layer in self.layers.shown()
            if entry.is_raster and not DEM.holds(item)
        ]
        layers = [(project["dem"], project["dem"].layers[0]), *reversed(rasters[-2:])]

        def say(values: list[tuple[str, str]]) -> None:
            told = (tr("{layer}: {value}", layer=layer, value=value) for layer, value in values)
            self.pointed.emit("     ".join([place_text(project.grid, x, y), *told]))

        self._probe.run(partial(raster_values, project, layers, x, y), say, lambda _: say([]))

    def _left(self) -> None:
        self._probe.cancel()
        self.pointed.emit("")

    def _identify(self, event: MapEvent) -> None:
        self.last_click, self.picked = (event.x, event.y), None
        name, ids = None, frozenset[int]()
        for entry, item, declared in reversed(self.layers.shown()):
            shapes = layer.shapes if (layer := self.layers.vector(*entry.key)) else None
            if shapes and (position := shapes.pick(event.x, event.y, PICK_PIXELS * event.pixel)) is not None:
                self.picked = layer_label(item, declared), shapes.fields(position)
                if declared is item.layers[0]:
                    name, ids = item.name, frozenset([int(shapes.ids[position])])
                break
        before = self._session.selection
        if event.modifiers & ADDS and name in (None, before.item):
            name, ids = before.item, before.ids ^ ids
        self._session.select(name, ids)
        self.clicked.emit(event.x, event.y)
