"""The few things that the window must ask before it can go on. Call them as `dialogs.confirm(...)`."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QDialog, QFileDialog, QWidget

from engine.io.files import RASTER_SUFFIXES, TABLE_SUFFIXES, VECTOR_SUFFIXES
from engine.text import Message, Words, msg, tr
from gui.widgets import button, column, for_font, label, row

LAST_FOLDER = "files/last_folder"


def file_filter(title: Words, suffixes: tuple[str, ...]) -> Message:
    return msg("{title} ({patterns})", title=title, patterns=" ".join(f"*{suffix}" for suffix in suffixes))


RASTERS = file_filter(msg("Rasters"), (*RASTER_SUFFIXES, ".zip"))
ANY_DATA = file_filter(msg("Shapes, tables and rasters"), VECTOR_SUFFIXES + TABLE_SUFFIXES + RASTER_SUFFIXES)
ALL_FILES = file_filter(msg("All files"), ("",))


def confirm(parent: QWidget, question: Words, detail: Words, action: Words) -> bool:
    """Enter and Escape both leave things as they are."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Scarpline")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    keep = button(tr("Cancel"), dialog.reject)
    layout = column(dialog, margin=18, spacing=12)
    layout.addWidget(label(question, "verdict"))
    layout.addWidget(label(detail, "muted"))
    layout.addWidget(row(None, button(action, dialog.accept, primary=True), keep))
    keep.setDefault(True)
    keep.setFocus()
    width = for_font(dialog, 440)
    dialog.resize(width, dialog.heightForWidth(width))
    return dialog.exec() == QDialog.DialogCode.Accepted


def choose_files(parent: QWidget, title: Words, filters: Words = ANY_DATA) -> list[Path]:
    dialog = _file_dialog(parent, title, tr("&Open"), _last_folder(), f"{filters};;{ALL_FILES}")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog)


def choose_save_file(
    parent: QWidget, title: Words, suggested: str | Path = "", filters: Words = ALL_FILES
) -> Path | None:
    """The dialog itself asks before an existing file is chosen."""
    dialog = _file_dialog(parent, title, tr("&Save"), _last_folder() / suggested, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    return next(iter(_chosen(dialog)), None)


def choose_folder(parent: QWidget, title: Words) -> Path | None:
    dialog = _file_dialog(parent, title, tr("&Choose"), _last_folder(), "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.setLabelText(QFileDialog.DialogLabel.FileName, tr("Folder:"))
    return next(iter(_chosen(dialog)), None)


def choose_colour(parent: QWidget, colour: str) -> str | None:
    chosen = QColorDialog.getColor(QColor(colour), parent, tr("Choose a colour"))
    return chosen.name() if chosen.isValid() else None


def _file_dialog(parent: QWidget, title: Words, action: str, start: Path, filters: Words) -> QFileDialog:
    dialog, part = QFileDialog(parent, str(title), str(start), str(filters)), QFileDialog.DialogLabel
    dialog.setSupportedSchemes(["file"])
    for which, text in {
        part.Accept: action,
        part.Reject: tr("Cancel"),
        part.LookIn: tr("Look in:"),
        part.FileName: tr("File &name:"),
        part.FileType: tr("Files of type:"),
    }.items():
        dialog.setLabelText(which, text)
    return dialog


def _chosen(dialog: QFileDialog) -> list[Path]:
    names = dialog.selectedFiles() if dialog.exec() == QDialog.DialogCode.Accepted else []
    dialog.deleteLater()
    return [_remembered(Path(name)) for name in names]


def _last_folder() -> Path:
    return Path(str(QSettings().value(LAST_FOLDER, str(Path.home()))))


def _remembered(path: Path) -> Path:
    QSettings().setValue(LAST_FOLDER, str(path.parent))
    return path
