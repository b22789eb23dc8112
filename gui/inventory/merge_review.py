"""What a merge would change, with the two versions of each landslide side by side."""

from functools import partial

import shapely
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.editing.merge_wording import not_merged, side_by_side, summary
from engine.figures.palette import BLUE, GREY, VERMILION
from engine.inventory.copies import Choice, CopiesCompared, Difference
from engine.inventory.edits import Feature
from engine.text import tr, trn
from gui.inventory.differences import KEPT, DifferenceList, DifferenceModel
from gui.panels.fitting import fitted_paths
from gui.widgets import button, column, for_font, label, resize_on_screen, row

MARGIN = 10


class Sketch(QWidget):
    """One version's shape over the other's dashed outline, so that both sketches have one scale."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self._colour = QColor(colour)
        self._shapes: list[shapely.Geometry] = []
        self.setMinimumHeight(170)

    def show_shapes(self, own: Feature | None, other: Feature | None) -> None:
        self._shapes = [each.shape if each else shapely.Polygon() for each in (other, own)]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        fill = QColor(self._colour)
        fill.setAlpha(70)
        styles = (
            (QPen(QColor(GREY), 1, Qt.PenStyle.DashLine), QColor(0, 0, 0, 0)),
            (QPen(self._colour, 2), fill),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for path, (pen, brush) in zip(fitted_paths(self._shapes, box), styles, strict=True):
                painter.setPen(pen)
                painter.setBrush(brush)
                painter.drawPath(path)


class MergeReview(QDialog):
    """It can be accepted once every conflict has its entry in `choices`."""

    def __init__(self, parent: QWidget, comparison: CopiesCompared, left_out: list[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Merge a colleague's copy"))
        self._conflicts, self._model = comparison.conflicts, DifferenceModel(comparison, self)
        self.list, self.choices = DifferenceList(self._model), self._model.choices
        self.table, self._sketches = QTableWidget(0, 2), (Sketch(BLUE), Sketch(VERMILION))
        self.table.setAccessibleName(tr("The two versions"))
        self.table.setHorizontalHeaderLabels([str(KEPT["mine"]), str(KEPT["theirs"])])
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setFixedWidth(indent := for_font(self, 110))
        texts: dict[Choice, str] = {
            "mine": tr("Keep yours"),
            "theirs": tr("Take theirs"),
            "both": tr("Keep both"),
        }
        self._buttons = {
            choice: button(text, partial(self._choose, choice)) for choice, text in texts.items()
        }
        self._hint, self._left = label(role="muted"), label(role="warning")
        self._merge = button(tr("Merge"), self.accept, primary=True)
        sketches, versions, sides = QHBoxLayout(), QWidget(), QHBoxLayout()
        sketches.addSpacing(indent)
        for sketch in self._sketches:
            sketches.addWidget(sketch, 1)
        right = column(versions)
        right.addLayout(sketches)
        right.addWidget(self.table, 1)
        right.addWidget(self._hint)
        right.addWidget(row(*self._buttons.values(), None))
        sides.addWidget(self.list)
        sides.addWidget(versions, 1)
        layout = column(self, margin=18, spacing=12)
        layout.addWidget(label(summary(comparison), "verdict"))
        if left_out:
            layout.addWidget(label(not_merged(left_out), "warning"))
        layout.addLayout(sides, 1)
        layout.addWidget(row(self._left, self._merge, button(tr("Cancel"), self.reject)))
        resize_on_screen(self, QSize(for_font(self, 1000), 600))
        self.list.selectionModel().currentRowChanged.connect(self._show)
        self.list.selectionModel().selectionChanged.connect(self._enable)
        self._go_on()

    def _selected(self) -> list[Difference]:
        """The conflicts among the selected rows."""
        return [self._conflicts[n] for n in self.list.chosen_rows().tolist() if n < len(self._conflicts)]

    def _choose(self, choice: Choice) -> None:
        self._model.choose((each.id for each in self._selected() if choice in each.choices), choice)
        self._go_on()

    def _go_on(self) -> None:
        """To the first conflict that is still open."""
        waiting = (n for n, each in enumerate(self._conflicts) if each.id not in self.choices)
        self.list.setCurrentIndex(self._model.index(next(waiting, max(0, self.list.currentIndex().row())), 0))
        self._enable()

    def _enable(self) -> None:
        offered = {choice for each in self._selected() for choice in each.choices}
        for choice, made in self._buttons.items():
            made.setEnabled(choice in offered)
        left = len(self._conflicts) - len(self.choices)
        self._merge.setEnabled(not left)
        self._left.setText(
            trn("{count:,} conflict needs your decision.", "{count:,} conflicts need your decision.", left)
            if left
            else ""
        )

    def _show(self) -> None:
        each = self._model.differences[self.list.currentIndex().row()]
        self._sketches[0].show_shapes(each.mine, each.theirs)
        self._sketches[1].show_shapes(each.theirs, each.mine)
        rows = side_by_side(each)
        self.table.setRowCount(len(rows))
        self.table.setVerticalHeaderLabels([name for name, *_ in rows])
        for n, (_, mine, theirs, is_disputed) in enumerate(rows):
            for side, text in enumerate((mine, theirs)):
                cell, font = QTableWidgetItem(text), self.font()
                font.setBold(is_disputed)
                cell.setFont(font)
                self.table.setItem(n, side, cell)
        self._hint.setText(_hint(each))


def _hint(each: Difference) -> str:
    if not each.disputed:
        return tr("There is no conflict. The merge applies their change and keeps your changes.")
    if "both" not in each.choices:
        return tr("Decide whether this landslide stays. To decide several at once, select them.")
    if each.can_join:
        return tr("Choose a version for the rows in bold. 'Keep both' joins the notes and photos.")
    return tr("Choose a version for the rows in bold. 'Keep both' makes two landslides.")
