"""The office's own classes, typed or passed on as a file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QWidget

from engine.errors import ScarplineError
from engine.imports.csv_table import read_table
from engine.steps.zoning.classes import as_rows, write_classes
from engine.steps.zoning.settings import USUAL_CLASSES, ZoningSettings
from engine.text import msg, tr
from gui import dialogs
from gui.problems import ProblemBox
from gui.table_editor import TableEditor
from gui.widgets import button, column, for_font, label, resize_on_screen, row

CLASS_FILES = dialogs.file_filter(msg("Classes"), (".csv",))
CLASSES = ZoningSettings.declared()["classes"]


class ClassesDialog(QDialog):
    chosen = Signal(object)
    """The rows, or none for the usual classes."""

    def __init__(self, parent: QWidget, rows: Sequence[dict[str, Any]]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Classes of the zoning"))
        self.editor, self.problem = TableEditor(CLASSES), ProblemBox()
        self.editor.set_value(rows or as_rows(USUAL_CLASSES))
        header = self.editor.table.horizontalHeader()
        for index in range(header.count() - 1):
            header.setSectionResizeMode(index, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(index, for_font(self, 120))
        self.load_button = button(tr("Load…"), self._load, "open")
        self.save_button = button(tr("Save…"), self._save)
        self.usual_button = button(tr("Usual classes"), lambda: self.editor.set_value(as_rows(USUAL_CLASSES)))
        self.use_button = button(tr("Use these classes"), self._use, primary=True)
        self.use_button.setDefault(True)
        layout = column(self, margin=12, spacing=10)
        about = tr("Mapped landslides and places that are not assessed always have classes of their own.")
        for widget in (label(CLASSES.help), label(about, "muted"), self.editor, self.problem):
            layout.addWidget(widget)
        layout.addStretch(1)
        cancel = button(tr("Cancel"), self.reject)
        layout.addWidget(
            row(self.load_button, self.save_button, self.usual_button, None, self.use_button, cancel)
        )
        resize_on_screen(self, QSize(for_font(self, 1040), for_font(self, 380)))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        self.problem.clear()
        try:
            yield
        except ScarplineError as error:
            self.problem.show_error(error)

    def _load(self) -> None:
        for path in dialogs.choose_files(self, tr("Load classes"), CLASS_FILES)[:1]:
            with self._explaining():
                self.editor.set_value(_checked(read_table(path, CLASSES)))

    def _save(self) -> None:
        with self._explaining():
            rows = _checked(self.editor.value())
            if path := dialogs.choose_save_file(self, tr("Save classes"), "classes.csv", CLASS_FILES):
                write_classes(path, rows)

    def _use(self) -> None:
        with self._explaining():
            rows = _checked(self.editor.value())
            self.chosen.emit(() if rows == as_rows(USUAL_CLASSES) else rows)
            self.accept()


def _checked(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return as_rows(ZoningSettings.parse({"classes": rows}).scheme)
