"""The study's tabs under the map: the table of workflows, and any two side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from engine.modelling.study.design import SELECTION, Workflow
from engine.project import Item
from engine.steps.compare.content import AUROC_COLUMN, PAIR_VIEWS, overview, pair_plot
from engine.steps.compare.saved import WorkflowResult, map_file
from engine.steps.compare.use import reason_to_keep_model, use_workflow
from engine.steps.compare.wording import difference, title_of
from engine.text import sentences, tr
from engine.workflow.kinds import INVENTORY, MODEL, STUDY
from engine.workflow.kinds.models import learned_from
from gui import dialogs
from gui.panels import Panel
from gui.panels.following import FollowingPanel
from gui.results import PlotView, TableView
from gui.study.shown import ShownStudy
from gui.widgets import ComboBox, ElidedLabel, button, plain_tip, row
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
        self.use = button(tr("Use this workflow"), self._use, "check", primary=True)
        self.beside = button(tr("Compare with the best"), self._beside, "swipe")
        bar = row(self.name, self.beside, self.use)
        for action in (self.beside, self.use):
            action.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        bar.setContentsMargins(*MARGINS)
        self.body.setSpacing(0)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(bar)
        shown.changed.connect(self.refresh_if_shown)

    @property
    def result(self) -> WorkflowResult | None:
        """The one that was clicked, or else the best."""
        study = self._shown.study
        return next((o for o in study.results if o.workflow == self._chosen), study.best) if study else None

    def refresh(self) -> None:
        study = self._shown.study
        self.table.setVisible(study is not None)
        if study and not (frame := overview(study)).equals(self.table.frame):
            first = self.table.frame.empty
            self.table.set_frame(frame)
            if first:
                self.table.sortByColumn(AUROC_COLUMN, Qt.SortOrder.DescendingOrder)
        self._describe()

    def _choose(self, position: int) -> None:
        study, item = self._shown.study, self._shown.item
        if study:
            self._chosen = study.results[position].workflow
            if item and self.ws.project.get(item.name):
                self.ws.canvas.layers.present(item.name, map_file(self._chosen))
        self._describe()

    def _describe(self) -> None:
        result = self.result
        self.name.setText(str(title_of(result.workflow)) if result else "")
        self.beside.setEnabled(result is not None)
        self.use.setEnabled(self._shown.item is not None)
        tip = tr("Train the project's model with this sampling and these settings.")
        if result and result.workflow.validation == SELECTION:
            tip = sentences(
                tip,
                tr("Its factors are selected separately in every fold, so that its score is not too high."),
            )
        self.use.setToolTip(plain_tip(tip))

    def _beside(self) -> None:
        study, result, pair = self._shown.study, self.result, self.ws.results.panel(PAIR)
        if study and result and isinstance(pair, PairPanel):
            self.ws.results.open_tab(PAIR)
            if not self.ws.results.enlarge_button.isChecked():
                self.ws.results.enlarge_button.click()
            pair.choose(study.best, None if result is study.best else result)

    def _use(self) -> None:
        ws, item, result = self.ws, self._shown.item, self.result
        if not (item and result):
            return
        reason = reason_to_keep_model(ws.project, item, STUDY.read(item).by_name[result.workflow.key])
        warning = sentences(
            reason, tr("Your model is kept under another name. Choose that name to use it again.")
        )
        if not reason or dialogs.confirm(self, tr("Replace your model?"), warning, tr("Use it")):
            ws.jobs.start(
                str(MODEL.title),
                lambda progress: use_workflow(ws.project, item, result.workflow.key, progress),
                self._show_model,
            )

    def _show_model(self, model: Item) -> None:
        self.ws.session.show(model.name)
        self.ws.wizard.go("model")


class PairPanel(FollowingPanel):
    def __init__(self, ws: Workspace, shown: ShownStudy) -> None:
        super().__init__(ws)
        self._shown = shown
        self._drawn: object = None
        self.left, self.right, self.view = ComboBox(), ComboBox(), ComboBox()
        self.view.set_choices(PAIR_VIEWS)
        widest = max(self.view.fontMetrics().horizontalAdvance(str(title)) for title in PAIR_VIEWS.values())
        self.view.setFixedWidth(widest + 50)
        names = (tr("Left workflow"), tr("Right workflow"), tr("What to compare"))
        for box, name in zip((self.left, self.right, self.view), names, strict=True):
            box.setAccessibleName(name)
            box.currentIndexChanged.connect(self._draw)
        self.plot, self.verdict = PlotView(), ElidedLabel()
        self.body.setSpacing(0)
        for widget in (row(self.left, self.right, self.view), self.plot, row(self.verdict)):
            widget.setContentsMargins(*MARGINS)
            self.body.addWidget(widget, widget is self.plot)
        shown.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        study = self._shown.study
        results = study.results if study else ()
        by_key = {result.workflow.key: result for result in results}
        before = [by_key.get(box.currentData()) for box in (self.left, self.right)]
        for box in (self.left, self.right):
            box.set_choices({key: title_of(result.workflow) for key, result in by_key.items()})
        self.choose(*before)

    def choose(self, left: WorkflowResult | None, right: WorkflowResult | None) -> None:
        """By default, the best on unseen ground and the one that the published protocol favours."""
        if study := self._shown.study:
            left = left or study.best
            others = [result for result in study.results if result is not left]
            right = right or max(others, key=lambda result: result.scores.published.auroc, default=left)
            self.left.setCurrentIndex(study.results.index(left))
            self.right.setCurrentIndex(study.results.index(right))
        self._draw()

    def _draw(self) -> None:
        study, item, view = self._shown.study, self._shown.item, self.view.currentData()
        if not self.isVisible():
            return
        if not study:
            self._drawn = None
            self.plot.set_plot(None)
            return
        pair = [study.results[box.currentIndex()] for box in (self.left, self.right)]
        self.verdict.setText(difference(pair[0].auroc, pair[1].auroc, study.noise))
        wanted = study.folder, [result.workflow for result in pair], view, self.bounds()
        if wanted != self._drawn:
            self._drawn, project = wanted, self.ws.project
            names = learned_from(item.recipe if item else None)
            inventories = [inventory for inventory in INVENTORY.items(project) if inventory.name in names]
            self.plot.set_plot(pair_plot(project, study, pair, view, self.bounds(), inventories))
