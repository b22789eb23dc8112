"""Click a cell to see which factors drive it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import shapely

from engine.errors import ScarplineError
from engine.figures.content import Plot
from engine.figures.models import draw_drivers
from engine.maps.why import CellAnswer, Explainer
from engine.progress import Progress
from engine.project import Item
from engine.text import msg, tr, trn
from engine.workflow.kinds import MAP
from gui.canvas import MapEvent, ShapeOverlay, Tool
from gui.canvas.layers import SELECTED
from gui.jobs import Latest
from gui.panels import Panel
from gui.results import PlotView
from gui.widgets import label

if TYPE_CHECKING:
    from gui.workspace import Workspace

SHOWN = 7
PLOT_HEIGHT = 340


class ExplainPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(
            ws, tr("Why this value?"), tr("Click a cell to see what raises and lowers its value.")
        )
        self.cell: CellAnswer | None = None
        self._map: Item | None = None
        self._explainer: Explainer | None = None
        self._task, self._tool = Latest(self), _CellTool(self)
        self._mark = ShapeOverlay(ws.canvas.view, SELECTED, vertices=True)
        self._answer, self.plot = label(), PlotView()
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.body.addWidget(self._answer)
        self.body.addWidget(self.plot)
        self.plot.hide()
        ws.canvas.clicked.connect(self._clicked_without_tool)

    def refresh(self) -> None:
        current = self.ws.session.current
        item = current if MAP.holds(current) else self.ws.session.latest(MAP.name)
        if item != self._map or item is None:
            self._map = item
            self._clear("" if item else tr("Make the map first."))
        if item and self.ws.canvas.tool is not self._tool:
            if not any(self.ws.canvas.layers.is_visible(item.name, layer.file) for layer in item.layers):
                self.ws.canvas.layers.present(item.name)
            self.ws.canvas.set_tool(self._tool)

    def leave(self) -> None:
        self._clear("")
        self._explainer = None
        if self.ws.canvas.tool is self._tool:
            self.ws.canvas.set_tool(None)

    def explain(self, x: float, y: float) -> None:
        project, item, held = self.ws.project, self._map, self._explainer
        if item is None:
            return

        def work(progress: Progress) -> tuple[Explainer, CellAnswer | None]:
            explainer = held if held and held.map == item else Explainer.of(project, item, progress)
            return explainer, explainer.at(x, y)

        self._mark.set([shapely.Point(x, y)])
        self._task.run(work, self._show, self._fail)

    def _clicked_without_tool(self, x: float, y: float) -> None:
        if self.isVisible():
            self.explain(x, y)

    def _show(self, found: tuple[Explainer, CellAnswer | None]) -> None:
        self._explainer, cell = found
        if cell is None:
            self._clear(tr("The map has no value there."))
            return
        self.problem.clear()
        self.cell, pushes = cell, cell.reasons.pushes if cell.reasons else ()
        self._answer.setText(str(cell))
        self.plot.setVisible(bool(pushes))
        if not pushes:
            return
        rest = pushes[SHOWN:]
        labels = [f"{push.factor}: {push.value}" for push in pushes[:SHOWN]]
        amounts = [push.amount for push in pushes[:SHOWN]]
        if rest:
            labels.append(trn("The other one", "The other {count} together", len(rest)))
            amounts.append(sum(push.amount for push in rest))
        self.plot.set_plot(
            Plot(
                "drivers",
                tr("What drives this cell"),
                lambda f: draw_drivers(f, labels, amounts),
                size=(3.3, 3.4),
            )
        )

    def _fail(self, error: ScarplineError) -> None:
        self._clear("")
        self.problem.show_error(error)

    def _clear(self, text: str) -> None:
        self._task.cancel()
        self.cell = None
        self.problem.clear()
        self._mark.clear()
        self.plot.hide()
        self._answer.setText(text)


class _CellTool(Tool):
    hint = msg("Click a cell to see what drives it.")

    def __init__(self, panel: ExplainPanel) -> None:
        self._panel = panel

    def click(self, event: MapEvent) -> None:
        self._panel.explain(event.x, event.y)
