"""The office's own sections of the report, and the source and date of each layer."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from engine.errors import ScarplineError
from engine.exports.office import LONGEST_DATE, LONGEST_SOURCE, SECTIONS, layers, save_office_text
from engine.project.items import Credit
from engine.text import msg, shortened, tr
from gui import dialogs
from gui.problems import ProblemBox
from gui.widgets import TabWidget, button, column, label, resize_on_screen, row, scrolling
from gui.workspace import Workspace

PROMPTS = {
    "setting": msg("The geology, the climate, and the landslides of the past."),
    "fieldwork": msg("Who went where and when, and what they found."),
    "conclusions": msg("What your office concludes and recommends."),
}


class OfficeDialog(QDialog):
    def __init__(self, ws: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.ws, self.tabs, self.problem = ws, TabWidget(), ProblemBox()
        self.setWindowTitle(tr("Your text in the report"))
        self.texts: dict[str, QPlainTextEdit] = {}
        self.credits: dict[str, tuple[QLineEdit, QLineEdit]] = {}
        for key, title in SECTIONS.items():
            self.texts[key] = editor = QPlainTextEdit(ws.project.manifest.details.get(key, ""))
            editor.setPlaceholderText(str(PROMPTS[key]))
            editor.setAccessibleName(str(title))
            editor.setTabChangesFocus(True)
            self.tabs.addTab(editor, str(title))
        self.tabs.addTab(scrolling(self._sources()), tr("Data sources"))
        self._saved = self._typed()
        about = tr("Each line is a paragraph, and an empty section is left out. No result goes out of date.")
        buttons = row(None, button(tr("Save"), self.accept, primary=True), button(tr("Cancel"), self.reject))
        layout = column(self, margin=12)
        for widget in (label(about, "muted"), self.tabs, self.problem, buttons):
            layout.addWidget(widget)
        resize_on_screen(self, QSize(760, 480))

    def _sources(self) -> QWidget:
        page = QWidget()
        grid = QGridLayout(page)
        for n, heading in enumerate(
            (tr("Layer"), tr("Who made it, and at what scale"), tr("Date of the data"))
        ):
            grid.addWidget(label(heading, "muted", wrap=False), 0, n)
        for n, item in enumerate(layers(self.ws.project), 1):
            self.credits[item.name] = source, date = (
                QLineEdit(item.credit.source),
                QLineEdit(item.credit.date),
            )
            source.setAccessibleName(tr("Data source of {name}", name=item.name))
            date.setAccessibleName(tr("Date of {name}", name=item.name))
            grid.addWidget(label(shortened(item.name), wrap=False), n, 0)
            for place, (field, most) in enumerate(((source, LONGEST_SOURCE), (date, LONGEST_DATE)), 1):
                field.setMaxLength(most)
                field.setCursorPosition(0)
                grid.addWidget(field, n, place)
        grid.setColumnStretch(1, 3)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        return page

    def _typed(self) -> tuple[dict[str, str], dict[str, Credit]]:
        return (
            {key: editor.toPlainText() for key, editor in self.texts.items()},
            {
                name: Credit(source=source.text(), date=date.text())
                for name, (source, date) in self.credits.items()
            },
        )

    def accept(self) -> None:
        try:
            save_office_text(self.ws.project, *self._typed())
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self.ws.session.refresh()
            super().accept()

    def reject(self) -> None:
        if self._typed() == self._saved or dialogs.confirm(
            self, tr("Discard what you typed?"), tr("It has not been saved."), tr("Discard")
        ):
            super().reject()


def edit_office_text(ws: Workspace, parent: QWidget) -> None:
    dialog = OfficeDialog(ws, parent)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
