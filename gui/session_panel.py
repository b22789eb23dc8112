"""What the wizard's sections and the results' tabs have in common."""

from collections.abc import Callable

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.text import Words
from gui.problems import ProblemBox
from gui.session import Session
from gui.widgets import column, label


class SessionPanel(QWidget):
    """Fill `body`; a problem that belongs to no field shows under it, in `problem`."""

    def __init__(self, session: Session, title: Words = "", about: Words = "") -> None:
        super().__init__()
        self.session = session
        self.problem = ProblemBox()
        layout = column(self)
        for text, role in ((title, "heading"), (about, "muted")):
            if text:
                layout.addWidget(label(text, role))
        content = QWidget()
        self.body = column(content)
        layout.addWidget(content, 1)
        layout.addWidget(self.problem)
        session.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        """Called when the panel is shown, and whenever the project changes while it is."""

    def leave(self) -> None:
        """Called when the panel is hidden: take tools and overlays off the map."""

    def advance(self, proceed: Callable[[], None]) -> None:
        """Next was pressed. Call `proceed` once the wizard may go on, or never."""
        proceed()

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.leave()
