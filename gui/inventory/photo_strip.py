"""The photos of one landslide."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.errors import InputError
from engine.io.photos import read_thumbnail
from engine.text import tr
from gui import dialogs, theme
from gui.canvas.painting import as_image
from gui.threads import Latest
from gui.widgets import column, icon_button, plain_tip, untinted

PHOTO_SUFFIXES = ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp"
ICON = QSize(72, 54)


class PhotoStrip(QWidget):
    def __init__(self, change: Callable[..., None]) -> None:
        """`change` is called with `added` files or `removed` names."""
        super().__init__()
        self._change = change
        self._paths: list[Path] = []
        self._thumbnails, self._enlarging = Latest(self), Latest(self)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Photos"))
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setIconSize(ICON)
        self.list.setFixedHeight(ICON.height() + 20)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemActivated.connect(self._enlarge)
        self._remove_button = icon_button("remove", tr("Remove this photo"), self._remove)
        buttons, layout = QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(icon_button("photo", tr("Add photos"), self._add))
        buttons.addWidget(self._remove_button)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.list)
        layout.addLayout(buttons)

    def show_photos(self, paths: list[Path]) -> None:
        self._remove_button.setEnabled(bool(paths))
        if paths == self._paths:
            return
        self._paths = paths
        self.list.clear()
        for path in paths:
            entry = QListWidgetItem(theme.icon("photo", "muted"), "", self.list)
            entry.setSizeHint(ICON + QSize(8, 4))
            entry.setToolTip(plain_tip(path.name + "\n" + tr("Double-click to enlarge.")))
        self.list.setCurrentRow(0)
        self._thumbnails.run(
            lambda progress: [_picture(path, 2 * ICON.width()) for path in progress.each(paths)],
            self._show_icons,
        )

    def _show_icons(self, pictures: list[QImage | None]) -> None:
        for index, picture in enumerate(pictures):
            icon = untinted(QPixmap.fromImage(picture)) if picture else theme.icon("warning", "muted")
            self.list.item(index).setIcon(icon)

    def _add(self) -> None:
        if files := dialogs.choose_files(
            self, tr("Add photos"), dialogs.file_filter(tr("Photos"), PHOTO_SUFFIXES)
        ):
            self._change(added=files)

    def _remove(self) -> None:
        self._change(removed=[self._paths[self.list.currentRow()].name])

    def _enlarge(self) -> None:
        path, screen = self._paths[self.list.currentRow()], self.screen()
        side = round(0.85 * screen.availableSize().height() * screen.devicePixelRatio())
        self._enlarging.run(lambda _: _picture(path, side), partial(self._show_large, path.name))

    def _show_large(self, name: str, picture: QImage | None) -> None:
        dialog, shown = QDialog(self), QLabel(tr("This photo is damaged."))
        dialog.setWindowTitle(name)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if picture:
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            shown.setPixmap(QPixmap.fromImage(picture))
        column(dialog).addWidget(shown)
        dialog.show()


def _picture(path: Path, side: int) -> QImage | None:
    try:
        return as_image(np.asarray(read_thumbnail(path, side).convert("RGBA")))
    except InputError:
        return None
