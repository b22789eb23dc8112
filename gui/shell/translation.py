"""The dialog that writes a `.po` file for an office to edit."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from engine.errors import ScarplineError
from engine.offline import users_network_settings
from engine.text import ENGLISH, tr
from engine.text.language import current_language
from engine.text.languages import own_folder, write_starting_file
from gui.problems import ProblemBox
from gui.shell.notices import MACHINE_MADE
from gui.widgets import button, column, for_font, label, labelled, row


class TranslationDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Correct or add a translation"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        language = current_language()
        self.code = QLineEdit("" if language == ENGLISH else language.code)
        self.code.setPlaceholderText(tr("such as es, ne or pt_BR"))
        self.code.setMinimumWidth(for_font(self, 380))
        self.problem, self.told = ProblemBox(), label(role="good")
        self._show = button(tr("Show the folder"), self._show_folder)
        self._show.setEnabled(own_folder().is_dir())
        write = button(tr("Write the file"), self._write, primary=True)
        how = tr(
            "Scarpline writes a .po file with all its texts. Edit it in Poedit or in a text editor. "
            "Then start Scarpline again, and choose the language."
        )
        layout = column(self, margin=18, spacing=10)
        for widget in (label(MACHINE_MADE), label(how), labelled(tr("Language code"), self.code)):
            layout.addWidget(widget)
        for widget in (
            self.problem,
            self.told,
            row(self._show, None, write, button(tr("Close"), self.reject)),
        ):
            layout.addWidget(widget)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        write.setDefault(True)

    def _write(self) -> None:
        self.problem.clear()
        self.told.clear()
        try:
            self.told.setText(tr("Wrote {path}.", path=write_starting_file(self.code.text().strip())))
        except ScarplineError as error:
            self.problem.show_error(error)
        self._show.setEnabled(own_folder().is_dir())

    def _show_folder(self) -> None:
        with users_network_settings():
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(own_folder())))
