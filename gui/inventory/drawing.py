"""The panels that hand out the drawing tools, for landslides and for the surveyed area."""

from collections.abc import Callable
from functools import partial

import shapely
from PySide6.QtCore import Qt

from engine.editing import start_area, start_inventory
from engine.inventory import edits, outlines
from engine.inventory.outlines import Place
from engine.project import Item
from engine.text import sentences, tr
from engine.workflow.kinds import AREA, IMAGE, INVENTORY
from engine.workflow.registry import describe
from gui.canvas import MapEvent
from gui.canvas.sketch import ClickTool, SketchTool
from gui.inventory.attributes import ATTRIBUTES_TAB
from gui.inventory.editing import Editing
from gui.inventory.scar_tool import ScarTool
from gui.inventory.tool_panel import ToolPanel, UnnumberedPanel
from gui.widgets import button, label, plain_tip, row
from gui.workspace import Workspace

MERGED_AT_ONCE = 200
"""More landslides than this are merged off the window's thread."""


class DrawPanel(ToolPanel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws, editing, INVENTORY.name)
        new = button(tr("New"), self._start_inventory, "add")
        new.setToolTip(plain_tip(tr("Start an empty inventory")))
        self._state = label(role="muted")
        point = ClickTool(
            tr("Click on a landslide, near its crown."), lambda e: self._draw(lambda: shapely.Point(e.x, e.y))
        )
        outline = self.outline_tool(lambda places: self._draw(partial(outlines.drawn_polygon, places)))
        self.add_tool(tr("Outline"), "polygon", "O", tr("Draw a landslide's outline"), outline)
        self.add_tool(tr("Point"), "point", "P", tr("Mark a landslide with a point"), point)
        scar = ScarTool(self, lambda outline: self._draw(lambda: outline))
        self.add_tool(tr("From image"), "wand", "W", tr("Outline a scar in the image with one click"), scar)
        self.add_shaping_tools()
        self.add_split_tool(tr("Cut an outline into several landslides"))
        self.add_command(
            tr("Merge"), "merge", "M", tr("Make one landslide of the selected ones"), self._merge
        )
        self.add_command(tr("Delete"), "remove", "Del", tr("Delete the selected landslides"), self._delete)
        table = self.command_button(
            tr("Table"), "table", "T", tr("Show the attribute table"), self._show_table
        )
        table.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.items.setPlaceholderText(tr("No inventory yet"))
        self.body.addWidget(row(self.items, table, new))
        self.body.addWidget(self._state)
        self.body.addLayout(self.grid)
        self.chosen_changed.connect(self._enable)
        ws.session.selection_changed.connect(self._follow_selection)

    def refresh(self) -> None:
        super().refresh()
        item = self.ws.project.get(self.items.name() or "")
        if item is None:
            self._state.setText(tr("Choose Outline or Point, and draw the first landslide on the map."))
        elif item.recipe:
            self._state.setText(
                tr(
                    "This is the result of a step. Your first edit makes a copy. Running the step again "
                    "does not replace the copy."
                )
            )
        else:
            self._state.setText(
                sentences(
                    describe(self.ws.project, item).verdict,
                    tr("Every edit is saved at once; Ctrl+Z undoes it."),
                )
            )

    def _enable(self) -> None:
        chosen, exists = len(self.chosen()), self.items.name() is not None
        needs = dict.fromkeys(("vertex", "reshape", "split", "table"), exists)
        needs["wand"] = bool(IMAGE.items(self.ws.project))
        for icon, enabled in (needs | {"merge": chosen > 1, "remove": chosen > 0}).items():
            self.commands[icon].setEnabled(enabled)

    def _follow_selection(self) -> None:
        name = self.ws.session.selection.item
        if self.isVisible() and name != self.items.name() and self.items.findData(name) >= 0:
            self.ws.session.set_current(name)

    def _start_inventory(self) -> None:
        self.start(partial(start_inventory, self.ws.project))

    def _draw(self, shape: Callable[[], shapely.Geometry]) -> None:
        if self.items.name() is None:
            self._start_inventory()
        self.change(lambda _: edits.draw(shape()), select=True)

    def _merge(self) -> None:
        ids, name = self.chosen(), self.items.name()
        if name and len(ids) > MERGED_AT_ONCE:
            self.editing.change_in_job(
                name, self.problem, tr("Merging landslides"), partial(edits.merge, ids=ids)
            )
        else:
            self.change(lambda editor: edits.merge(editor.features, ids), select=True)

    def _delete(self) -> None:
        # In the middle of a sketch, the key is meant for its last point.
        if isinstance(tool := self.ws.canvas.tool, SketchTool) and tool.places:
            tool.take_back()
        else:
            edit = edits.delete(self.chosen())
            self.change(lambda _: edit)

    def _show_table(self) -> None:
        self.ws.session.set_current(self.items.name())
        self.ws.results.open_tab(ATTRIBUTES_TAB)


class AreaPanel(UnnumberedPanel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(
            ws,
            editing,
            AREA.name,
            tr("Or draw it"),
            tr("Draw the outline of the surveyed area, in one or more parts."),
        )
        self.add_tool(
            tr("Outline"),
            "polygon",
            "O",
            tr("Draw a part of the surveyed area"),
            self.outline_tool(self._draw),
        )
        self.add_shaping_tools()
        self.add_tool(
            tr("Delete"),
            "remove",
            "D",
            tr("Delete a part"),
            ClickTool(tr("Click the part to delete."), self._delete),
        )
        self.body.addWidget(self.items)
        self.body.addLayout(self.grid)

    def chosen(self) -> list[int]:
        ids = list(editor.features) if (editor := self.editor) else []
        return ids if len(ids) == 1 else super().chosen()

    def refresh(self) -> None:
        super().refresh()
        self.items.setVisible(self.items.count() > 1)
        for icon in ("vertex", "reshape", "remove"):
            self.commands[icon].setEnabled(self.items.count() > 0)

    def _draw(self, places: list[Place]) -> None:
        if self.items.name():
            self.change(lambda _: edits.draw(outlines.drawn_polygon(places)))
            return
        project = self.ws.project

        def begin() -> Item:
            return start_area(project, outlines.drawn_polygon(places))

        area = self.start(begin)

        def flip() -> None:
            nonlocal area
            if area and project.get(area.name):
                project.remove(area.name)
            area = None if area else self.start(begin)
            self.ws.session.refresh()

        if area:
            self.editing.record(tr("Draw outline"), flip)

    def _delete(self, event: MapEvent) -> None:
        ids, editor = self.near(event)[:1], self.editor
        if ids and editor and len(editor.features) == 1:
            self.ws.commands.remove(editor.item.name)
        else:
            self.change(lambda _: edits.delete(ids))
