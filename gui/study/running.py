"""The panels that run the studies."""

from engine.errors import ScarplineError
from engine.modelling.study.design import WORKFLOWS
from engine.project import Item
from engine.steps.compare.estimate import expected_seconds
from engine.steps.compare.saved import SavedStudy
from engine.steps.compare.settings import CompareSettings
from engine.steps.compare.wording import time_needed
from engine.text import tr, trn
from engine.training.inputs import learned_inventories
from gui.panels import StepPanel
from gui.study import results
from gui.study.shown import ShownStudy
from gui.threads import Latest
from gui.widgets import label
from gui.workspace import Workspace


def separation_study(ws: Workspace) -> StepPanel:
    def show_outcome(items: list[Item]) -> None:
        ws.results.open_tab("summary")
        ws.canvas.zoom_to_item(items[0].name)

    panel = StepPanel(ws, "separation-study", title="", button=tr("Run study"), on_next=False)
    panel.finished.connect(show_outcome)
    return panel


class ComparePanel(StepPanel):
    def __init__(self, ws: Workspace, shown: ShownStudy) -> None:
        super().__init__(ws, "compare", title="", button=tr("Compare"), on_next=False)
        self._shown, self._timing = shown, Latest(self)
        self.estimate, self.so_far = label(), label(role="muted")
        self.extra.addWidget(self.estimate)
        self.body.addWidget(self.so_far)
        self.form.changed.connect(self._estimate)
        self.partial.connect(self._arrived)
        shown.changed.connect(self._count)

    def refresh(self) -> None:
        super().refresh()
        self._estimate()
        self._count()

    def _estimate(self) -> None:
        project = self.ws.project
        try:
            settings = CompareSettings.parse(self.values())
            learned_inventories(project, settings)
        except ScarplineError:
            return  # Running says what is wrong.

        def say(seconds: float | None) -> None:
            self.estimate.setText(time_needed(seconds) if seconds else tr("Add landslides first."))

        self._timing.run(lambda _: expected_seconds(project, settings), say)

    def _arrived(self, study: SavedStudy) -> None:
        first = not self._shown.unfinished
        self._shown.show(study)
        if first:
            self.ws.results.open_tab(results.WORKFLOWS)

    def _count(self) -> None:
        study, text = self._shown.study, tr("You can stop the study at any time and continue later.")
        if study and self._shown.unfinished:
            text = trn(
                "{count} of {total} workflows is done and saved. To continue after a stop, press Compare with the "
                "same settings.",
                "{count} of {total} workflows are done and saved. To continue after a stop, press Compare with the "
                "same settings.",
                len(study.results),
                total=len(WORKFLOWS),
            )
        self.so_far.setText(text)
