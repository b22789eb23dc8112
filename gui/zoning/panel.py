"""Make the zoning, by the office's classes."""

from engine.steps.zoning.settings import ZoningSettings
from engine.text import listed, tr
from gui.panels import ImportPanel, StepPanel
from gui.widgets import button, label, row
from gui.workspace import Workspace
from gui.zoning.classes import ClassesDialog


class ZoningPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "zoning", title="", button=tr("Make the zoning"))
        # The table needs more width than the wizard has.
        self.form.set_irrelevant({"classes"})
        self.parcels = ImportPanel(ws, "parcels")
        self.names = label()
        self.classes_button = button(tr("Change…"), self._edit_classes)
        self.dialog: ClassesDialog | None = None
        self.body.insertWidget(0, row(self.names, self.classes_button))
        self.extra.addWidget(self.parcels)
        self.form.changed.connect(self._show_choices)
        self._show_choices()

    def _show_choices(self) -> None:
        values = self.form.values()
        names = [one["name"] for one in values["classes"]] or [one.label for one in ZoningSettings().scheme]
        self.names.setText(tr("Classes: {names}", names=listed([str(name) for name in names])))
        self.parcels.setVisible(values["unit"] == "parcels")

    def _edit_classes(self) -> None:
        self.dialog = dialog = ClassesDialog(self, self.form.values()["classes"])
        dialog.chosen.connect(lambda rows: self.form.set_values({"classes": rows}))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
