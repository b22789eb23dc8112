"""The title, office, author and logo, saved as they are typed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QLineEdit

from engine.errors import ScarplineError
from engine.exports import Details
from engine.exports.details import LONGEST, changed_details, default_title, logo_of
from engine.text import tr
from gui import dialogs
from gui.exports.language import DocumentsLanguageBox
from gui.exports.office import edit_office_text
from gui.forms import SettingsForm
from gui.panels import Panel
from gui.widgets import button, labelled, row
from gui.workspace import Workspace

TYPED = ("title", "office", "author", "number", "revision")
LOGO_WIDTH, LOGO_HEIGHT = 90, 32


class DetailsPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, tr("On the report and the sheet"))
        self.form, self.logo = SettingsForm(Details, only=TYPED), QLabel()
        self.form.set_values(ws.project.manifest.details)
        for name in TYPED:
            field = self.form.editor(name)
            assert isinstance(field, QLineEdit)
            field.setPlaceholderText(default_title(ws.project) if name == "title" else "")
            field.setMaxLength(LONGEST)
            field.setCursorPosition(0)
            field.editingFinished.connect(self._save)
        self._remove = button(tr("Remove"), lambda: self._save(logo=""))
        self.language = DocumentsLanguageBox()
        self.body.addWidget(labelled(tr("Language"), self.language))
        self.body.addWidget(self.form)
        self.body.addWidget(
            row(button(tr("Your text and sources…"), lambda: edit_office_text(ws, self)), None)
        )
        self.body.addWidget(
            row(self.logo, button(tr("Choose a logo…"), self._choose_logo, "image"), self._remove, None)
        )

    def refresh(self) -> None:
        picture, ratio = QPixmap(), self.devicePixelRatioF()
        if logo := logo_of(self.ws.project):
            picture.loadFromData(logo)
            size = round(LOGO_WIDTH * ratio), round(LOGO_HEIGHT * ratio)
            picture = picture.scaled(
                *size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(ratio)
        self.logo.setPixmap(picture)
        self.logo.setVisible(bool(logo))
        self._remove.setVisible(bool(logo))

    def _choose_logo(self) -> None:
        pictures = dialogs.file_filter(
            tr("Pictures"), (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".webp")
        )
        for path in dialogs.choose_files(self, tr("Choose the office's logo"), pictures)[:1]:
            self._save(logo=str(path))

    def _save(self, logo: str | None = None) -> None:
        project, typed = self.ws.project, {name: text or "" for name, text in self.form.values().items()}
        try:
            details = changed_details(project, Details(**typed, logo=logo))
            if details != project.manifest.details:
                project.amend(details=details)
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self.problem.clear()
            self.ws.session.refresh()
