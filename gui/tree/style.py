"""Change how a layer is drawn. Each change is saved, and shows on the map at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QPushButton, QSlider, QWidget

from engine.editing.styles import COLOURINGS, RAMPS, StyleOptions, layer_fields, options_for, restyled
from engine.errors import ScarplineError
from engine.figures.colours import ramp_colours
from engine.figures.map_layers import layer_label
from engine.project import Layer, Style
from engine.text import tr
from gui import dialogs
from gui.canvas.layers import Layers
from gui.canvas.painting import as_image
from gui.editors import TextEditor
from gui.problems import ProblemBox
from gui.session import Session
from gui.threads import Latest
from gui.widgets import ComboBox, button, column, for_font, label, labelled, plain_tip, row, swatch

PAUSE_MS = 150
REVERSED = "_r"
SLIDERS = {"opacity": (0, 100), "fill": (0, 100), "width": (1, 16)}
STEPS_A_PIXEL, USUAL_WIDTH = 2, 1.5


class StyleDialog(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, layers: Layers, name: str, file: str | None
    ) -> None:
        super().__init__(parent)
        self._session, self._stack, self._key = session, layers.stack, (name, file)
        self._asked: dict[str, Any] = {}
        self._fields: list[str] = []
        self._styling, self._pause = Latest(self), QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._apply)
        self.setWindowTitle(tr("Style"))
        self.heading, self.problem = label(role="heading"), ProblemBox()
        self.boxes = {option: ComboBox() for option in ("colour_by", "field", "ramp", "labels")}
        self.colours = {
            option: button(tr("Choose…"), partial(self._pick, option)) for option in ("colour", "outline")
        }
        self.ends = {option: TextEditor(StyleOptions.declared()[option]) for option in ("low", "high")}
        self.sliders = {option: QSlider(Qt.Orientation.Horizontal) for option in SLIDERS}
        self.reverse, self.classes = QCheckBox(tr("Reverse")), QListWidget()
        self.reset = button(tr("Default style"), self._reset)
        self._connect()
        self._lay_out()
        session.changed.connect(self._show)
        self._show()
        if (found := self._stack.resolve(name, file)) and not found[1].is_raster:
            Latest(self).run(
                lambda _: layer_fields(session.project, *found), self._offer, self.problem.show_error
            )

    def done(self, result: int) -> None:
        """A change that is under way is still saved."""
        super().done(result)
        if not self._asked:
            self.deleteLater()

    def _connect(self) -> None:
        self.boxes["colour_by"].set_choices(COLOURINGS)
        self.boxes["ramp"].setIconSize(QSize(60, 12))
        for option, box in self.boxes.items():
            box.activated.connect(partial(self._choose, option))
        self.reverse.clicked.connect(partial(self._choose, "ramp"))
        for editor in self.ends.values():
            editor.editingFinished.connect(self._set_range)
        for option, slider in self.sliders.items():
            slider.setRange(*SLIDERS[option])
            slider.valueChanged.connect(partial(self._slide, option))
        self.classes.setToolTip(plain_tip(tr("Click a class to change its colour.")))
        self.classes.setMaximumHeight(for_font(self, 130))
        self.classes.itemClicked.connect(self._pick_for_class)
        self.classes.itemActivated.connect(self._pick_for_class)

    def _lay_out(self) -> None:
        fields: dict[str, QWidget] = {**self.boxes, **self.colours, **self.ends, **self.sliders}
        fields["class_colours"], declared = self.classes, StyleOptions.declared()
        order = "colour_by field colour class_colours ramp low high fill outline width labels opacity"
        self._rows = {
            option: labelled(declared[option].label, fields[option], *[self.reverse] * (option == "ramp"))
            for option in order.split()
        }
        layout = column(self, margin=14)
        for widget in (self.heading, *self._rows.values(), self.problem):
            layout.addWidget(widget)
        layout.addStretch(1)
        layout.addWidget(row(self.reset, None, button(tr("Close"), self.accept, primary=True)))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.setMinimumWidth(for_font(self, 420))

    def _show(self) -> None:
        if not (found := self._stack.resolve(*self._key)):
            self.reject()
            return
        if self._asked:
            return
        (item, layer), style = found, self._stack.style(*found)
        self.heading.setText(layer_label(item, layer))
        applying = options_for(item, layer) - (
            {"field"} if not (style.grouping or self.problem.error) else set()
        )
        for option, holder in self._rows.items():
            holder.setVisible(option in applying)
        self.reset.setEnabled(layer.default is not None)
        self.colours["colour"].setIcon(swatch(style.colour))
        self.colours["outline"].setIcon(swatch(style.outline) if style.outline else QIcon())
        width = STEPS_A_PIXEL * (style.width or USUAL_WIDTH)
        for option, value in {
            "opacity": 100 * layer.opacity,
            "fill": 100 * style.fill,
            "width": width,
        }.items():
            with QSignalBlocker(self.sliders[option]):
                self.sliders[option].setValue(round(value))
        self.ends["low"].set_value(float(f"{style.low:.6g}"))
        self.ends["high"].set_value(float(f"{style.high:.6g}"))
        self.classes.clear()
        for one in style.classes:
            QListWidgetItem(swatch(one.colour), str(one.label), self.classes)
        self._show_choices(style)

    def _show_choices(self, style: Style) -> None:
        is_reversed = style.ramp not in RAMPS and _reversed(style.ramp) in RAMPS
        ramp, ramps = _reversed(style.ramp) if is_reversed else style.ramp, self.boxes["ramp"]
        ramps.set_choices({**RAMPS, ramp: RAMPS.get(ramp, ramp)})
        for index in range(ramps.count()):
            picture = as_image(ramp_colours(ramps.itemData(index))[None]).scaled(ramps.iconSize())
            ramps.setItemIcon(index, QPixmap.fromImage(picture))
        self.reverse.setChecked(is_reversed)
        fields = {field: field for field in self._fields}
        self.boxes["field"].set_choices(fields)
        self.boxes["labels"].set_choices({"": tr("none"), **fields})
        chosen = {"field": style.field, "ramp": ramp, "labels": style.names or ""}
        if not self.problem.error:  # It stays on a type or year that still needs its field.
            chosen["colour_by"] = style.grouping or "single"
        for option, value in chosen.items():
            self.boxes[option].setCurrentIndex(self.boxes[option].findData(value))

    def _offer(self, fields: list[str]) -> None:
        self._fields = fields
        self._show()

    def _choose(self, option: str, *_: object) -> None:
        value = self.boxes[option].currentData()
        if option == "field":
            self._ask(colour_by=self.boxes["colour_by"].currentData())
        self._ask(**{option: _reversed(value) if option == "ramp" and self.reverse.isChecked() else value})

    def _slide(self, option: str, value: int) -> None:
        self._ask(**{option: value / STEPS_A_PIXEL if option == "width" else value})

    def _set_range(self) -> None:
        self._ask(**{option: editor.value() for option, editor in self.ends.items() if editor.isModified()})

    def _pick(self, option: str) -> None:
        if found := self._stack.resolve(*self._key):
            style = self._stack.style(*found)
            if colour := dialogs.choose_colour(self, getattr(style, option) or style.colour):
                self._ask(**{option: colour})

    def _pick_for_class(self, entry: QListWidgetItem) -> None:
        if found := self._stack.resolve(*self._key):
            index, colours = self.classes.row(entry), [one.colour for one in found[1].style.classes]
            if colour := dialogs.choose_colour(self, colours[index]):
                self._ask(class_colours=(*colours[:index], colour, *colours[index + 1 :]))

    def _ask(self, **options: Any) -> None:
        if options:
            self._styling.cancel()
            self._asked |= options
            self._pause.start()

    def _apply(self) -> None:
        project, asked = self._session.project, dict(self._asked)
        if found := self._stack.resolve(*self._key):
            self._styling.run(
                lambda _: restyled(project, *found, StyleOptions.parse(asked)), self._save, self._refused
            )

    def _reset(self) -> None:
        self._pause.stop()
        self._styling.cancel()
        if found := self._stack.resolve(*self._key):
            self._save(found[1].as_made)

    def _save(self, layer: Layer) -> None:
        try:
            self._session.restyle(self._key[0], layer)
        except ScarplineError as error:
            self._refused(error)
        else:
            self._finish(self.problem.clear)

    def _refused(self, error: ScarplineError) -> None:
        self._finish(partial(self.problem.show_error, error))

    def _finish(self, tell: Callable[[], None]) -> None:
        self._asked = {}
        tell()
        self._show()
        if not self.isVisible():
            self.deleteLater()


def _reversed(ramp: str) -> str:
    return ramp.removesuffix(REVERSED) if ramp.endswith(REVERSED) else ramp + REVERSED
