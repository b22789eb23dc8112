"""A table that stays quick with tens of thousands of rows selected."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QTableView

from gui.results.tables import Index, TableView

MOST_MARKED_RUNS = 500
"""Qt paints slowly with more separate runs of selected rows than this."""
Flag = QItemSelectionModel.SelectionFlag


class LongTable(TableView):
    """Its model is not a data frame's, and words only the rows in view."""

    def __init__(self, model: QAbstractTableModel) -> None:
        super().__init__()
        self.setModel(model)
        # Or the header would ask each selected cell whether its whole column is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def chosen_rows(self) -> np.ndarray:
        marked = self.selectionModel().selection()
        spans = [np.arange(span.top(), span.bottom() + 1) for span in map(marked.at, range(marked.count()))]
        return np.unique(np.concatenate([np.empty(0, int), *spans]))

    def mark_rows(self, rows: np.ndarray) -> None:
        model, marked = self.model(), QItemSelection()
        starts = np.flatnonzero(np.diff(rows) > 1)[:MOST_MARKED_RUNS] + 1
        for run in np.split(rows, starts)[:MOST_MARKED_RUNS]:
            if len(run):
                marked.select(model.index(run[0], 0), model.index(run[-1], model.columnCount() - 1))
        self.selectionModel().select(marked, Flag.ClearAndSelect)
        if len(rows) and self.currentIndex().row() not in rows:
            first = model.index(rows[0], max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(first, Flag.NoUpdate)

    def currentChanged(self, current: Index, previous: Index) -> None:
        QTableView.currentChanged(self, current, previous)
