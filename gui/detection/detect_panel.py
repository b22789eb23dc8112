"""The settings of detection, with a threshold that can be tried on the map."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSlider

from engine.errors import ScarplineError
from engine.project import Item
from engine.steps.detect.record import DetectionRecord
from engine.steps.detect.settings import DetectSettings, chosen_images, likely_images
from engine.text import tr
from engine.workflow.kinds import IMAGE, INVENTORY
from gui.detection.brushes import Brushes
from gui.detection.detector_files import DetectorFiles
from gui.detection.preview import DetectionPreview, PreviewResult
from gui.panels import StepPanel
from gui.widgets import button, label, row
from gui.workspace import Workspace


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.


class DetectPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "detect", "", "", button=tr("Detect"), on_next=False)
        self.preview = DetectionPreview(ws, self)
        self.previewing = QCheckBox(tr("Preview"))
        self.slider = _Slider(Qt.Orientation.Horizontal)
        limits = DetectSettings.declared()["threshold"]
        self.slider.setRange(round(100 * (limits.low or 0)), round(100 * (limits.high or 1)))
        self.slider.setValue(40)
        self.slider.setAccessibleName(tr("Threshold"))
        self.automatic = button(tr("Automatic"), lambda: self.form.set_values({"threshold": None}))
        self.in_view = label(role="muted")
        self.in_view.hide()
        self.extra.addWidget(row(self.previewing, self.slider, self.automatic))
        self.extra.addWidget(self.in_view)
        self.brushes, self._files = Brushes(ws, self._next_doubt), DetectorFiles(self)
        self.body.addWidget(self.brushes)
        self.body.addWidget(self._files)
        self.body.addWidget(self.form.fold)
        self._hidden: list[str] = []
        self._images: list[str] = []

        self.slider.valueChanged.connect(self._slid)
        self.previewing.toggled.connect(self._toggled)
        self.form.changed.connect(self._follow_form)
        self.preview.drawn.connect(self._drawn)
        self.preview.failed.connect(self._preview_failed)
        self.brushes.picked_up.connect(lambda: self.previewing.setChecked(True))
        self.brushes.failed.connect(self.show_error)
        self.finished.connect(self._detected)

    def refresh(self) -> None:
        super().refresh()
        images = [item.name for item in IMAGE.items(self.ws.project)]
        result, has_become_pair = self.result(), (len(self._images), len(images)) == (1, 2)
        if images != self._images and (not result or has_become_pair):
            before, after = likely_images(self.ws.project)
            if len(images) == 2 and not after:
                # They were most likely added in order, unless the first has already served as the image after.
                before, after = images[::-1] if result else images
            self.form.set_values({"before": before, "after": after})
        self._images = images
        self.setEnabled(bool(images))
        if not images:
            self.leave()
        if result:
            self._place_slider(result.read(DetectionRecord).threshold)
        self._files.refresh()
        self._follow_form()

    def leave(self) -> None:
        self.previewing.setChecked(False)

    def _next_doubt(self) -> None:
        self.previewing.setChecked(True)
        self.preview.find_doubt(self.brushes.offer)

    def _slid(self, hundredths: int) -> None:
        self.form.set_values({"threshold": hundredths / 100})
        self.previewing.setChecked(True)

    def _place_slider(self, threshold: float) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(100 * threshold))

    def _toggled(self, on: bool) -> None:
        self._hidden = [item.name for item in INVENTORY.items(self.ws.project)] if on else self._hidden
        for name in self._hidden:
            self.ws.canvas.layers.suppress(name, on)
        self.in_view.setText(tr("Reading the image…"))
        self.in_view.setVisible(on)
        if on:
            self.problem.clear()
            self.form.clear_error()
            self._follow_form()
            self._show_image()
        else:
            self.preview.hide()
            self.brushes.show_strokes(None)

    def _follow_form(self) -> None:
        threshold = self.values()["threshold"]
        self.automatic.setEnabled(threshold is not None)
        try:
            settings = DetectSettings.parse(self.values())
        except ScarplineError as error:  # As likely as not, the user is still typing.
            self.in_view.setText(str(error))
            return
        self.brushes.setEnabled(settings.method == "learning")
        if settings.threshold:
            self._place_slider(settings.threshold)
        if not self.previewing.isChecked():
            return
        try:
            self.preview.show(settings)
            after = chosen_images(self.ws.project, settings)[1]
            self.brushes.show_strokes(after if self.brushes.isEnabled() else None)
        except ScarplineError as error:
            self._preview_failed(error)

    def _drawn(self, picture: PreviewResult) -> None:
        if self.values()["threshold"] is None:
            self._place_slider(picture.threshold)
        self.in_view.setText(picture.text)

    def _preview_failed(self, error: ScarplineError) -> None:
        self.previewing.setChecked(False)
        self.show_error(error)

    def _detected(self, _: list[Item]) -> None:
        self.previewing.setChecked(False)
        self._show_image()

    def _show_image(self) -> None:
        values = self.values()
        try:
            before, after = chosen_images(
                self.ws.project, DetectSettings(before=values["before"], after=values["after"])
            )
        except ScarplineError:
            return  # The preview or the step says what is wrong.
        if before:
            self.ws.canvas.layers.set_visible(before, False)
        if after:
            self.ws.canvas.layers.present(after)
