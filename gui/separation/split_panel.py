"""The first way in: split without examples, with one slider."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from engine.text import tr
from engine.workflow.kinds import INVENTORY
from gui.panels import StepPanel
from gui.separation.inspector import Inspector
from gui.separation.preview import SplitPreview
from gui.separation.samples import SampleStrip
from gui.widgets import icon_button, label, plain_tip, row
from gui.workspace import Workspace

SIZE = "source_size"


class SplitPanel(StepPanel):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        super().__init__(ws, "separate", title="", button=tr("Split"))
        self.inspector = inspector
        size = self.form.declared[SIZE]
        self.form.set_irrelevant([SIZE])
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(int(size.low or 0), int(size.high or 0))
        self.slider.setSingleStep(2)
        self.slider.setAccessibleName(str(size.label))
        self.slider.setToolTip(plain_tip(size.help))
        self.samples, self._heading, self.note = SampleStrip(), label(role="heading"), label(role="muted")
        self.reset_button = icon_button(
            "undo", tr("Back to the default size"), lambda: self.slider.setValue(0)
        )
        ends = [label(text, "muted", wrap=False) for text in (tr("Smaller"), tr("Larger"))]
        above_form = (
            row(self._heading, self.reset_button),
            self.samples,
            row(ends[0], self.slider, ends[1]),
            self.note,
        )
        for place, widget in enumerate(above_form):
            self.body.insertWidget(place, widget)
        self.body.addWidget(
            label(tr("To correct a split, or to give examples of your landslides, open Examples."), "muted")
        )
        self.body.addStretch(1)
        self.preview = SplitPreview(ws, inspector, self.samples)
        self.preview.noted.connect(self.note.setText)
        self.slider.valueChanged.connect(self._slide)
        self.form.changed.connect(self.refresh_if_shown)
        for signal in (inspector.changed, ws.session.selection_changed, ws.canvas.view_changed):
            signal.connect(self._follow_inspector)

    def refresh(self) -> None:
        super().refresh()
        values = self.form.values()
        self.form.set_irrelevant([SIZE] if len(INVENTORY.items(self.ws.project)) > 1 else [SIZE, "inventory"])
        self.inspector.chosen_inventory, self.inspector.learn = values["inventory"], values["learn"]
        self.slider.setValue(int(values[SIZE]))
        self.inspector.set_slider(self.slider.value())
        self._follow_inspector()

    def leave(self) -> None:
        self.preview.clear()

    def applies(self) -> bool:
        inventory = self.inspector.inventory
        return inventory is not None and INVENTORY.read(inventory).polygons > 0

    def _slide(self, value: int) -> None:
        self.form.set_values({SIZE: value})
        self.form.changed.emit()

    def _follow_inspector(self) -> None:
        if not self.isVisible():
            return
        inspector, size = self.inspector, self.slider.value()
        inspector.update()
        self.preview.update()
        self._heading.setText(tr("Source size: {size:+d}", size=size) if size else tr("Source size: default"))
        self.reset_button.setEnabled(size != 0)
        self.samples.setVisible(inspector.inventory is not None and not inspector.error)
        if not inspector.bench:
            self.note.setText(
                str(inspector.error or "") if inspector.inventory else tr("Add an inventory first.")
            )
