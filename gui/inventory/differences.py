"""The list of a merge's differences, with what was decided about each."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from engine.editing.merge_wording import what_happened
from engine.inventory.copies import Choice, CopiesCompared
from engine.text import msg, tr
from gui.inventory.long_table import LongTable
from gui.results.tables import LEFT, TOP, Index, Role
from gui.widgets import for_font

KEPT = {"mine": msg("Yours"), "theirs": msg("Theirs"), "both": msg("Both")}
HEADINGS = msg("Landslide"), msg("Difference"), msg("Keep")
WIDTHS = 80, 180, 60


class DifferenceModel(QAbstractTableModel):
    """The conflicts come first."""

    def __init__(self, comparison: CopiesCompared, parent: QObject) -> None:
        super().__init__(parent)
        self.differences = [*comparison.conflicts, *comparison.changes]
        self.choices: dict[int, Choice] = {}

    def choose(self, ids: Iterable[int], choice: Choice) -> None:
        self.choices |= dict.fromkeys(ids, choice)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def texts(self, row: int) -> tuple[str, str, str]:
        each = self.differences[row]
        undecided = tr("Decide") if each.disputed else ""
        kept = str(KEPT[self.choices[each.id]]) if each.disputed and each.id in self.choices else undecided
        return str(each.id), what_happened(each), kept

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.differences)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self.texts(index.row())[index.column()] if role == Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        return {Role.DisplayRole: str(HEADINGS[section]), Role.TextAlignmentRole: LEFT}.get(Role(role))


class DifferenceList(LongTable):
    def __init__(self, model: DifferenceModel) -> None:
        super().__init__(model)
        self._texts = model.texts
        self.setAccessibleName(tr("Differences"))
        self.setSortingEnabled(False)
        self.horizontalHeader().setStretchLastSection(True)
        for place, width in enumerate(WIDTHS):
            self.setColumnWidth(place, for_font(self, width))
        self.setFixedWidth(for_font(self, sum(WIDTHS) + 30))

    def shown_frame(self, rows: list[int]) -> pd.DataFrame:
        texts = map(self._texts, rows or range(self.model().rowCount()))
        return pd.DataFrame(texts, columns=list(map(str, HEADINGS)))
