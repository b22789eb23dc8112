"""The tools for scarps and cracks, and for tracing units, faults and houses."""

from collections.abc import Callable
from functools import partial

import shapely
from PySide6.QtWidgets import QComboBox

from engine.editing import Editor
from engine.editing.drawings import start_drawing
from engine.errors import InputError
from engine.inventory import edits, outlines
from engine.inventory.outlines import Place
from engine.project import Item
from engine.steps.trace import made_from
from engine.text import sentences, tr
from engine.workflow.kinds import LINES, TRACING
from engine.workflow.kinds.drawings import LINE_TYPE, UNIT_NAME, DrawingRecord, Theme
from engine.workflow.registry import describe
from gui.canvas import MapEvent
from gui.canvas.sketch import ClickTool, SketchTool
from gui.inventory.captions import Captions
from gui.inventory.editing import Editing
from gui.inventory.tool_panel import UnnumberedPanel
from gui.inventory.vertices import VertexTool
from gui.widgets import ComboBox, button, label, labelled, restyle, row
from gui.workspace import Workspace


class DrawingPanel(UnnumberedPanel):
    """A project has one drawing of each theme, which begins with its first shape."""

    def __init__(self, ws: Workspace, editing: Editing, kind: str, title: str, about: str = "") -> None:
        super().__init__(ws, editing, kind, title, about)
        self.items.setParent(self)
        self.items.hide()

    def drawing(self, theme: Theme) -> Item | None:
        items = self.ws.project.of_kind(*self.items.kinds)
        return next((item for item in items if item.read(DrawingRecord).theme == theme), None)

    def draw(self, theme: Theme, plan: Callable[[], edits.Edit]) -> None:
        if item := self.drawing(theme) or self.start(partial(start_drawing, self.ws.project, theme)):
            self.items.set_name(item.name)
            self.change(lambda _: plan())

    def line_tool(self, theme: Theme, **values: str) -> SketchTool:
        return SketchTool(
            tr("Click along the line, or drag along it. Drag with the right button to move the map."),
            lambda places: self.draw(theme, partial(edits.draw, shapely.LineString(places), **values)),
        )

    def delete_tool(self) -> ClickTool:
        def delete(event: MapEvent) -> None:
            edit = edits.delete(self.near(event)[:1])
            self.change(lambda _: edit)

        return ClickTool(tr("Click the shape to delete."), delete)


class LinesPanel(DrawingPanel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws, editing, LINES.name, tr("Scarps and cracks"))
        scarp, crack = (self.line_tool("lines", **{LINE_TYPE: kind}) for kind in ("scarp", "crack"))
        self.add_tool(tr("Scarp"), "scarp", "L", tr("Draw a scarp as a line"), scarp)
        self.add_tool(tr("Crack"), "crack", "K", tr("Draw a crack as a line"), crack)
        self.add_tool(tr("Edit line"), "vertex", "E", tr("Move, add and remove vertices"), VertexTool(self))
        self.add_tool(tr("Erase"), "remove", "X", tr("Delete a line"), self.delete_tool())
        self.body.addLayout(self.grid)

    def refresh(self) -> None:
        super().refresh()
        for icon in ("vertex", "remove"):
            self.commands[icon].setEnabled(self.items.count() > 0)


class TracePanel(DrawingPanel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws, editing, TRACING.name, tr("Trace from the map"))
        self.theme, self.unit = ComboBox(), ComboBox()
        self.theme.set_choices(
            {"units": tr("Geological units"), "faults": tr("Faults"), "houses": tr("Houses")}
        )
        self.theme.activated.connect(self._theme_chosen)
        self.unit.setEditable(True)
        self.unit.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.unit.setCompleter(None)  # type: ignore[arg-type]  # It would turn the symbol Pz into PZ.
        self._unit_row, self._state = labelled(tr("Name of the unit"), self.unit), label(role="muted")
        self._names, self._followed = Captions(ws.canvas.view), ""
        house = ClickTool(
            tr("Click on each house."),
            lambda e: self.draw("houses", partial(edits.draw, shapely.Point(e.x, e.y))),
        )
        rename = ClickTool(tr("Click an outline to give it the name in the panel."), self._rename)
        self.add_tool(tr("Outline"), "polygon", "O", tr("Draw an outline"), self.outline_tool(self._outline))
        self.add_tool(tr("Line"), "line", "L", tr("Draw a fault"), self.line_tool("faults"))
        self.add_tool(tr("Point"), "point", "P", tr("Mark a house with a point"), house)
        self.add_tool(tr("Delete"), "remove", "D", tr("Delete a shape"), self.delete_tool())
        self.add_shaping_tools()
        self.add_split_tool(tr("Cut an outline in two"))
        self.add_tool(tr("Name"), "edit", "N", tr("Give an outline the unit's name"), rename)
        self.use_button = button("", self._use, "run")
        for widget in (labelled(tr("What to trace"), self.theme), self._unit_row):
            self.body.addWidget(widget)
        self.body.addLayout(self.grid)
        self.body.addWidget(self._state)
        self.body.addWidget(row(self.use_button, None))
        ws.canvas.tool_changed.connect(self._uncover)

    def refresh(self) -> None:
        current = self.ws.session.current
        if current and TRACING.holds(current) and current.name != self._followed:
            self.theme.setCurrentIndex(self.theme.findData(TRACING.read(current).theme))
        self._followed = current.name if current else ""
        super().refresh()
        theme = self.theme.currentData()
        item = self.drawing(theme)
        self.items.setCurrentIndex(self.items.findData(item.name) if item else -1)
        offered = {"units": ["polygon"], "faults": ["line"], "houses": ["polygon", "point"]}[theme]
        if has_shapes := bool(item and TRACING.read(item).count):
            offered += ["remove", "vertex"] + ["reshape", "split", "edit"] * (theme == "units")
        for icon, action in self.commands.items():
            action.setEnabled(icon in offered)
        self._unit_row.setVisible(theme == "units")
        self._show_names(self.editor if theme == "units" else None)
        self._show_state(item if has_shapes else None)

    def leave(self) -> None:
        super().leave()
        self._names.set([])

    def _show_state(self, item: Item | None) -> None:
        project = self.ws.project
        made = made_from(project, item.name) if item else None
        is_current = bool(made and made.name not in self.ws.session.stale)
        if not item:
            state = tr("Choose a tool, and draw on the map. Every edit is saved at once.")
        elif not made:
            state = tr("No result uses this tracing yet.")
        elif is_current:
            state = tr("'{name}' is up to date.", name=made.name)
        else:
            state = tr("'{name}' is out of date.", name=made.name)
        self._state.setText(sentences(describe(project, item).verdict if item else None, state))
        restyle(self._state, "role", "warning" if item and not is_current else "muted")
        is_houses = self.theme.currentData() == "houses"
        self.use_button.setText(tr("Use as assets") if is_houses else tr("Use as a factor"))
        self.use_button.setEnabled(bool(item) and not is_current)

    def _show_names(self, editor: Editor | None) -> None:
        features = [feature for feature in editor.features.values() if feature.shape] if editor else []
        names, typed = [str(one.values.get(UNIT_NAME, "")) for one in features], self.unit.currentText()
        middles = (feature.shape.representative_point() for feature in features)
        self._names.set((middle.x, middle.y, name) for middle, name in zip(middles, names, strict=True))
        self.unit.set_choices({name: name for name in sorted(set(names))})
        if typed != self.unit.currentText():
            self.unit.setEditText(typed)

    def _uncover(self) -> None:
        """A factor that was made from the tracing would hide the map that is being traced."""
        if self.ws.canvas.tool in self._tools.values():
            for tracing in TRACING.items(self.ws.project):
                if made := made_from(self.ws.project, tracing.name):
                    self.ws.canvas.layers.set_visible(made.name, False)

    def _theme_chosen(self) -> None:
        self.ws.canvas.set_tool(None)
        self._chosen = []
        if item := self.drawing(self.theme.currentData()):
            self.ws.session.show(item.name)
        self.refresh()

    def _unit_name(self) -> str:
        return " ".join(self.unit.currentText().split())

    def _outline(self, places: list[Place]) -> None:
        theme = self.theme.currentData()
        # An outline is kept even without a name, which can be given later.
        values = {UNIT_NAME: self._unit_name() or self._new_name()} if theme == "units" else {}
        self.draw(theme, lambda: edits.draw(outlines.drawn_polygon(places), **values))

    def _new_name(self) -> str:
        names = (tr("Unit {number}", number=number) for number in range(1, self.unit.count() + 2))
        return next(name for name in names if self.unit.findData(name) < 0)

    def _rename(self, event: MapEvent) -> None:
        ids = self.near(event)[:1]
        if name := self._unit_name():
            self.change(lambda editor: edits.set_value(editor.features, ids, UNIT_NAME, name))
        else:
            self.problem.show_error(InputError(tr("The unit has no name."), tr("Type or choose one first.")))

    def _use(self) -> None:
        self.ws.canvas.set_tool(None)
        self.run_and_show(tr("Traced shapes"), "trace", {"tracing": self.items.name()})
