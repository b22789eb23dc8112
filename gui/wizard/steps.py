"""The wizard's steps, by number and name."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from engine.text import tr
from gui.widgets import column, label, restyle
from gui.wizard.page import PATH, PageSpec

COLUMNS = 4


class StepButton(QToolButton):
    """Its name is a label, since a button's own text cannot wrap."""

    def __init__(self, number: int, spec: PageSpec) -> None:
        super().__init__()
        self.caption = label(f"{number} {spec.title}", "step")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column(self, margin=1).addWidget(self.caption)
        self.setToolTip(tr("{page} (Ctrl+{number})", page=spec.title, number=number))
        self.setAccessibleName(str(spec.title))
        self.setShortcut(f"Ctrl+{number}")
        self.setProperty("role", "step")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        """Wide enough for its longest word."""
        letters = self.fontMetrics()
        return QSize(
            max(map(letters.horizontalAdvance, self.caption.text().split())) + 8, letters.height() + 10
        )

    minimumSizeHint = sizeHint


class StepGrid(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {spec.key: StepButton(number, spec) for number, spec in enumerate(PATH, 1)}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for line in range(len(PATH) // COLUMNS):
            grid.setRowMinimumHeight(line, 2 * self.fontMetrics().lineSpacing() + 2)
        for index, (key, step) in enumerate(self.buttons.items()):
            step.clicked.connect(partial(self._choose, key))
            grid.addWidget(step, *divmod(index, COLUMNS))
            grid.setColumnStretch(index % COLUMNS, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show_position(self, page: str, done: set[str]) -> None:
        for key, step in self.buttons.items():
            step.setChecked(key == page)
            restyle(step, "done", key in done)
            restyle(step.caption, "current", key == page)

    def _choose(self, key: str, *_: object) -> None:
        self.chosen.emit(key)
