"""Files dropped on the window, or chosen from its menu: ask what they hold, and import them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.imports.options import ROLES
from engine.text import tr
from gui.panels.imports import ImportPanel
from gui.widgets import column, for_font, resize_on_screen, scrolling
from gui.workspace import Workspace

WIDTH, HEIGHT, UNFOLDED = 480, 290, 560


class AddDialog(QDialog):
    def __init__(self, ws: Workspace, paths: Sequence[Path]) -> None:
        super().__init__(ws)
        self.setWindowTitle(tr("Add to the project"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, QSize(for_font(self, WIDTH), HEIGHT))
        self.panel = ImportPanel(ws, tuple(ROLES), tr("What does this file contain?"), lists_items=False)
        self.panel.choose_button.hide()
        # No role is offered first: a wrong guess, taken with Enter, would import without complaint.
        self.panel.role_box.setPlaceholderText(tr("Choose…"))
        self.panel.role_box.setCurrentIndex(-1)
        self.panel.offer(paths)
        self.panel.imported.connect(self.accept)
        self.panel.abandoned.connect(self.reject)
        sheet = QWidget()
        layout = column(sheet, margin=16)
        layout.addWidget(self.panel)
        layout.addStretch(1)
        column(self).addWidget(scrolling(sheet))
        self.panel.form.fold.header.toggled.connect(self._make_room)
        self.panel.import_button.setDefault(True)
        self.panel.role_box.setFocus()

    def _make_room(self) -> None:
        resize_on_screen(self, QSize(self.width(), max(self.height(), UNFOLDED)))

    def reject(self) -> None:
        """An import that is under way is stopped first, since it reports to this dialog."""
        if job := self.panel.job:
            job.cancel()
            job.ended.connect(self.reject)
        else:
            super().reject()
