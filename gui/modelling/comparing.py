"""Two maps against each other: the form on the Map page's Test tab, and both maps under the main one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea

from engine.project import Item
from engine.steps.compare_maps.content import side_by_side
from engine.text import msg, tr
from engine.workflow.kinds import COMPARISON
from engine.workflow.kinds.comparison import DIFFERENCE_FILE, HIGH_FILE
from gui.modelling.layer_ticks import LayerTicks
from gui.panels import Panel, StepPanel
from gui.results import PlotView
from gui.widgets import label

if TYPE_CHECKING:
    from gui.workspace import Workspace

LAYERS = {
    HIGH_FILE: (msg("High zones"), msg("High on both maps, or on only one.")),
    DIFFERENCE_FILE: (msg("Difference in rank"), msg("Which map ranks each cell higher, and by how much.")),
}


class CompareMapsPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "compare-maps", button=tr("Compare"), on_next=False)
        self.ticks = LayerTicks(ws, LAYERS, rivals=tuple(LAYERS))
        self.body.addWidget(self.ticks)

    def refresh(self) -> None:
        super().refresh()
        self.ticks.set_item(self.result())


def compare_with(ws: Workspace, item: Item) -> None:
    ws.wizard.go("map", "test")
    panel = next(found for found in ws.wizard.panels("map", "test") if isinstance(found, CompareMapsPanel))
    panel.refresh()
    panel.form.set_values({"first": item.name, "second": None})
    panel.form.editor("second").setFocus()
    for area in ws.wizard.findChildren(QScrollArea):
        if area.isAncestorOf(panel):
            QTimer.singleShot(0, panel, lambda area=area: area.ensureWidgetVisible(panel.button))


class BothMapsPanel(Panel):
    """They show what the main map shows, and follow it as it moves."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self._drawn: object = None
        self.plot = PlotView()
        self._gone = label(tr("One of the maps has been changed or removed. Compare them again."), "muted")
        self._gone.setMargin(12)
        self.body.addWidget(self._gone)
        self.body.addWidget(self.plot, 1)
        self._resting = QTimer(self, singleShot=True, interval=250)
        self._resting.timeout.connect(self.refresh_if_shown)
        ws.canvas.view_changed.connect(self._resting.start)

    def refresh(self) -> None:
        item, project = self.ws.session.current, self.ws.project
        if not (item and COMPARISON.holds(item)):
            return
        seen = project.grid.part(project.grid.block_around(self.ws.canvas.bounds()))
        bounds = (seen if seen.size else project.grid).bounds
        plot = side_by_side(project, item, bounds)
        self._gone.setVisible(plot is None)
        if (wanted := (item.id, bounds, plot is None)) != self._drawn:
            self._drawn = wanted
            self.plot.set_plot(plot)
