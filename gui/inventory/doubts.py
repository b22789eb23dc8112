"""The check of an inventory, and its doubts: each a click from its place and from its fix."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from shapely import Geometry

from engine.editing import stand_in
from engine.editing.dismissals import dismissed, set_dismissed
from engine.errors import ScarplineError
from engine.inventory import ID
from engine.inventory.doubts import can_mend, marked_areas, mend, still_standing
from engine.io.vector import read_fields
from engine.project import Item
from engine.steps.check.content import doubt_labels
from engine.steps.check.wording import DOUBT_WORDS, finding_text, mended_text
from engine.text import sentences, tr, trn
from engine.workflow.dem import dem_reader
from engine.workflow.kinds import DOUBTS, INVENTORY
from gui.inventory.editing import Editing
from gui.panels import Panel, StepPanel
from gui.results.tables import TableView
from gui.threads import Latest
from gui.widgets import button, label, row
from gui.workspace import Workspace

LIST_HEIGHT = 170
CONTEXT_METRES = 30
"""Shown around a doubt, so that even a speck is seen in its place."""


class CheckPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        about = tr("Looks for mapping mistakes that would mislead a model. It does not change the inventory.")
        super().__init__(ws, "check", "", about, tr("Check"), on_next=False)

    def values(self) -> dict[str, Any]:
        """Once a step's result has been mended in a copy, it is the copy that is checked."""
        values = super().values()
        name = values["inventory"] or getattr(self.ws.session.latest(INVENTORY.name), "name", None)
        own = name and stand_in(self.ws.project, name)
        return values | {"inventory": own} if own != name else values


class DoubtsPanel(Panel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws)
        self._editing, self._reading = editing, Latest(self)
        self._item: Item | None = None
        self._doubts: pd.DataFrame | None = None
        self._open = pd.DataFrame()
        self.heading, self.finding = label(role="heading"), label()
        self.table = TableView()
        self.table.setAccessibleName(tr("Doubts"))
        self.table.setFixedHeight(LIST_HEIGHT)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.row_chosen.connect(self._go_to)
        self.table.clicked.connect(self._go_to)
        self.fix_button, self.keep_button = (
            button(tr("Fix"), self._fix, primary=True),
            button(tr("Keep as it is"), self._keep),
        )
        self._actions = row(self.fix_button, self.keep_button, button(tr("Edit"), self._edit), None)
        for widget in (self.heading, self.table, self._actions, self.finding):
            self.body.addWidget(widget)
        editing.opened.connect(self.refresh_if_shown)

    @property
    def doubt(self) -> Any:
        index = self.table.currentIndex()
        rows = [self.table.rows.order[index.row()]] if index.isValid() else []
        return next(self._open.iloc[rows].itertuples(), None)

    @property
    def _inventory(self) -> str:
        return stand_in(self.ws.project, DOUBTS.read(self._item).inventory) if self._item else ""

    def refresh(self) -> None:
        project, item = self.ws.project, self.ws.session.latest(DOUBTS.name)
        if item != self._item:
            self._item, self._doubts = item, None
            self._reading.cancel()
            if item:
                self._reading.run(lambda _: _read(project.path(item)), self._arrive, self.problem.show_error)
        self._editing.history.setActive()
        name, doubts = self._inventory, self._doubts
        if doubts is None or not project.get(name):
            self.heading.setText("")
            self._list(pd.DataFrame({ID: [], "label": []}))
        elif editor := self._editing.ready(name):  # Until a new copy is open, the list keeps its place.
            stands = still_standing(doubts, editor.features, editor.areas)
            still = doubts[stands & ~doubts["mark"].isin(dismissed(project, name))]
            self.heading.setText(_left(len(still), name))
            self._list(still)

    def _arrive(self, doubts: pd.DataFrame) -> None:
        self._doubts = doubts
        self.refresh()

    def _list(self, still: pd.DataFrame) -> None:
        if not still.index.equals(self._open.index):
            self._open, position = still, self.table.currentIndex().row()
            self.table.set_frame(
                still[[ID, "label"]].set_axis([tr("Landslide"), tr("Doubt")], axis="columns")
            )
            if position >= 0 and len(still):
                self.table.selectRow(min(position, len(still) - 1))
        self.table.setVisible(not still.empty)
        self._describe()

    def _describe(self) -> None:
        doubt = self.doubt
        self._actions.setVisible(doubt is not None)
        self.heading.setVisible(bool(self.heading.text()))
        before_any = "" if self._item else tr("After a check, its doubts are listed here.")
        self.finding.setText(tr("Click a doubt to see it on the map.") if len(self._open) else before_any)
        if doubt:
            kind, shape = DOUBT_WORDS[doubt.doubt], self._shape_of(doubt)
            self.finding.setText(sentences(finding_text(doubt), kind.why))
            self.fix_button.setText(str(kind.fix))
            self.fix_button.setVisible(shape is None or can_mend(doubt.doubt, shape))

    def _shape_of(self, doubt: Any) -> Geometry | None:
        editor = self._editing.ready(self._inventory)
        feature = editor.features.get(doubt.landslide_id) if editor else None
        return feature.shape if feature else None

    def _go_to(self) -> None:
        if doubt := self.doubt:
            layers, ids = self.ws.canvas.layers, {doubt.landslide_id, doubt.other_id} - {0}
            if not layers.is_visible(self._inventory):
                layers.present(self._inventory)
            self.ws.session.select(self._inventory, ids)
            if shape := self._shape_of(doubt):
                self.ws.canvas.zoom_to(shape.envelope.buffer(CONTEXT_METRES).bounds, 0.3)
        self._describe()

    def _fix(self) -> None:
        doubt, ground = self.doubt, dem_reader(self.ws.project)
        subject = doubt.doubt, doubt.landslide_id, doubt.other_id
        said = sentences(mended_text(doubt.doubt, doubt.landslide_id), tr("Ctrl+Z undoes this."))
        self._editing.change(
            self._inventory,
            self.problem,
            lambda editor: mend(*subject, editor.features, ground),
            then=lambda: self.ws.session.say(said),
        )

    def _keep(self) -> None:
        flip = partial(self._toggle_kept, self._inventory, self.doubt.mark)
        self.problem.clear()
        try:
            flip()
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self._editing.record(tr("Keep as it is"), flip)

    def _toggle_kept(self, inventory: str, mark: str) -> None:
        set_dismissed(self.ws.project, inventory, dismissed(self.ws.project, inventory) ^ {mark})
        self.ws.session.refresh()

    def _edit(self) -> None:
        self.ws.session.set_current(self._inventory)
        self.ws.wizard.go("inventory", "draw")


def _read(path: Path) -> pd.DataFrame:
    doubts = read_fields(path)
    return doubts.assign(label=doubt_labels(doubts), area=marked_areas(doubts["mark"]))


def _left(count: int, inventory: str) -> str:
    if not count:
        return tr("No doubts left in '{inventory}'", inventory=inventory)
    return trn(
        "{count:,} doubt left in '{inventory}'",
        "{count:,} doubts left in '{inventory}'",
        count,
        inventory=inventory,
    )
