"""The wizard's page on source and runout, and the close views of one landslide."""

from functools import partial

from engine.project import Item
from engine.text import tr
from engine.workflow.kinds import CORRECTIONS, PARTS, SIGNATURES, SOURCES
from gui.panels import ImportPanel, Panel
from gui.separation.close_views import LongProfilePanel, ScenePanel
from gui.separation.correct_panel import CorrectPanel
from gui.separation.inspector import Inspector
from gui.separation.split_panel import SplitPanel
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    inspector = Inspector(ws)

    def mapped_sources(ws: Workspace) -> Panel:
        panel = ImportPanel(
            ws, "sources", about=tr("Polygons of the source alone, for any of the landslides.")
        )
        panel.imported.connect(inspector.split_again)
        return panel

    def shows_parts(item: Item | None) -> bool:
        return any(kind.holds(item) for kind in (PARTS, SOURCES, CORRECTIONS, SIGNATURES))

    ws.wizard.add_tab(
        "separation", "examples", tr("Examples"), manual="make-an-inventory#correct-the-sources"
    )
    ws.wizard.add("separation", lambda: SplitPanel(ws, inspector))
    ws.wizard.add("separation", lambda: CorrectPanel(ws, inspector), "examples", order=10)
    ws.wizard.add("separation", partial(mapped_sources, ws), "examples", order=20)
    ws.results.add_tab(
        "long-profile", tr("Long profile"), lambda: LongProfilePanel(ws, inspector), shows_parts
    )
    ws.results.add_tab("scene", tr("3D view"), lambda: ScenePanel(ws, inspector), shows_parts)
