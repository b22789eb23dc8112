"""The Map page's Why tab: is this plot safe?"""

from functools import partial

from engine.text import tr
from engine.workflow.kinds import MAP, ZONING
from gui.site.panel import SitePanel
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    def show(*_: object) -> None:
        ws.wizard.go("map", "why")

    ws.wizard.add_tab("map", "why", tr("Why"), manual="answer-for-a-site")
    ws.wizard.add("map", partial(SitePanel, ws), tab="why", order=20)
    ws.tree.add_action(tr("Explain a cell"), show, when=MAP.holds)
    ws.tree.add_action(tr("Is this plot safe?"), show, when=ZONING.holds)
    ws.add_menu_action("tools", tr("Is this plot safe?"), show)
