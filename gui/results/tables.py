"""A data frame to read, sort and copy."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QTableView

from engine.figures.content import decimal_places
from engine.io.spreadsheet import inert
from engine.text import number, tr
from gui.widgets import LEFT, RIGHT, command, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
WIDEST_COLUMN = 340
MEASURED_ROWS = 40


def _plain_text(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float | np.floating):
        return np.format_float_positional(
            value, precision=7, unique=True, fractional=abs(float(value)) >= 1e6, trim="-"
        )
    return str(value)


def cell_text(value: Any) -> str:
    """As the reader would write it."""
    if isinstance(value, bool | np.bool_):
        return tr("yes") if value else tr("no")
    text = _plain_text(value)
    if text and isinstance(value, float | np.floating):
        return number(float(text), f".{len(text.partition('.')[2])}f")
    return text


class FrameModel(QAbstractTableModel):
    def __init__(self, frame: pd.DataFrame, parent: QObject) -> None:
        super().__init__(parent)
        self.frame = frame
        self.order = np.arange(len(frame))
        """The frame's position of each row shown."""
        self._columns = [frame.iloc[:, index].array for index in range(frame.shape[1])]
        self._sides = [RIGHT if column.dtype.kind in "iuf" else LEFT for column in self._columns]
        self._places = [
            decimal_places(column.to_numpy(float, na_value=np.nan)) if column.dtype.kind == "f" else None
            for column in self._columns
        ]

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def text(self, row: int, column: int) -> str:
        value, places = self._columns[column][self.order[row]], self._places[column]
        return cell_text(value) if places is None or pd.isna(value) else number(value, f".{places}f")

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return self._sides[index.column()]
        return plain_tip(self.text(index.row(), index.column())) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return self._sides[section]
        return str(self.frame.columns[section]) if role == Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.order = np.arange(len(self.frame))
        if 0 <= column < len(self._columns):
            values = pd.Series(self._columns[column])
            if values.dtype.kind == "O" and not isinstance(values.dtype, pd.CategoricalDtype):
                numbers = pd.to_numeric(values, errors="coerce")
                values = (
                    numbers if numbers.count() == values.count() else values.map(cell_text).str.casefold()
                )
            rising = order == Qt.SortOrder.AscendingOrder
            self.order = values.sort_values(ascending=rising, kind="stable").index.to_numpy()
        self.endResetModel()


class TableView(QTableView):
    row_chosen = Signal(int)
    """The position in the frame of the row that became current."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "plain")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        copy = command(self, tr("Copy"), self.copy, icon="copy")
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.rows = FrameModel(pd.DataFrame(), self)

    @property
    def frame(self) -> pd.DataFrame:
        return self.rows.frame

    def set_frame(self, frame: pd.DataFrame) -> None:
        """A frame with the same columns keeps the order that the user chose."""
        before, header = self.rows, self.horizontalHeader()
        if not before.frame.columns.equals(frame.columns):
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.rows = FrameModel(frame, self)
        self.rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.setModel(self.rows)
        before.deleteLater()
        self.fit_columns()

    def fit_columns(self) -> None:
        measure, model = self.fontMetrics().horizontalAdvance, self.model()
        rows = range(0, model.rowCount(), max(1, model.rowCount() // MEASURED_ROWS))
        for index in range(model.columnCount()):
            heading = model.headerData(index, Qt.Orientation.Horizontal)
            cells = (measure(model.data(model.index(row, index))) + 16 for row in rows)
            # Rows that were not measured may hold a digit or two more.
            spare = measure("00") * (rows.step > 1)
            self.setColumnWidth(
                index, min(max(measure(heading) + 28, max(cells, default=0) + spare), WIDEST_COLUMN)
            )

    def shown_frame(self, rows: list[int]) -> pd.DataFrame:
        """These rows as they are shown, or all."""
        return self.frame.iloc[self.rows.order[rows] if rows else self.rows.order]

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row():
            self.row_chosen.emit(int(self.rows.order[current.row()]))

    def copy(self) -> None:
        """The selected rows, or all, as a spreadsheet pastes them."""
        spans: Any = self.selectionModel().selection() if self.model() else []
        chosen = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        frame = self.shown_frame(chosen).map(inert).rename(columns=inert)
        QApplication.clipboard().setText(frame.to_csv(sep="\t", index=False, lineterminator="\n"))
