"""Two maps against each other: the form on the Map page's Test tab, and both maps under the main one."""

from engine.project import Item
from engine.steps.compare_maps.content import side_by_side
from engine.text import msg, tr
from engine.workflow.kinds import COMPARISON
from engine.workflow.kinds.comparison import DIFFERENCE_FILE, HIGH_FILE
from gui.modelling.layer_ticks import LayerTicks
from gui.panels import StepPanel
from gui.panels.following import FollowingPanel
from gui.results import PlotView
from gui.widgets import label, reveal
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
    panel = CompareMapsPanel.go_to(ws, "map", "test")
    panel.refresh()
    panel.form.set_values({"first": item.name, "second": None})
    panel.form.editor("second").setFocus()
    reveal(panel.button)


class BothMapsPanel(FollowingPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self._drawn: object = None
        self.plot = PlotView()
        self._gone = label(tr("One of the maps has been changed or removed. Compare them again."), "muted")
        self._gone.setMargin(12)
        self.body.addWidget(self._gone)
        self.body.addWidget(self.plot, 1)

    def refresh(self) -> None:
        item, project = self.ws.session.current, self.ws.project
        if not (item and COMPARISON.holds(item)):
            return
        bounds = self.bounds()
        plot = side_by_side(project, item, bounds)
        self._gone.setVisible(plot is None)
        if (wanted := (item.id, bounds, plot is None)) != self._drawn:
            self._drawn = wanted
            self.plot.set_plot(plot)
