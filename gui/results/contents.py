"""The tabs that every result has."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from engine.figures.content import Plot, Table
from engine.text import Words, sentences, tr
from engine.workflow.registry import describe
from gui.commands import ItemCommands
from gui.results.plots import PlotView
from gui.results.tables import TableView
from gui.session import Session
from gui.session_panel import SessionPanel
from gui.widgets import button, clear_layout, column, for_font, framed, label, plain_tip, row, scrolling

CONTENTS_WIDTH, TITLE_PADDING = 170, 6
MOST_IN_A_COLUMN = 5


def facts(pairs: Sequence[tuple[Words, Words]], across: int = 1) -> QWidget:
    """Labels with their values, down each of `across` columns in turn."""
    made = QWidget()
    grid = QGridLayout(made)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(3)
    rows = -(-len(pairs) // across)
    for index, pair in enumerate(pairs):
        for side, (text, role) in enumerate(zip(pair, ("muted", "body"), strict=True)):
            cell = label(text, role)
            cell.setAlignment(Qt.AlignmentFlag.AlignTop)
            cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            grid.addWidget(cell, index % rows, 2 * (index // rows) + side)
            grid.setColumnStretch(2 * (index // rows) + side, 1 + side * (across == 1))
    return made


def _note(text: QWidget, role: str) -> QWidget:
    note = framed(role)
    column(note, margin=6).addWidget(text)
    return note


class SummaryTab(SessionPanel):
    def __init__(self, session: Session, commands: ItemCommands) -> None:
        super().__init__(session)
        self._commands = commands
        sheet = QWidget()
        self.lines = column(sheet, margin=12)
        self.body.addWidget(scrolling(sheet))

    def refresh(self) -> None:
        clear_layout(self.lines)
        item, add = self.session.current, self.lines.addWidget
        if item is None:
            add(
                label(
                    tr("Click an item in the project tree to see its summary, or click the map."),
                    "muted",
                )
            )
        else:
            if reason := self.session.stale.get(item.name):
                update = button(tr("Update"), lambda: self._commands.update(item.name), "refresh")
                add(row(label(tr("Out of date. {reason}", reason=reason), "warning"), update))
            words = describe(self.session.project, item)
            for warning in words.warnings:
                add(_note(label(warning, "heading"), "problem"))
            verdict = label(sentences(words.headline, *words.details) or item.name, "verdict")
            verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            add(verdict)
            for notice in words.notices:  # Before the numbers, which would push a warning out of sight.
                add(_note(label(notice), "question"))
            if words.numbers:
                add(facts(words.numbers, across=1 + (len(words.numbers) > MOST_IN_A_COLUMN)))
        self.lines.addStretch(1)


class Gallery(SessionPanel):
    """A result's tables, or its plots: their titles at the side, and one of them in full."""

    def __init__(self, session: Session, view: TableView | PlotView) -> None:
        super().__init__(session)
        self.view = view
        self.contents: list[Table | Plot] = []
        self.titles = QListWidget()
        self.titles.setProperty("role", "plain")
        self.titles.setFixedWidth(for_font(self, CONTENTS_WIDTH))
        self.titles.setWordWrap(True)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.currentRowChanged.connect(self._show)
        self._caption = label(role="muted")
        self._caption.setContentsMargins(8, 3, 8, 3)
        shown = QWidget()
        layout = column(shown, spacing=0)
        layout.addWidget(view, 1)
        layout.addWidget(self._caption)
        both = QHBoxLayout()
        both.setSpacing(1)
        both.addWidget(self.titles)
        both.addWidget(shown, 1)
        self.body.addLayout(both)

    def set_contents(self, contents: list[Table | Plot]) -> None:
        """Stays with the same table or plot where the new result has it too."""
        before = self.contents[self.titles.currentRow()].key if self.contents else None
        self.titles.clear()
        self.contents = contents
        for content in contents:
            entry = QListWidgetItem(content.title, self.titles)
            entry.setToolTip(plain_tip(content.caption))
            # Qt's own hint forgets the style sheet's padding, and cuts off a title that only just wraps.
            room = QRect(0, 0, self.titles.width() - 4 * TITLE_PADDING, 0)
            text = self.titles.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, content.title)
            entry.setSizeHint(QSize(room.width(), text.height() + TITLE_PADDING))
        keys = [content.key for content in contents]
        self.titles.setCurrentRow(keys.index(before) if before in keys else 0)

    def _show(self, index: int) -> None:
        content = self.contents[index] if 0 <= index < len(self.contents) else None
        self._caption.setText(content.caption if content else "")
        self._caption.setVisible(bool(content and content.caption))
        if isinstance(self.view, PlotView):
            self.view.set_plot(content if isinstance(content, Plot) else None)
        elif isinstance(content, Table):
            self.view.set_frame(content.frame)
