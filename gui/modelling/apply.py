"""Map with a model from another project."""

from pathlib import Path

from engine.errors import ScarplineError
from engine.steps.map.transfer import apply_model, models_in
from engine.text import tr
from gui import dialogs
from gui.panels import Panel
from gui.widgets import ComboBox, ElidedLabel, button, label, row
from gui.workspace import Workspace


class ApplyPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        about = tr(
            "Where few landslides are mapped, you can use a model from a similar area. Its terrain factors "
            "are made automatically. First add its other factors here, with the same names."
        )
        super().__init__(ws, tr("A model from another project"), about)
        self._folder: Path | None = None
        self._chosen, self.models = ElidedLabel("muted"), ComboBox()
        self.models.setAccessibleName(tr("Model"))
        self._apply = button(tr("Map with this model"), self._run, "run")
        self._choice = row(label(tr("Model"), wrap=False), self.models)
        self.body.addWidget(row(button(tr("Choose the project…"), self._choose, "open"), None))
        for widget in (self._chosen, self._choice, row(self._apply, None)):
            self.body.addWidget(widget)
        self._offer(None, [])

    def _choose(self) -> None:
        if folder := dialogs.choose_folder(self, tr("The project that contains the model")):
            try:
                self._offer(folder, models_in(folder))
            except ScarplineError as error:
                self._offer(None, [])
                self.problem.show_error(error)

    def _offer(self, folder: Path | None, names: list[str]) -> None:
        self._folder = folder
        self.problem.clear()
        self._chosen.setText(tr("From the project {name}", name=folder.name) if folder else "")
        self.models.clear()
        self.models.addItems(names)
        for widget in (self._chosen, self._choice):
            widget.setVisible(folder is not None)
        self._apply.setEnabled(folder is not None)

    def _run(self) -> None:
        project, folder, model = self.ws.project, self._folder, self.models.currentText()
        assert folder
        self.problem.clear()
        self._apply.setEnabled(False)
        job = self.ws.jobs.start(
            tr("Applying the model"),
            lambda progress: apply_model(project, folder, model, progress=progress),
            lambda made: self.ws.session.show(made.name),
            self.problem.show_error,
        )
        job.ended.connect(lambda: self._apply.setEnabled(self._folder is not None))
