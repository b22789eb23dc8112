"""The hillshade's light, in a bar over the map, so that it can be turned while a tool is in hand."""

from functools import partial

from PySide6.QtCore import QSettings, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSlider, QWidget

from engine.exports import ExportOptions, export
from engine.north import compass_of
from engine.terrain.shading import USUAL_LIGHTING, Lighting
from engine.text import number, tr
from gui import dialogs
from gui.widgets import icon_button, label, plain_tip
from gui.workspace import Workspace

EXAGGERATIONS = (0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
REPAINT_MS = 150


def _slider(most: int, step: int, page: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(most)
    slider.setSingleStep(step)
    slider.setPageStep(page)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A sketch under way keeps its keys.
    return slider


class LightBar(QWidget):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws.canvas)
        self._ws, self._key = ws, f"lighting/{ws.project['dem'].id}"
        self._upper_left = round(float(compass_of(ws.project.grid).bearing(-1, 1)))
        self.azimuth = _slider(360, 5, 45)
        self.exaggeration = _slider(len(EXAGGERATIONS) - 1, 1, 1)
        self.several = QCheckBox(tr("Several directions"))
        # Each change starts the painting anew, so a moving slider must leave it time to finish.
        self._soon = QTimer(self, singleShot=True, interval=REPAINT_MS)
        self._soon.timeout.connect(self._apply)
        self._degrees, self._times = label(wrap=False), label(wrap=False)
        layout, declared = QHBoxLayout(self), ExportOptions.declared()
        layout.setContentsMargins(8, 3, 8, 3)
        for name, slider, value in (
            ("azimuth", self.azimuth, self._degrees),
            ("exaggeration", self.exaggeration, self._times),
        ):
            slider.setAccessibleName(str(declared[name].label))
            slider.setToolTip(plain_tip(declared[name].help))
            slider.valueChanged.connect(self._changed)
            value.setMinimumWidth(value.fontMetrics().horizontalAdvance("0.75×"))
            layout.addWidget(label(declared[name].label, "muted", wrap=False))
            layout.addWidget(slider, 2 if slider is self.azimuth else 1)
            layout.addWidget(value)
        self.several.setToolTip(plain_tip(declared["several_directions"].help))
        self.several.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.several.toggled.connect(self._changed)
        layout.addWidget(self.several)
        layout.addWidget(icon_button("undo", tr("Reset the light"), partial(self._set, USUAL_LIGHTING)))
        layout.addWidget(icon_button("export", tr("Export this hillshade"), self._export))
        self.hide()
        ws.canvas.add_bar(self)
        self.action = ws.canvas.add_toggle("sun", tr("Light of the hillshade"), self.setVisible, "Ctrl+H")
        self._set(self._remembered())

    def _remembered(self) -> Lighting:
        settings = QSettings()
        azimuth = settings.value(f"{self._key}/azimuth", self._upper_left, int)
        exaggeration = settings.value(f"{self._key}/exaggeration", 1.0, float)
        several = settings.value(f"{self._key}/several_directions", False, bool)
        return Lighting(float(str(azimuth)), float(str(exaggeration)), bool(several))

    def _set(self, lighting: Lighting) -> None:
        nearest = min(EXAGGERATIONS, key=lambda step: abs(step - lighting.exaggeration))
        with QSignalBlocker(self.azimuth), QSignalBlocker(self.exaggeration), QSignalBlocker(self.several):
            self.azimuth.setValue(self._upper_left if lighting.azimuth is None else round(lighting.azimuth))
            self.exaggeration.setValue(EXAGGERATIONS.index(nearest))
            self.several.setChecked(lighting.several_directions)
        self._apply()

    def _changed(self) -> None:
        if not (self.azimuth.isSliderDown() or self.exaggeration.isSliderDown()):
            self._apply()
        elif not self._soon.isActive():
            self._soon.start()

    def _apply(self) -> None:
        azimuth = self.azimuth.value()
        lighting = Lighting(azimuth, EXAGGERATIONS[self.exaggeration.value()], self.several.isChecked())
        self._degrees.setText(f"{number(azimuth)}°")
        self._times.setText(f"{number(lighting.exaggeration, 'g')}×")
        if lighting != self._remembered():
            settings = QSettings()  # Each one writes its file as it ends.
            for name, value in vars(lighting).items():
                settings.setValue(f"{self._key}/{name}", value)
        self._ws.canvas.layers.set_lighting(lighting)

    def _export(self) -> None:
        ws, kinds = self._ws, dialogs.file_filter("GeoTIFF", (".tif",))
        if path := dialogs.choose_save_file(self, tr("Export this hillshade"), "hillshade.tif", kinds):
            options = ExportOptions(**vars(ws.canvas.layers.lighting))
            ws.jobs.start(
                tr("Exporting {file}", file=path.name),
                lambda progress: export(
                    ws.project, "hillshade", path, options, overwrite=True, progress=progress
                ),
                lambda files: ws.session.say(tr("Wrote {path}.", path=files[0])),
            )
