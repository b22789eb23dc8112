"""The wizard's Zoning page."""

from functools import partial

from engine.text import tr
from gui.workspace import Workspace
from gui.zoning.overrides import OverridesPanel
from gui.zoning.panel import ZoningPanel


def install(ws: Workspace) -> None:
    ws.wizard.add("zoning", partial(ZoningPanel, ws))
    ws.wizard.add_tab("zoning", "overrides", tr("Overrides"), manual="zone-a-district#adjust-the-zones")
    ws.wizard.add("zoning", partial(OverridesPanel, ws), tab="overrides")
