"""An open inventory as rows and columns."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from engine.editing import Editor
from engine.editing.search import find_landslides, in_order
from engine.inventory.edits import Features
from engine.text import msg
from gui.results.tables import LEFT, RIGHT, TOP, Index, Role, cell_text
from gui.widgets import plain_tip

OWN_COLUMNS = (msg("Landslide"), msg("Area (m²)"))
FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = FIXED | Qt.ItemFlag.ItemIsEditable


def value_text(value: Any, kind: str) -> str:
    """A value of a field of the SQL type `kind`, as it would be typed."""
    if value is not None and kind == "BOOLEAN":
        return cell_text(bool(value))
    if isinstance(value, str) and kind == "DATETIME":
        return value.removesuffix(".000").removesuffix("T00:00:00")
    return cell_text(value)


class AttributeModel(QAbstractTableModel):
    """An edit leaves rows where they are, and puts new ones last, until the next sort or filter."""

    order_changed = Signal()

    def __init__(self, parent: QObject, typed: Callable[[int, str, str], None]) -> None:
        super().__init__(parent)
        self._typed = typed
        self.editor: Editor | None = None
        self.ids = np.empty(0, np.int64)
        self.fields: list[str] = []
        self._sorting = -1, False

    def show_rows(self, editor: Editor | None, ids: Collection[int]) -> None:
        self.beginResetModel()
        self.editor, self.fields = editor, list(editor.fields) if editor else []
        self.ids = np.array(ids, np.int64)
        self.endResetModel()

    def follow(self, edited: set[int]) -> None:
        assert self.editor
        present = [id_ for id_ in sorted(edited) if id_ in self.editor.features]
        gone, new = list(edited.difference(present)), np.array(present, np.int64)
        new = new[~np.isin(new, self.ids)]
        if gone or len(new) or self.fields != list(self.editor.fields):
            self.beginResetModel()
            self.ids, self.fields = np.r_[self.ids[~np.isin(self.ids, gone)], new], list(self.editor.fields)
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.ids) - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(OWN_COLUMNS) + len(self.fields)

    def heading(self, column: int) -> str:
        return str((*OWN_COLUMNS, *self.fields)[column])

    def value(self, id_: int, column: int) -> Any:
        assert self.editor
        return _value(id_, column, self.editor.features, self.editor.areas, self.fields)

    def text(self, row: int, column: int) -> str:
        return value_text(self.value(int(self.ids[row]), column), self._kind(column))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return self._side(index.column())
        return plain_tip(self.text(index.row(), index.column())) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return self._side(section)
        return self.heading(section) if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if index.column() >= len(OWN_COLUMNS) else FIXED

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.text(index.row(), index.column()):
            self._typed(int(self.ids[index.row()]), self.heading(index.column()), value)
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self.order_changed.emit()

    def rows_for(self, text: str, among: Collection[int] | None) -> Callable[[], list[int]]:
        """The work of filtering and sorting the landslides as they are now, for another thread to do."""
        assert self.editor
        features, areas, fields = self.editor.features.copy(), self.editor.areas, list(self.editor.fields)
        column, descending = self._sorting

        def work() -> list[int]:
            ids = sorted(features if among is None else among)
            if text and ids:
                ids = find_landslides({id_: features[id_] for id_ in ids}, fields, text)
            if not 0 <= column < len(OWN_COLUMNS) + len(fields):
                return ids
            return in_order({id_: _value(id_, column, features, areas, fields) for id_ in ids}, descending)

        return work

    def _kind(self, column: int) -> str:
        if column < len(OWN_COLUMNS) or not self.editor:
            return "INTEGER"
        return self.editor.fields.get(self.heading(column), "TEXT")

    def _side(self, column: int) -> Qt.AlignmentFlag:
        return LEFT if self._kind(column).startswith(("TEXT", "DATE", "BOOL")) else RIGHT


def _value(id_: int, column: int, features: Features, areas: Mapping[int, float], fields: list[str]) -> Any:
    if column >= len(OWN_COLUMNS):
        return features[id_].values.get(fields[column - len(OWN_COLUMNS)])
    return (round(areas[id_]) if areas[id_] else None) if column else id_
