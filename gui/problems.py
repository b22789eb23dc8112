"""A problem as the user sees it, beside whatever caused it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from engine.errors import ScarplineError
from engine.text import msg, tr
from gui.widgets import ComboBox, button, clear_layout, column, label, restyle, reveal, row

MOST_CHOICE_BUTTONS = 4
OFFERS = {"*": msg("Use all layers"), "TRUE": msg("Use all rows"), "local": msg("Use local coordinates")}


class ProblemBox(QFrame):
    """A cause and its remedy, with the values that would do. Hidden while there is no problem."""

    chosen = Signal(str)

    def __init__(self, *, offers_choices: bool = False) -> None:
        super().__init__()
        self.error: ScarplineError | None = None
        self._offers_choices = offers_choices
        self._cause, self._remedy = label(), label(role="muted")
        self._choices = QWidget()
        self._offers = column(self._choices, spacing=4)
        layout = column(self, margin=8, spacing=4)
        for text in (self._cause, self._remedy):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(text)
        layout.addWidget(self._choices)
        self.hide()

    def text(self) -> str:
        return str(self.error or "")

    def show_error(self, error: ScarplineError) -> None:
        self.error = error
        choices = error.choices if self._offers_choices else ()
        restyle(self, "role", "question" if choices else "problem")
        # A zero-width space lets a Windows path wrap.
        self._cause.setText(error.cause.replace("\\", "\\\u200b"))
        self._remedy.setText(error.remedy)
        self._remedy.setVisible(bool(error.remedy))
        self._offer(choices)
        self.show()
        reveal(self)

    def clear(self) -> None:
        self.error = None
        self.hide()

    def _offer(self, choices: Sequence[str]) -> None:
        clear_layout(self._offers)
        self._choices.setVisible(bool(choices))
        if len(choices) > MOST_CHOICE_BUTTONS:
            box = ComboBox()
            box.addItems(list(choices))
            use = button(tr("Use this"), lambda: self.chosen.emit(box.currentText()))
            self._offers.addWidget(row(box, use))
            return
        for choice in choices:
            text = OFFERS.get(choice) or tr("Use {choice}", choice=choice)
            offer = button(text, partial(self.chosen.emit, choice))
            offer.setMinimumWidth(1)
            self._offers.addWidget(offer)
