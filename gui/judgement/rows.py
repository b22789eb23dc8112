"""A narrow table of names, fields and figures."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.text import number, quantity, tr
from engine.training.profile import ClassCounts
from engine.workflow.settings import Setting
from gui.editors import TextEditor
from gui.widgets import for_font, plain_tip

MOST_ROWS = 8


class RowsTable(QTableWidget):
    def __init__(self, name: str, columns: Sequence[tuple[str, int]]) -> None:
        """Each column has a heading and a least width. Those of width 0 share the rest."""
        super().__init__(0, len(columns))
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels([heading for heading, _ in columns])
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        for index, (_, width) in enumerate(columns):
            header.setSectionResizeMode(
                index, QHeaderView.ResizeMode.Fixed if width else QHeaderView.ResizeMode.Stretch
            )
            self.setColumnWidth(index, max(for_font(self, width), header.sectionSizeHint(index)))

    def set_names(self, names: Sequence[str]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(names))
        for row, name in enumerate(names):
            self.put(row, 0, name, name)
        rows = min(len(names), MOST_ROWS) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 4)

    def put(self, row: int, column: int, text: str, tip: str = "") -> None:
        cell = QTableWidgetItem(text)
        cell.setToolTip(plain_tip(tip))
        if column:
            cell.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setItem(row, column, cell)

    def put_field(self, row: int, setting: Setting, value: object) -> TextEditor:
        """In the second column."""
        field, name = TextEditor(setting), self.item(row, 0)
        field.setProperty("role", "cell")
        field.setPlaceholderText("…")
        field.setAccessibleName(
            tr("{label}: {value}", label=setting.label, value=name.text() if name else "")
        )
        field.set_value(value)
        self.setCellWidget(row, 1, field)
        return field

    def put_counts(self, counts: ClassCounts) -> None:
        """In the third and fourth columns: the share of the slopes, and the landslide density."""
        self.setColumnHidden(3, not counts.landslides.any())
        for row, density in enumerate(counts.density):
            tip = tr(
                "Landslides: {count:,.1f}, on {km2:,.2f} km².",
                count=counts.landslides[row],
                km2=counts.km2[row],
            )
            self.put(row, 2, number(counts.share[row], ".0%"), tip)
            self.put(
                row,
                3,
                "" if math.isnan(density) else quantity(round(density, 2), ""),
                tip,
            )


def count_columns() -> list[tuple[str, int]]:
    return [(tr("Slopes"), 50), (tr("Per km²"), 58)]
