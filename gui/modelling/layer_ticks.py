"""Ticks that put a result's layers on the map."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.project import Item
from engine.text import Words, tr
from gui.widgets import column, label, plain_tip
from gui.workspace import Workspace


class LayerTicks(QWidget):
    """`layers` gives each file a caption and a tip. Of the `rivals`, which hide each other, one shows at a time."""

    def __init__(
        self, ws: Workspace, layers: Mapping[str, tuple[Words, Words]], rivals: tuple[str, ...] = ()
    ) -> None:
        super().__init__()
        self._layers, self._rivals = ws.canvas.layers, rivals
        self._name: str | None = None
        self.ticks = {file: QCheckBox(str(caption)) for file, (caption, _) in layers.items()}
        layout = column(self, spacing=4)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(label(tr("Show on the map"), "heading"))
        for file, tick in self.ticks.items():
            tick.setToolTip(plain_tip(layers[file][1]))
            tick.clicked.connect(partial(self._set, file))
            layout.addWidget(tick)
        self._layers.changed.connect(self._follow)
        self.hide()

    def set_item(self, item: Item | None) -> None:
        self._name = item.name if item else None
        self.setVisible(item is not None)
        for file, tick in self.ticks.items():
            tick.setVisible(item is not None and any(layer.file == file for layer in item.layers))
        self._follow()

    def _set(self, file: str) -> None:
        assert self._name
        name, shown = self._name, self.ticks[file].isChecked()
        if not shown or file not in self._rivals:
            self._layers.set_visible(name, shown, file)
            return
        overlays = [
            other for other, tick in self.ticks.items() if tick.isChecked() and other not in self._rivals
        ]
        for other in self.ticks:
            self._layers.set_visible(name, False, other)
        self._layers.present(name, file)
        for overlay in overlays:
            self._layers.stack.add(name, overlay, pinned=False)
        self._layers.sync()

    def _follow(self) -> None:
        for file, tick in self.ticks.items():
            tick.setChecked(self._name is not None and self._layers.is_visible(self._name, file))
