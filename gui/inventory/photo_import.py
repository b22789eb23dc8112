"""Geotagged photos as an inventory of field points."""

from engine.text import tr
from gui import dialogs
from gui.panels import ImportPanel
from gui.widgets import button, row
from gui.workspace import Workspace


class PhotoImport(ImportPanel):
    def __init__(self, ws: Workspace) -> None:
        about = tr("Photos that have the camera's position become points, each with its photos.")
        super().__init__(ws, "inventory", tr("Field photos"), about, lists_items=False)
        self.choose_button.hide()
        self.body.insertWidget(
            0,
            row(
                button(tr("Add a folder…"), self._choose_folder, "open"),
                button(tr("Add photos…"), self._choose_photos, "photo"),
                None,
            ),
        )
        self.form.fold.hide()

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, tr("Folder of photos")):
            self.import_files([folder])

    def _choose_photos(self) -> None:
        if files := dialogs.choose_files(
            self, tr("Photos"), dialogs.file_filter(tr("Photos"), (".jpg", ".jpeg"))
        ):
            self.import_files(files)
