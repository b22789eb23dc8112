"""The few things that the window must ask before it can go on. Call them as `dialogs.confirm(...)`."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from engine.io.files import RASTER_SUFFIXES, TABLE_SUFFIXES, VECTOR_SUFFIXES
from engine.text import Words
from gui.widgets import button, column, for_font, label, row

LAST_FOLDER = "files/last_folder"


def file_filter(title: Words, suffixes: tuple[str, ...]) -> str:
    return f"{title} ({' '.join('*' + suffix for suffix in suffixes)});;All files (*)"


RASTERS = file_filter("Rasters", (*RASTER_SUFFIXES, ".zip"))
ANY_DATA = file_filter("Shapes, tables and rasters", VECTOR_SUFFIXES + TABLE_SUFFIXES + RASTER_SUFFIXES)


def confirm(parent: QWidget, question: Words, detail: Words, action: Words) -> bool:
    """Enter and Escape both leave things as they are."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Scarpline")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    keep = button("Cancel", dialog.reject)
    layout = column(dialog, margin=18, spacing=12)
    layout.addWidget(label(question, "verdict"))
    layout.addWidget(label(detail, "muted"))
    layout.addWidget(row(None, button(action, dialog.accept, primary=True), keep))
    keep.setDefault(True)
    keep.setFocus()
    width = for_font(dialog, 440)
    dialog.resize(width, dialog.heightForWidth(width))
    return dialog.exec() == QDialog.DialogCode.Accepted


def choose_files(parent: QWidget, title: Words, filters: str = ANY_DATA) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, str(title), str(_last_folder()), filters)
    return [_remembered(Path(name)) for name in names]


def choose_save_file(
    parent: QWidget, title: Words, suggested: str | Path = "", filters: str = ""
) -> Path | None:
    """The dialog itself asks before an existing file is chosen."""
    name, _ = QFileDialog.getSaveFileName(parent, str(title), str(_last_folder() / suggested), filters)
    return _remembered(Path(name)) if name else None


def choose_folder(parent: QWidget, title: Words) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, str(title), str(_last_folder()))
    return _remembered(Path(name)) if name else None


def _last_folder() -> Path:
    return Path(str(QSettings().value(LAST_FOLDER, str(Path.home()))))


def _remembered(path: Path) -> Path:
    QSettings().setValue(LAST_FOLDER, str(path.parent))
    return path
