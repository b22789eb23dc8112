"""Saving a taught detector, loading one, and finding the network's weights."""

from PySide6.QtWidgets import QWidget

from engine.exports import ExportOptions, export
from engine.imports.add import add_file
from engine.project import Item
from engine.steps.detect.record import DetectionRecord
from engine.steps.detect.weights import adopt_weights, weights_file
from engine.text import msg, tr
from gui import dialogs
from gui.panels import StepPanel
from gui.widgets import button, column, label, plain_tip, row

DETECTORS = dialogs.file_filter(msg("Saved detector"), (".json",))


class DetectorFiles(QWidget):
    def __init__(self, panel: StepPanel) -> None:
        super().__init__()
        self._panel, self._ws = panel, panel.ws
        self._save_button = button(tr("Save detector…"), self._save, "export")
        self._save_button.setToolTip(
            plain_tip(tr("Teach the detector and press Detect. Then save it for other images."))
        )
        self._lacking = QWidget()
        lacking = column(self._lacking)
        lacking.addWidget(
            label(
                tr(
                    "The weights of the neural network were not found. Without them, detection is less accurate."
                ),
                "warning",
            )
        )
        lacking.addWidget(row(button(tr("Choose their folder…"), self._find_weights, "open"), None))
        layout = column(self)
        layout.addWidget(row(self._save_button, button(tr("Load detector…"), self._load, "import")))
        layout.addWidget(self._lacking)

    def refresh(self) -> None:
        result = self._panel.result()
        is_taught = result is not None and result.read(DetectionRecord).taught
        self._save_button.setEnabled(bool(result and is_taught and result.name not in self._ws.session.stale))
        self._lacking.setVisible(weights_file() is None)

    def _save(self) -> None:
        result, project = self._panel.result(), self._ws.project
        if result and (
            path := dialogs.choose_save_file(self, tr("Save detector"), "detector.json", DETECTORS)
        ):
            options = ExportOptions(content="detector")
            self._ws.jobs.start(
                tr("Save detector"),
                lambda progress: export(
                    project, result.name, path, options, overwrite=True, progress=progress
                ),
                lambda _: self._ws.session.say(tr("The detector was saved as {path}.", path=path)),
                self._panel.problem.show_error,
            )

    def _load(self) -> None:
        if paths := dialogs.choose_files(self, tr("Load detector"), DETECTORS):
            project = self._ws.project
            self._ws.jobs.start(
                tr("Load detector"),
                lambda progress: add_file(project, "detector", paths, progress=progress),
                self._use,
                self._panel.problem.show_error,
            )

    def _use(self, item: Item) -> None:
        self._panel.form.refresh()
        self._panel.form.set_values({"detector": item.name})
        self._ws.session.say(tr("Detection will now use the detector '{name}'.", name=item.name))

    def _find_weights(self) -> None:
        title = tr("Folder with the network's weights")
        if folder := dialogs.choose_folder(self, title):
            panel = self._panel
            self._ws.jobs.start(
                title, lambda _: adopt_weights(folder), lambda _: panel.refresh(), panel.problem.show_error
            )
