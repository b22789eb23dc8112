"""Set the zone of some ground by drawing it."""

from collections.abc import Callable
from datetime import date

import shapely
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from engine.editing.overrides import (
    add_overrides,
    checked_override,
    class_names,
    listed_overrides,
    remove_override,
)
from engine.errors import ScarplineError
from engine.inventory.outlines import Place
from engine.progress import Progress
from engine.text import tr
from engine.workflow.kinds import ZONING
from engine.workflow.runner import update
from gui import dialogs
from gui.canvas.sketch import SketchTool
from gui.panels import Panel
from gui.widgets import ComboBox, button, for_font, labelled, row
from gui.workspace import Workspace

ROLE = Qt.ItemDataRole.UserRole


class OverridesPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        about = tr(
            "To correct the zone of an area, give a reason and draw the area. Overrides stay when the "
            "zoning is made again, and the report lists them."
        )
        super().__init__(ws, tr("Set a zone by hand"), about)
        self.zone, self.reason = ComboBox(), QLineEdit()
        self.author = QLineEdit(ws.project.manifest.details.get("author", ""))
        self.day = QLineEdit(date.today().isoformat())
        self.tool = SketchTool(tr("Click or drag around the area."), self._drawn, closed=True)
        self.draw_button = button(tr("Draw the area"), self._begin, "add", primary=True)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Overrides"))
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(for_font(self, 150))
        self.remove_button = button(tr("Remove"), self._remove, "remove")
        fields = {
            tr("Zone"): self.zone,
            tr("Reason"): self.reason,
            tr("Author"): self.author,
            tr("Date"): self.day,
        }
        for caption, field in fields.items():
            self.body.addWidget(labelled(caption, field))
        for widget in (row(self.draw_button, None), self.problem, self.list, row(self.remove_button, None)):
            self.body.addWidget(widget)
        self.list.currentItemChanged.connect(self._show_chosen)

    def refresh(self) -> None:
        names = class_names(self.ws.project)[::-1]
        self.zone.set_choices(dict(zip(names, names, strict=True)))
        self.list.clear()
        for number, text, bounds in listed_overrides(self.ws.project):
            entry = QListWidgetItem(text, self.list)
            entry.setData(ROLE, (number, bounds))
        self.list.setVisible(bool(self.list.count()))
        self.remove_button.setVisible(bool(self.list.count()))
        self._show_chosen()

    def leave(self) -> None:
        self.put_down(self.tool)

    def _entered(self) -> tuple[str, str, str, str]:
        return self.zone.currentData(), self.reason.text(), self.author.text(), self.day.text()

    def _begin(self) -> None:
        """Checks first, so that no drawing is lost to an empty field."""
        self.problem.clear()
        try:
            checked_override(self.ws.project, *self._entered())
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self.ws.canvas.set_tool(self.tool)

    def _drawn(self, places: list[Place]) -> None:
        if len(places) > 2:
            project, entered = self.ws.project, self._entered()
            self.leave()
            self._change(lambda: add_overrides(project, [shapely.Polygon(places)], *entered))

    def _remove(self) -> None:
        project, entry = self.ws.project, self.list.currentItem()
        number = entry.data(ROLE)[0]
        if dialogs.confirm(self, tr("Remove this override?"), entry.text(), tr("Remove")):
            self._change(lambda: remove_override(project, number))

    def _change(self, act: Callable[[], object]) -> None:
        project, zoning = self.ws.project, self.ws.session.latest(ZONING.name)

        def work(progress: Progress) -> None:
            act()
            if zoning:
                update(project, progress, zoning.name)

        def done(_: None) -> None:
            self.reason.clear()
            if zoning:
                self.ws.session.show(zoning.name)

        self.problem.clear()
        self.ws.jobs.start(tr("Zoning"), work, done, self.problem.show_error)

    def _show_chosen(self) -> None:
        self.remove_button.setEnabled((entry := self.list.currentItem()) is not None)
        if entry:
            self.ws.canvas.zoom_to(tuple(entry.data(ROLE)[1]), margin=1)
