"""The field of a setting that holds a table."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from engine.text import tr
from engine.workflow.settings import Setting
from gui.editors import MOST_ROWS, ChoiceEditor, TextEditor
from gui.widgets import column, for_font, icon_button, plain_tip, row

Cell = TextEditor | ChoiceEditor


class TableEditor(QWidget):
    """Each cell is the field that its column would have in a form."""

    changed = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._setting, self._columns = setting, list(setting.columns.values())
        self._rows: list[list[Cell]] = []
        self.table = QTableWidget(0, len(self._columns))
        self.table.setAccessibleName(str(setting.label))
        self.table.setTabKeyNavigation(False)
        for index, declared in enumerate(self._columns):
            heading = QTableWidgetItem(declared.heading)
            heading.setToolTip(plain_tip(declared.help))
            self.table.setHorizontalHeaderItem(index, heading)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(for_font(self, 56))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.add = icon_button("add", tr("Add a row"), self._add)
        self.remove = icon_button("remove", tr("Remove the row"), self._remove)
        self.up = icon_button("arrow-up", tr("Move the row up"), partial(self._move, -1))
        self.down = icon_button("arrow-down", tr("Move the row down"), partial(self._move, 1))
        layout = column(self, spacing=2)
        layout.addWidget(self.table)
        layout.addWidget(row(self.add, self.remove, self.up, self.down, None))
        self.setFocusProxy(self.table)
        self.table.currentCellChanged.connect(self._enable)
        self.set_value(())

    def cell(self, row: int, name: str) -> Cell:
        return self._rows[row][list(self._setting.columns).index(name)]

    def value(self) -> Any:
        """An empty cell without a default is left out, for the settings to ask for."""
        rows = tuple(
            {
                declared.name: value
                for declared, cell in zip(self._columns, cells, strict=True)
                if (value := cell.value()) is not ...
            }
            for cells in self._rows
        )
        return None if not rows and self._setting.optional else rows

    def set_value(self, value: Any, current: int = -1) -> None:
        with QSignalBlocker(self):
            self.table.setRowCount(0)
            self.table.setRowCount(len(value or ()))
            self._rows = [self._fill(index, dict(values)) for index, values in enumerate(value or ())]
        self.table.setCurrentCell(current, 0)
        shown = min(max(len(self._rows), 1), MOST_ROWS) * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + shown + 4)
        self._enable()
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The buttons act on the row that was last typed in."""
        if event.type() == QEvent.Type.FocusIn:
            for index, cells in enumerate(self._rows):
                if watched in cells:
                    self.table.setCurrentCell(index, cells.index(watched))
        return False

    def _fill(self, index: int, values: dict[str, Any]) -> list[Cell]:
        cells: list[Cell] = []
        for place, declared in enumerate(self._columns):
            chosen = declared.choices or declared.value_type is bool
            cell = ChoiceEditor(declared) if chosen else TextEditor(declared)
            cell.set_value(values.get(declared.name, None if declared.required else declared.default))
            cell.setAccessibleName(tr("{column}, row {row}", column=declared.label, row=index + 1))
            cell.setProperty("role", "cell")
            cell.changed.connect(self.changed)
            cell.installEventFilter(self)
            self.table.setCellWidget(index, place, cell)
            cells.append(cell)
        return cells

    def _add(self) -> None:
        self.set_value([*(self.value() or ()), {}], len(self._rows))
        self._rows[-1][0].setFocus()

    def _remove(self) -> None:
        rows, at = list(self.value()), self.table.currentRow()
        del rows[at]
        self.set_value(rows, min(at, len(rows) - 1))

    def _move(self, by: int) -> None:
        rows, at = list(self.value()), self.table.currentRow()
        rows.insert(at + by, rows.pop(at))
        self.set_value(rows, at + by)

    def _enable(self) -> None:
        at = self.table.currentRow()
        self.remove.setEnabled(at >= 0)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < self.table.rowCount() - 1)
