"""What each column of a table or a layer is taken for."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QDialog

from engine.errors import ScarplineError
from engine.imports.columns import COLUMN_ROLES, change_columns
from engine.imports.options import NO_COLUMN, ColumnOptions, FieldOptions
from engine.imports.preview import FIRST_ROWS
from engine.io.text import all_encodings
from engine.io.vector import read_fields
from engine.project import Item
from engine.text import msg, tr
from engine.workflow.field_roles import field_roles
from engine.workflow.kinds.shapes import CleaningRecord, ColumnRecord
from gui.editors import ChoiceEditor
from gui.forms import SettingsForm
from gui.problems import ProblemBox
from gui.results.tables import TableView
from gui.threads import Latest
from gui.widgets import button, column, for_font, label, resize_on_screen, row
from gui.workspace import Workspace

ORDER = "x", "y", "shape", "zone", "date_field", "date_order", "type_field", "presence_field", "encoding"
NONE = msg("none")


class ColumnForm(SettingsForm):
    def __init__(self, names: Collection[str] = ORDER) -> None:
        super().__init__(ColumnOptions, only=())
        declared = ColumnOptions.declared()
        self.boxes: dict[str, ChoiceEditor] = {}
        for name in (name for name in ORDER if name in names):
            setting = replace(declared[name], labels={NO_COLUMN: NONE, **declared[name].labels})
            self.boxes[name] = ChoiceEditor(setting)
            self.add(setting, self.boxes[name])
        if "encoding" in self.boxes:
            self.boxes["encoding"].offer(all_encodings())

    def show_columns(self, headings: Sequence[str], taken: ColumnRecord) -> None:
        """Each list names the column that is taken while the user chooses none."""
        with QSignalBlocker(self):
            for name in self.boxes.keys() & COLUMN_ROLES:
                box = self.boxes[name]
                box.offer(list(dict.fromkeys([*headings, NO_COLUMN])))
                box.name_automatic(None if box.value() else getattr(taken, name) or str(NONE))

    def headed(self, rows: pd.DataFrame, taken: ColumnRecord) -> pd.DataFrame:
        """The columns that have a meaning come first, with it under their names."""
        roles = {
            getattr(taken, name): self.declared[name].label for name in self.boxes if name in COLUMN_ROLES
        }
        first = [name for name in roles if name in rows]
        names = {name: f"{name}\n{roles[name]}" for name in first}
        return rows[[*first, *rows.columns.drop(first)]].rename(columns=names)


class ColumnsDialog(QDialog):
    """For an inventory that is already in the project."""

    def __init__(self, ws: Workspace, item: Item) -> None:
        super().__init__(ws)
        self._ws, self._item, self._rows, self._taken = ws, item, pd.DataFrame(), ColumnRecord()
        self.setWindowTitle(tr("Date and type of '{name}'", name=item.name))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, QSize(for_font(self, 680), 480))
        self.form, self.table, self.problem = ColumnForm(FieldOptions.model_fields), TableView(), ProblemBox()
        self.table.setAccessibleName(tr("First rows"))
        self.save_button = button(tr("Save"), self._save, primary=True)
        layout = column(self, margin=16)
        layout.addWidget(
            label(tr("Every step uses these columns. After a change, update the results."), "muted")
        )
        layout.addWidget(self.form)
        layout.addWidget(self.problem)
        layout.addWidget(self.table, 1)
        layout.addWidget(row(None, self.save_button, button(tr("Cancel"), self.reject)))
        self.form.changed.connect(self._show_rows)
        project = ws.project

        def read(_: object) -> tuple[pd.DataFrame, ColumnRecord]:
            table = read_fields(project.path(item))
            roles = field_roles(project, [item], table)
            dated, typed = (", ".join(fields) for fields in (roles.dates, roles.types))
            return table[:FIRST_ROWS], ColumnRecord(date_field=dated, type_field=typed)

        Latest(self).run(read, lambda found: self._show(*found), self.problem.show_error)

    def _show(self, rows: pd.DataFrame, taken: ColumnRecord) -> None:
        self._rows, self._taken = rows, taken
        self.form.show_columns(list(rows), taken)
        if own := self._item.read(CleaningRecord).columns:
            self.form.set_values({name: getattr(own, name) or NO_COLUMN for name in own.chosen})
        self._show_rows()

    def _show_rows(self) -> None:
        chosen = {name: value for name, value in self.form.values().items() if value}
        self.table.set_frame(self.form.headed(self._rows, self._taken.model_copy(update=chosen)))

    def _save(self) -> None:
        project, name, values = self._ws.project, self._item.name, self.form.values()
        self.setEnabled(False)
        job = self._ws.jobs.start(
            tr("Saving the columns"),
            lambda progress: change_columns(project, name, FieldOptions.parse(values)),
            lambda _: self.accept(),
            self._failed,
        )
        job.ended.connect(self._enable)

    def _failed(self, error: ScarplineError) -> None:
        if not self.form.show_error(error):
            self.problem.show_error(error)

    def _enable(self) -> None:
        self.setEnabled(True)

    def reject(self) -> None:
        """Not while it saves, since the job reports to this dialog."""
        if self.isEnabled():
            super().reject()
