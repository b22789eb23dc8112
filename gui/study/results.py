"""The study's tabs under the map: the table of workflows, and any two side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy

from engine.grid import Bounds
from engine.modelling.study.design import SELECTION, Workflow
from engine.project import Item
from engine.steps.compare.content import PAIR_VIEWS, overview, pair_plot
from engine.steps.compare.planning import better_model, use_workflow
from engine.steps.compare.saved import Outcome, map_file
from engine.steps.compare.wording import difference
from gui import dialogs
from gui.panels import Panel
from gui.results import PlotView, TableView
from gui.study.shown import ShownStudy
from gui.widgets import ComboBox, ElidedLabel, button, plain_tip, row

if TYPE_CHECKING:
    from gui.workspace import Workspace

WORKFLOWS, PAIR = "workflows", "pair"
MARGINS = 6, 3, 6, 3


class WorkflowsPanel(Panel):
    def __init__(self, ws: Workspace, shown: ShownStudy) -> None:
        super().__init__(ws)
        self._shown = shown
        self._chosen: Workflow | None = None
        self.table, self.name = TableView(), ElidedLabel(role="muted")
        self.table.row_chosen.connect(self._choose)
        self.use = button("Use this one", self._use, "check", primary=True)
        self.beside = button("Beside the best", self._beside, "swipe")
        bar = row(self.name, self.beside, self.use)
        for action in (self.beside, self.use):
            action.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        bar.setContentsMargins(*MARGINS)
        self.body.setSpacing(0)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(bar)
        shown.changed.connect(self.refresh_if_shown)

    @property
    def outcome(self) -> Outcome | None:
        """The one that was clicked, or else the best."""
        study = self._shown.study
        return next((o for o in study.outcomes if o.workflow == self._chosen), study.best) if study else None

    def refresh(self) -> None:
        study = self._shown.study
        self.table.setVisible(study is not None)
        if study and not (frame := overview(study)).equals(self.table.frame):
            first = self.table.frame.empty
            self.table.set_frame(frame)
            if first:
                self.table.sortByColumn(list(frame).index("AUROC"), Qt.SortOrder.DescendingOrder)
        self._describe()

    def _choose(self, position: int) -> None:
        study, item = self._shown.study, self._shown.item
        if study:
            self._chosen = study.outcomes[position].workflow
            if item and self.ws.project.get(item.name):
                self.ws.canvas.layers.present(item.name, map_file(self._chosen))
        self._describe()

    def _describe(self) -> None:
        outcome = self.outcome
        self.name.setText(outcome.workflow.label if outcome else "")
        self.beside.setEnabled(outcome is not None)
        self.use.setEnabled(self._shown.item is not None)
        tip = "Train the project's model with this sampling and these settings."
        if outcome and outcome.workflow.validation == SELECTION:
            tip += " Its factors are selected anew inside every fold, so that its score stays honest."
        self.use.setToolTip(plain_tip(tip))

    def _beside(self) -> None:
        study, outcome, pair = self._shown.study, self.outcome, self.ws.results.panel(PAIR)
        if study and outcome and isinstance(pair, PairPanel):
            self.ws.results.open_tab(PAIR)
            if not self.ws.results.enlarge_button.isChecked():
                self.ws.results.enlarge_button.click()
            pair.choose(study.best, None if outcome is study.best else outcome)

    def _use(self) -> None:
        ws, item, outcome = self.ws, self._shown.item, self.outcome
        if not (item and outcome):
            return
        warning = better_model(ws.project, item, outcome)
        if not warning or dialogs.confirm(self, "Use a model that scores lower?", warning, "Use it"):
            ws.jobs.start(
                "Susceptibility model",
                lambda progress: use_workflow(ws.project, item, outcome.workflow.key, progress),
                self._show_model,
            )

    def _show_model(self, model: Item) -> None:
        self.ws.session.show(model.name)
        self.ws.wizard.go("model")


class PairPanel(Panel):
    """The two maps show what the main map shows, and follow it as it moves."""

    def __init__(self, ws: Workspace, shown: ShownStudy) -> None:
        super().__init__(ws)
        self._shown = shown
        self._drawn: object = None
        self.left, self.right, self.view = ComboBox(), ComboBox(), ComboBox()
        self.view.addItems(PAIR_VIEWS)
        self.view.setFixedWidth(self.view.fontMetrics().horizontalAdvance("ROC curves") + 50)
        names = ("Left workflow", "Right workflow", "What to compare")
        for box, name in zip((self.left, self.right, self.view), names, strict=True):
            box.setAccessibleName(name)
            box.currentIndexChanged.connect(self._draw)
        self.plot, self.verdict = PlotView(), ElidedLabel()
        self.body.setSpacing(0)
        for widget in (row(self.left, self.right, self.view), self.plot, row(self.verdict)):
            widget.setContentsMargins(*MARGINS)
            self.body.addWidget(widget, widget is self.plot)
        self._resting = QTimer(self, singleShot=True, interval=250)
        self._resting.timeout.connect(self._draw)
        ws.canvas.view_changed.connect(self._resting.start)
        shown.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        study = self._shown.study
        outcomes = study.outcomes if study else ()
        by_key = {outcome.workflow.key: outcome for outcome in outcomes}
        before = [by_key.get(box.currentData()) for box in (self.left, self.right)]
        for box in (self.left, self.right):
            box.blockSignals(True)
            box.clear()
            for key, outcome in by_key.items():
                box.addItem(outcome.workflow.label, key)
            box.blockSignals(False)
        self.choose(*before)

    def choose(self, left: Outcome | None, right: Outcome | None) -> None:
        """By default, the best on unseen ground and the one that the published protocol favours."""
        if study := self._shown.study:
            left = left or study.best
            others = [outcome for outcome in study.outcomes if outcome is not left]
            right = right or max(others, key=lambda outcome: outcome.scores.published.auroc, default=left)
            self.left.setCurrentIndex(study.outcomes.index(left))
            self.right.setCurrentIndex(study.outcomes.index(right))
        self._draw()

    def _draw(self) -> None:
        study, item, view = self._shown.study, self._shown.item, PAIR_VIEWS[self.view.currentIndex()]
        if not self.isVisible():
            return
        if not study:
            self._drawn = None
            self.plot.set_plot(None)
            return
        pair = [study.outcomes[box.currentIndex()] for box in (self.left, self.right)]
        self.verdict.setText(difference(study, *pair))
        wanted = study.folder, [outcome.workflow for outcome in pair], view, self._bounds()
        if wanted != self._drawn:
            self._drawn, project = wanted, self.ws.project
            inventory = project.get(item.recipe.settings["inventory"]) if item and item.recipe else None
            self.plot.set_plot(pair_plot(project, study, pair, view, self._bounds(), inventory))

    def _bounds(self) -> Bounds:
        grid = self.ws.project.grid
        seen = grid.part(grid.block_around(self.ws.canvas.bounds()))
        return (seen if seen.size else grid).bounds
