"""The attribute table of the current inventory, linked to the map."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit

from engine.editing.search import is_condition
from engine.errors import ScarplineError
from engine.text import tr, trn
from engine.workflow.kinds import INVENTORY
from gui import theme
from gui.inventory.attribute_model import OWN_COLUMNS, AttributeModel
from gui.inventory.editing import Editing
from gui.inventory.long_table import LongTable
from gui.panels import Panel
from gui.results.tables import Index
from gui.threads import Latest
from gui.widgets import button, label, plain_tip, row
from gui.workspace import Workspace

ATTRIBUTES_TAB = "attributes"
TYPING_MS = 250


class AttributeView(LongTable):
    def __init__(self, model: AttributeModel) -> None:
        super().__init__(model)
        self.attributes = model
        self.setAccessibleName(tr("Attribute table"))
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)

    def shown_frame(self, rows: list[int]) -> pd.DataFrame:
        model, columns = self.attributes, range(self.attributes.columnCount())
        ids = (model.ids[rows] if rows else model.ids).tolist()
        cells = [[model.value(id_, column) for column in columns] for id_ in ids]
        return pd.DataFrame(cells, columns=list(map(model.heading, columns)), dtype=object)


class AttributePanel(Panel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws)
        self._editing, self._searching = editing, Latest(self)
        self._marking = False
        self._headings: list[str] | None = None
        self.model = AttributeModel(self, self._typed)
        self.view = AttributeView(self.model)
        self.filter = QLineEdit(placeholderText=tr("Words, or a condition: year >= 2010"))
        self.filter.setAccessibleName(tr("Filter"))
        self.filter.setClearButtonEnabled(True)
        self.filter.addAction(theme.icon("filter", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.only_selected, self.count = QCheckBox(tr("Selected only")), label(role="muted", wrap=False)
        self._keep = button(tr("Keep as inventory"), self._keep_filtered)
        self._keep.setToolTip(
            plain_tip(tr("Make a new inventory of the landslides that meet this condition"))
        )
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MS)
        select_all = button(tr("Select all"), self._select_shown)
        select_all.setToolTip(plain_tip(tr("Select on the map all the landslides that the table lists")))
        bar = row(self.filter, self._keep, self.only_selected, self.count, select_all)
        bar.setContentsMargins(6, 4, 6, 0)
        self.body.setSpacing(4)
        for widget in (bar, self.problem, self.view):
            self.body.addWidget(widget)
        self._keep.hide()
        self._pause.timeout.connect(self._search)
        self.filter.textChanged.connect(lambda: self._pause.start())
        self.only_selected.toggled.connect(self._search)
        self.model.order_changed.connect(self._search)
        self.model.modelReset.connect(self._rows_changed)
        self.view.selectionModel().selectionChanged.connect(self._rows_selected)
        self.view.doubleClicked.connect(self._zoom)
        ws.session.selection_changed.connect(self._selection_changed)
        editing.opened.connect(self.refresh_if_shown)
        editing.edited.connect(self._edited)

    @property
    def _name(self) -> str:
        return self.model.editor.item.name if self.model.editor else ""

    def refresh(self) -> None:
        current = self.ws.session.current
        editor = self._editing.ready(current.name) if current and INVENTORY.holds(current) else None
        if editor is not self.model.editor:
            self.model.show_rows(editor, ())
            self._search()

    def leave(self) -> None:
        """Hidden, the table follows no edits."""
        self._searching.cancel()
        self.model.show_rows(None, ())

    def _search(self) -> None:
        editor, text = self.model.editor, self.filter.text().strip()
        self._searching.cancel()
        self._keep.hide()
        self.problem.clear()
        if not editor:
            return
        among = self._editing.selected(self._name) if self.only_selected.isChecked() else None
        rows = self.model.rows_for(text, among)

        def found(ids: list[int]) -> None:
            self.model.show_rows(editor, ids)
            self.view.scrollToTop()
            self._keep.setVisible(bool(ids) and is_condition(text) and among is None)

        self._searching.run(lambda _: rows(), found, self._refused)

    def _refused(self, error: ScarplineError) -> None:
        self.model.show_rows(self.model.editor, ())
        self.problem.show_error(error)

    def _edited(self, name: str, ids: set[int]) -> None:
        if name == self._name:
            self.model.follow(ids)
            if self._searching.busy:
                self._search()

    def _typed(self, id_: int, field: str, text: str) -> None:
        # An edit may reset the model, which must not happen while Qt is still closing the cell.
        change = partial(
            self._editing.change, self._name, self.problem, lambda e: e.typed([id_], field, text)
        )
        QTimer.singleShot(0, self, change)

    def _rows_changed(self) -> None:
        editor = self.model.editor
        total, shown = len(editor.features) if editor else 0, self.model.rowCount()
        if shown == total:
            self.count.setText(trn("{count:,} row", "{count:,} rows", total))
        else:
            self.count.setText(tr("{shown:,} of {total:,}", shown=shown, total=total))
        if shown and self.model.fields != self._headings:
            self._headings = self.model.fields
            self.view.fit_columns()
        self._mark()
        # Once the rows have been laid out.
        QTimer.singleShot(0, self, lambda: self.view.scrollTo(self.view.currentIndex()))

    def _selection_changed(self) -> None:
        if self._marking or not self.model.editor:
            return
        if self.only_selected.isChecked():
            self._search()
        else:
            self._mark()

    def _mark(self) -> None:
        selection = self.ws.session.selection
        ids = list(selection.ids) if selection.item == self._name else []
        self._marking = True
        self.view.mark_rows(np.flatnonzero(np.isin(self.model.ids, ids)))
        self._marking = False

    def _rows_selected(self) -> None:
        if self._marking:
            return
        ids, editor = self.model.ids[self.view.chosen_rows()].tolist(), self.model.editor
        self._marking = True
        self.ws.session.select(self._name, ids)
        self._marking = False
        if editor and len(ids) == 1 and (shape := editor.features[ids[0]].shape):
            left, bottom, right, top = self.ws.canvas.bounds()
            if not (left < (middle := shape.centroid).x < right and bottom < middle.y < top):
                self.ws.canvas.view.look_at(middle.x, middle.y, self.ws.canvas.pixel())

    def _zoom(self, cell: Index) -> None:
        if cell.column() < len(OWN_COLUMNS):
            self.ws.canvas.zoom_to_selection()

    def _select_shown(self) -> None:
        self.ws.session.select(self._name, self.model.ids.tolist())

    def _keep_filtered(self) -> None:
        settings = {"inventories": [self._name], "where": self.filter.text().strip()}
        self.run_and_show(tr("Filtering the inventory"), "combine", settings, new_name="filtered")
