"""The wizard's Export page, and exports from the menus."""

from functools import partial

from engine.text import tr
from gui.exports.details import DetailsPanel
from gui.exports.documents import DocumentsPanel
from gui.exports.files import FilesPanel
from gui.exports.sheet import SheetPanel
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    ws.wizard.add_tab("export", "sheet", tr("Sheet"), manual="exports#the-map-sheet")
    ws.wizard.add_tab("export", "files", tr("Files"), manual="exports#formats")
    ws.wizard.add("export", partial(DocumentsPanel, ws), order=10)
    ws.wizard.add("export", partial(DetailsPanel, ws), order=20)
    ws.wizard.add("export", partial(SheetPanel, ws), "sheet")
    ws.wizard.add("export", partial(FilesPanel, ws), "files")
    documents = partial(DocumentsPanel.go_to, ws, "export")
    sheet = partial(SheetPanel.go_to, ws, "export", "sheet")
    files = partial(FilesPanel.go_to, ws, "export", "files")
    ws.tree.add_action(tr("Export…"), lambda item: files().export_item(item), icon="export")
    ws.tree.add_action(
        tr("Map sheet…"),
        lambda item: sheet().choose(item),
        when=lambda item: bool(item.layers),
        icon="map",
    )
    ws.add_menu_action(
        "file", tr("Export the report…"), lambda: documents().save_report(".pdf"), icon="report"
    )
    ws.add_menu_action("file", tr("Map sheet…"), sheet, "Ctrl+P", icon="map")
    ws.add_menu_action("file", tr("Export files…"), files, icon="export")
