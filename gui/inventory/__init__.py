"""Drawing, editing, checking and describing inventories, and the map's aids to that."""

from functools import partial

from engine.project import Item
from engine.text import tr
from engine.workflow.kinds import INVENTORY, LINES, SCAN, TRACING
from gui.inventory.attributes import ATTRIBUTES_TAB, AttributePanel
from gui.inventory.contours import Contours
from gui.inventory.doubts import CheckPanel, DoubtsPanel
from gui.inventory.drawing import AreaPanel, DrawPanel
from gui.inventory.editing import Editing
from gui.inventory.image_bar import ImageBar
from gui.inventory.light_bar import LightBar
from gui.inventory.measuring import Measuring
from gui.inventory.merging import MergePanel
from gui.inventory.movements import MovementPanel
from gui.inventory.photo_import import PhotoImport
from gui.inventory.record import RecordPanel
from gui.inventory.scan_panel import ScanPanel
from gui.inventory.tracing import LinesPanel, TracePanel
from gui.panels import StepPanel
from gui.widgets import Expander, label
from gui.workspace import Workspace


class CombinePanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "combine", "", "", tr("Combine"), on_next=False)
        self.fold, self._has_several = Expander(str(self.step.title)), False
        for widget in (label(self.step.about, "muted"), self.form, self.button.parentWidget()):
            assert widget
            self.fold.body.addWidget(widget)
        self.body.addWidget(self.fold)

    def refresh(self) -> None:
        super().refresh()
        count = len(INVENTORY.items(self.ws.project))
        self.setEnabled(count > 0)
        if self._has_several != (count > 1):
            self._has_several = count > 1
            self.fold.set_open(count > 1)


class DescribePanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "describe", button=tr("Describe"), on_next=False)
        self.finished.connect(lambda _: ws.canvas.zoom_to_all())


def install(ws: Workspace) -> None:
    editing = Editing(ws)
    ws.wizard.add("area", partial(AreaPanel, ws, editing), order=30)
    ws.wizard.add("inventory", partial(PhotoImport, ws), order=30)
    ws.wizard.add("inventory", partial(MovementPanel, ws), order=15)
    ws.wizard.add("inventory", partial(MergePanel, ws, editing), order=19)
    ws.wizard.add("inventory", partial(CombinePanel, ws), order=20)
    ws.wizard.add_tab("inventory", "draw", tr("Draw"), manual="make-an-inventory#draw-and-edit")
    ws.wizard.add_tab("inventory", "check", tr("Check"), manual="make-an-inventory#check-for-mistakes")
    ws.wizard.add_tab("inventory", "describe", tr("Describe"), manual="inventory#describe")
    ws.wizard.add("inventory", partial(DrawPanel, ws, editing), "draw", order=10)
    ws.wizard.add("inventory", partial(RecordPanel, ws, editing), "draw", order=20)
    ws.wizard.add("inventory", partial(CheckPanel, ws), "check", order=10)
    ws.wizard.add("inventory", partial(DoubtsPanel, ws, editing), "check", order=20)
    ws.wizard.add("inventory", partial(DescribePanel, ws), "describe")
    ws.wizard.add("inventory", partial(LinesPanel, ws, editing), "draw", order=15)
    ws.wizard.add_tab("factors", "trace", tr("Trace"), manual="map-by-eye")
    ws.wizard.add("factors", partial(ScanPanel, ws), "trace", order=10)
    ws.wizard.add("factors", partial(TracePanel, ws, editing), "trace", order=20)
    ws.results.add_tab(
        ATTRIBUTES_TAB,
        tr("Attributes"),
        partial(AttributePanel, ws, editing),
        INVENTORY.holds,
    )

    def open_drawing(page: str, tab: str, item: Item) -> None:
        ws.session.show(item.name)
        ws.wizard.go(page, tab)
        if INVENTORY.holds(item):
            ws.results.open_tab(ATTRIBUTES_TAB)

    for kind, page, tab in (
        (INVENTORY, "inventory", "draw"),
        (LINES, "inventory", "draw"),
        (TRACING, "factors", "trace"),
        (SCAN, "factors", "trace"),
    ):
        ws.tree.add_action(tr("Edit"), partial(open_drawing, page, tab), kind.holds, "edit")
    for aid in (LightBar, Contours, ImageBar, Measuring):
        ws.put_in_menu("view", aid(ws).action)
