"""What partial factors will cost, said before any training."""

from collections.abc import Sequence
from functools import partial

from engine.errors import ScarplineError
from engine.text import tr
from engine.training.coverage import Coverage
from engine.training.data import coverage_before_training
from engine.training.edited import FACTOR_KINDS
from engine.training.inputs import every_inventory
from engine.workflow.kinds import AREA, INVENTORY
from gui.panels import Panel
from gui.threads import Latest
from gui.widgets import clear_layout, label
from gui.workspace import Workspace


class CoveragePanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, tr("Coverage"))
        self._task = Latest(self)
        self._judged: list[str] | None = None

    def refresh(self) -> None:
        project, inventory = self.ws.project, every_inventory("learned").find(self.ws.project.items)
        basis = [
            f"{item.identity} {item.held_out}"
            for item in project.of_kind(INVENTORY.name, AREA.name, *FACTOR_KINDS)
            if not item.output
        ]
        if basis == self._judged:
            return
        self._judged = basis
        self.problem.clear()
        if inventory:
            self._say([tr("Checking…")], "muted")
            self._task.run(partial(coverage_before_training, project), self._show, self._fail)
        else:
            self._say(
                [tr("After you add landslides, this shows how many of them each factor covers.")], "muted"
            )

    def _show(self, gaps: Sequence[Coverage]) -> None:
        if gaps:
            self._say([str(coverage.phrase) for coverage in gaps], "warning")
        else:
            self._say([tr("No landslide is left out because of a gap in a factor.")], "muted")

    def _fail(self, error: ScarplineError) -> None:
        clear_layout(self.body)
        self.problem.show_error(error)

    def _say(self, lines: Sequence[str], role: str) -> None:
        clear_layout(self.body)
        for line in lines:
            self.body.addWidget(label(line, role))
