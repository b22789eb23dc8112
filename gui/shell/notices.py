"""The dialogs that tell and do not ask: an unexpected error, and About."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLayout, QPlainTextEdit, QWidget

from engine import __version__
from engine.log import failure_report, log_failure
from engine.text import msg, tr
from gui import theme
from gui.widgets import Expander, button, column, label, resize_on_screen, row
from resources import FOLDER

MACHINE_MADE = msg(
    "The Spanish and Indonesian translations are machine-made. They have not been reviewed by a geologist."
)
UNPACKAGED = msg(
    "This copy runs from Python. The licence of each library that it uses is installed with that library.\n\n"
    "Qt and PySide6 are used under the GNU Lesser General Public License, version 3."
)


class FailureDialog(QDialog):
    """Further errors join the one on show, so that a repeating fault cannot bury the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Scarpline")
        self.log, self._place = _text_box(""), label(role="muted")
        self._seen: set[str] = set()
        details = Expander(tr("Details"))
        details.body.addWidget(self.log)
        layout = column(self, margin=18, spacing=10)
        layout.addWidget(label(tr("Something went wrong inside Scarpline."), "verdict"))
        layout.addWidget(
            label(
                tr(
                    "Finished work is saved, and you can continue. If it happens again, "
                    "send the log to the person who supports Scarpline in your office."
                )
            )
        )
        layout.addWidget(self._place)
        details.setMinimumWidth(560)
        layout.addWidget(details)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(
            row(
                button(tr("Copy the log"), self._copy, "copy"),
                None,
                button(tr("Close"), self.accept, primary=True),
            )
        )

    def report(self, error: BaseException) -> None:
        if not self.isVisible():
            self.log.clear()
            self._seen.clear()
        if repr(error) not in self._seen:
            self._seen.add(repr(error))
            self._place.setText(tr("It is also in {file}", file=str(log_failure(error))))
            self.log.appendPlainText(failure_report(error))
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.log.toPlainText())


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About Scarpline"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, QSize(680, 520))
        licences = FOLDER / "licences.txt"
        self.licences = _text_box(
            licences.read_text(encoding="utf-8") if licences.is_file() else str(UNPACKAGED)
        )
        logo = QLabel()
        logo.setPixmap(theme.application_icon().pixmap(40, 40))
        layout = column(self, margin=18, spacing=10)
        layout.addWidget(row(logo, label(f"Scarpline {__version__}", "title")))
        layout.addWidget(
            label(
                tr(
                    "Landslide inventories and validated susceptibility maps, offline. "
                    "Free software under the MIT licence."
                )
            )
        )
        layout.addWidget(label(MACHINE_MADE))
        layout.addWidget(label(tr("Licences of the libraries"), "heading"))
        layout.addWidget(self.licences, 1)
        layout.addWidget(row(None, button(tr("Close"), self.accept, primary=True)))


def _text_box(text: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setPlainText(text)
    return box
