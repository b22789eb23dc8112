"""A panel that hands out drawing tools for one item, and saves what they draw."""

from collections.abc import Callable, Collection
from functools import partial

import shapely
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton

from engine.editing import Editor
from engine.errors import ScarplineError
from engine.inventory import edits, outlines
from engine.inventory.outlines import Place
from engine.project import Item
from engine.text import tr
from gui.canvas import MapEvent, Tool
from gui.canvas.sketch import SketchTool, unsnapped
from gui.inventory.editing import Editing
from gui.inventory.vertices import GRAB_PIXELS, VertexTool
from gui.panels import Panel
from gui.widgets import ItemBox, command, plain_tip
from gui.workspace import Workspace

COLUMNS = 4
SNAP_FROM_PIXELS = 30
"""Shapes smaller than this on the screen would catch the pointer more often than they helped."""


class ToolPanel(Panel):
    chosen_changed = Signal()

    def __init__(self, ws: Workspace, editing: Editing, kind: str, title: str = "", about: str = "") -> None:
        super().__init__(ws, title, about)
        self.editing, self.items = editing, ItemBox([kind])
        self.items.setAccessibleName(tr("What to edit"))
        self.grid = QGridLayout()
        self.grid.setSpacing(4)
        self.commands: dict[str, QAction] = {}
        """By the names of their icons."""
        self._tools: dict[QAction, Tool] = {}
        self.items.activated.connect(lambda: ws.session.show(self.items.currentData()))
        ws.session.current_changed.connect(self.refresh_if_shown)
        ws.session.selection_changed.connect(self.chosen_changed)
        ws.canvas.tool_changed.connect(self._show_tool)
        editing.opened.connect(self.refresh_if_shown)

    @property
    def editor(self) -> Editor | None:
        return self.editing.ready(self.items.name())

    def chosen(self) -> list[int]:
        return self.editing.selected(self.items.name())

    def choose_at(self, event: MapEvent) -> None:
        self.ws.session.select(self.items.name(), self.near(event)[:1])

    def near(self, event: MapEvent) -> list[int]:
        """What lies under the pointer, before what only lies within reach of it."""
        point, editor = shapely.Point(event.x, event.y), self.editor
        found = editor.touching(point.buffer(GRAB_PIXELS * event.pixel, quad_segs=2)) if editor else []
        shapes = {id_: editor.features[id_].shape for id_ in found} if editor else {}
        return sorted(found, key=lambda id_: shapes[id_].distance(point) if shapes[id_].area else 0)

    def snap(self, event: MapEvent, besides: Collection[int] = ()) -> Place:
        """A neighbour's vertex, if one is within reach and Shift is not held."""
        editor, place = self.editor, unsnapped(event)
        if not editor or event.modifiers & Qt.KeyboardModifier.ShiftModifier:
            return place
        shapes = [editor.features[id_].shape for id_ in self.near(event) if id_ not in besides]
        if large := [shape for shape in shapes if shape.area > (SNAP_FROM_PIXELS * event.pixel) ** 2]:
            together = shapely.GeometryCollection(large)
            vertex, distance = outlines.nearest_vertex(together, place)
            if distance <= GRAB_PIXELS * event.pixel:
                return tuple(shapely.get_coordinates(together)[vertex])
        return place

    def change(self, plan: Callable[[Editor], edits.Edit], *, select: bool = False) -> None:
        if name := self.items.name():
            self.editing.change(name, self.problem, plan, select=select)

    def start(self, make: Callable[[], Item]) -> Item | None:
        self.problem.clear()
        try:
            item = make()
        except ScarplineError as error:
            self.problem.show_error(error)
            return None
        self.ws.session.show(item.name)
        return item

    def command_button(
        self, text: str, icon: str, key: str, tip: str, act: Callable[[], object]
    ) -> QToolButton:
        """The key works on the map, while this panel is shown."""
        action = self.commands[icon] = command(self, text, act, key, icon)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{tip} ({keys})"))
        made = QToolButton()
        made.setDefaultAction(action)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made

    def add_command(self, text: str, icon: str, key: str, tip: str, act: Callable[[], object]) -> QAction:
        made = self.command_button(text, icon, key, tip, act)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.grid.addWidget(made, *divmod(self.grid.count(), COLUMNS))
        return self.commands[icon]

    def add_tool(self, text: str, icon: str, key: str, tip: str, tool: Tool) -> None:
        def toggle() -> None:
            self.problem.clear()
            if (name := self.items.name()) and not self.ws.canvas.layers.is_visible(name):
                self.ws.canvas.layers.present(name)
            if action.isChecked():  # The tree, where they could be taken off, is about to be hidden.
                self.ws.canvas.layers.clear_results()
            self.ws.canvas.set_tool(tool if action.isChecked() else None)

        action = self.add_command(text, icon, key, tip, toggle)
        action.setCheckable(True)
        self._tools[action], tool.wants_large_map = tool, True

    def add_shaping_tools(self) -> None:
        reshape = SketchTool(
            tr("Draw the new edge: it must cross the outline at both its ends."),
            partial(self._along, edits.reshape),
        )
        self.add_tool(tr("Vertices"), "vertex", "V", tr("Move, add and remove vertices"), VertexTool(self))
        self.add_tool(tr("Reshape"), "reshape", "R", tr("Redraw a part of an outline"), reshape)

    def outline_tool(self, drawn: Callable[[list[Place]], object]) -> Tool:
        invitation = tr(
            "Click the corners, or drag all the way around. Drag with the right button to move the map."
        )
        return SketchTool(invitation, drawn, closed=True, snap=self.snap)

    def add_split_tool(self, tip: str) -> None:
        split = SketchTool(
            tr("Draw a line all the way across an outline."), partial(self._along, edits.split)
        )
        self.add_tool(tr("Split"), "split", "S", tip, split)

    def _crossed(self, editor: Editor, line: shapely.LineString) -> list[int]:
        """The outlines that a line meets; only the chosen ones, if it meets any of them."""
        met = [id_ for id_ in editor.touching(line) if editor.features[id_].shape.area]
        chosen = set(self.chosen())
        return [id_ for id_ in met if id_ in chosen] or met

    def refresh(self) -> None:
        self.items.fill(self.ws.project)
        if (current := self.ws.session.current) and current.kind in self.items.kinds:
            self.items.set_name(current.name)
        self.editing.history.setActive()
        if not set(self.commands.values()) <= set(self.ws.canvas.view.actions()):
            self.ws.canvas.view.addActions(list(self.commands.values()))
        self.editing.ready(self.items.name())
        self.chosen_changed.emit()

    def leave(self) -> None:
        for action in self.commands.values():
            self.ws.canvas.view.removeAction(action)
        self.put_down(*self._tools.values())

    def _along(self, edit: Callable[..., edits.Edit], places: list[Place]) -> None:
        line = shapely.LineString(places)
        self.change(lambda editor: edit(editor.features, self._crossed(editor, line), line), select=True)

    def _show_tool(self) -> None:
        for action, tool in self._tools.items():
            action.setChecked(tool is self.ws.canvas.tool)


class UnnumberedPanel(ToolPanel):
    """For shapes that have no ids on the map, so that the one in hand is kept here."""

    _chosen: Collection[int] = ()

    def chosen(self) -> list[int]:
        return [id_ for id_ in self._chosen if (editor := self.editor) and id_ in editor.features]

    def choose_at(self, event: MapEvent) -> None:
        self._chosen = self.near(event)[:1]
        self.chosen_changed.emit()
