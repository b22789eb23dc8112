"""Runout reach and exposure, as tabs of the wizard's Map and Zoning pages."""

from functools import partial

from engine.project import Item
from engine.text import tr
from gui.panels import ImportPanel, StepPanel
from gui.workspace import Workspace


class ExposurePanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "exposure", button=tr("Count"), on_next=False)
        self.finished.connect(self._show_assets)

    def _show_assets(self, items: list[Item]) -> None:
        for layer in items[0].layers[1:]:
            self.ws.canvas.layers.present(items[0].name, layer.file)


def install(ws: Workspace) -> None:
    ws.wizard.add_tab("map", "reach", tr("Reach"), manual="reach")
    ws.wizard.add_tab(
        "zoning", "exposure", tr("Exposure"), manual="zone-a-district#count-the-houses-and-roads"
    )
    ws.wizard.add(
        "map",
        partial(StepPanel, ws, "reach", button=tr("Map the reach"), on_next=False),
        tab="reach",
        order=60,
    )
    adding = partial(ImportPanel, ws, roles=("assets", "districts"), title=tr("What to count"))
    ws.wizard.add("zoning", adding, tab="exposure", order=70)
    ws.wizard.add("zoning", partial(ExposurePanel, ws), tab="exposure", order=71)
