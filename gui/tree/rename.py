"""Ask for an item's new name."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from engine.errors import ScarplineError
from engine.text import tr
from engine.workflow.names import MAX_LENGTH
from engine.workflow.renaming import checked_new_name
from gui.commands import ItemCommands
from gui.problems import ProblemBox
from gui.session import Session
from gui.widgets import button, column, for_font, label, row


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, commands: ItemCommands, name: str) -> None:
        super().__init__(parent)
        self._check, self._rename = (
            partial(checked_new_name, session.project, name),
            partial(commands.rename, name),
        )
        self.setWindowTitle(tr("Rename"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name, self.problem = QLineEdit(name, maxLength=MAX_LENGTH), ProblemBox()
        self.name.setAccessibleName(tr("New name"))
        self.name.selectAll()
        accept = button(tr("Rename"), self._accept, primary=True)
        layout = column(self, margin=16, spacing=10)
        for widget in (
            label(tr("New name for '{name}'", name=name), "heading"),
            self.name,
            self.problem,
            label(tr("Results and documents use the new name. Nothing goes out of date."), "muted"),
            row(None, accept, button(tr("Cancel"), self.reject)),
        ):
            layout.addWidget(widget)
        accept.setDefault(True)
        self.setMinimumWidth(for_font(self, 420))

    def _accept(self) -> None:
        try:
            self._rename(self._check(self.name.text()))
        except ScarplineError as error:
            self.problem.show_error(error)
            self.resize(self.width(), self.heightForWidth(self.width()))
        else:
            self.accept()
