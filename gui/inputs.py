"""The sections that bring data in: the study area, the inventory and the factors."""

from functools import partial

from engine.project import Item
from engine.text import tr
from engine.workflow.kinds import INVENTORY
from engine.workflow.registry import describe
from gui.panels import ImportPanel, Panel, StepPanel
from gui.panels.columns import ColumnsDialog
from gui.widgets import column, framed, label
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    ws.wizard.add("area", partial(DemPanel, ws), order=10)
    ws.wizard.add("area", partial(_surveyed_area, ws), order=20)
    ws.wizard.add("inventory", partial(InventoryImport, ws), order=10)
    ws.tree.add_action(
        tr("Choose date and type columns…"),
        lambda item: ColumnsDialog(ws, item).open(),
        when=lambda item: INVENTORY.holds(item) and not item.recipe,
    )
    ws.wizard.add("factors", partial(TerrainPanel, ws), order=10)
    ws.wizard.add("factors", partial(_own_factors, ws), order=20)


class DemPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(
            ws,
            tr("Elevation model"),
            tr("The DEM sets the extent and the cells of every map in the project."),
        )
        dem, card = ws.project["dem"], framed("card")
        layout = column(card, margin=8, spacing=2)
        layout.addWidget(label(dem.origin or dem.name, "heading"))
        layout.addWidget(label(describe(ws.project, dem).verdict, "muted"))
        self.body.addWidget(card)


class InventoryImport(ImportPanel):
    def __init__(self, ws: Workspace) -> None:
        about = tr(
            "The model learns from landslides that have already happened. Add them as polygons, points or a "
            "raster, or drop the file on the window. With no such file, draw or detect them in the other tabs. "
            "Without any landslides, Next leads to a first map from the terrain alone."
        )
        super().__init__(ws, "inventory", tr("Mapped landslides"), about)


class TerrainPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "terrain", button=tr("Compute"))

    def to_show(self, items: list[Item]) -> Item:
        return next((item for item in items if item.output == "slope"), items[0])


def _surveyed_area(ws: Workspace) -> Panel:
    about = tr(
        "If only part of the DEM was searched for landslides, add its outline. Otherwise the searched "
        "ground is judged from where the landslides lie."
    )
    return ImportPanel(ws, "area", tr("Surveyed area (optional)"), about)


def _own_factors(ws: Workspace) -> Panel:
    about = tr(
        "Geology, land cover, rainfall, roads or faults can improve the map. Say what a file holds, then add it."
    )
    return ImportPanel(ws, ("category", "factor", "distance"), tr("Your own factors (optional)"), about)
