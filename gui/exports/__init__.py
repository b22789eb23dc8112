"""The wizard's Export page, and exports from the menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, TypeVar

from engine.project import Item
from engine.text import tr
from gui.exports.details import DetailsPanel
from gui.exports.documents import DocumentsPanel
from gui.exports.files import FilesPanel
from gui.exports.sheet import SheetPanel
from gui.panels import Panel
from gui.wizard import MAIN_TAB

if TYPE_CHECKING:
    from gui.workspace import Workspace

P = TypeVar("P", bound=Panel)
TABS: dict[type[Panel], str] = {
    DocumentsPanel: MAIN_TAB,
    DetailsPanel: MAIN_TAB,
    SheetPanel: "sheet",
    FilesPanel: "files",
}


def install(ws: Workspace) -> None:
    ws.wizard.add_tab("export", "sheet", tr("Sheet"), manual="exports#the-map-sheet")
    ws.wizard.add_tab("export", "files", tr("Files"), manual="exports#formats")
    for order, (kind, tab) in enumerate(TABS.items()):
        ws.wizard.add("export", partial(kind, ws), tab=tab, order=order)

    def export_item(item: Item) -> None:
        show(ws, FilesPanel).export_item(item)

    ws.tree.add_action(tr("Export…"), export_item, icon="export")
    ws.tree.add_action(
        tr("Map sheet…"),
        lambda item: show(ws, SheetPanel).choose(item),
        when=lambda item: bool(item.layers),
        icon="map",
    )
    ws.add_menu_action(
        "file", tr("Export the report…"), lambda: show(ws, DocumentsPanel).save_report(".pdf"), icon="report"
    )
    ws.add_menu_action("file", tr("Map sheet…"), lambda: show(ws, SheetPanel), "Ctrl+P", icon="map")
    ws.add_menu_action("file", tr("Export files…"), lambda: show(ws, FilesPanel), icon="export")


def show(ws: Workspace, kind: type[P]) -> P:
    ws.wizard.go("export", TABS[kind])
    return next(panel for panel in ws.wizard.panels("export", TABS[kind]) if isinstance(panel, kind))
