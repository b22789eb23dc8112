"""The layers on the map, top first: their order and opacity."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSlider, QWidget

from engine.errors import ScarplineError
from engine.figures.map_layers import layer_label
from engine.text import tr
from gui.canvas.layers import Layers
from gui.canvas.stack import Entry
from gui.session import Session
from gui.widgets import column, icon_button, label, row

KEY = Qt.ItemDataRole.UserRole
SAVE_AFTER_MS = 400


class LayerOrder(QWidget):
    def __init__(self, session: Session, layers: Layers, restyle: Callable[[str, str], None]) -> None:
        super().__init__()
        self._session, self._layers, self._restyle = session, layers, restyle
        self._pause = QTimer(self, singleShot=True, interval=SAVE_AFTER_MS)
        self._pause.timeout.connect(self._save_opacities)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Layers on the map"))
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(40)
        self.list.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._dragged))
        self.list.currentRowChanged.connect(self._show_opacity)
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setMaximum(100)
        self.opacity.setSingleStep(5)
        self.opacity.setAccessibleName(tr("Opacity"))
        self.opacity.valueChanged.connect(self._set_opacity)
        self.raise_button = icon_button("up", tr("Move the layer up"), partial(self._shift, 1))
        self.lower_button = icon_button("down", tr("Move the layer down"), partial(self._shift, -1))
        self.hide_button = icon_button("close", tr("Hide the layer"), self._hide)
        self.style_button = icon_button("legend", tr("Change the layer's style"), self._style)
        self.list.itemDoubleClicked.connect(self._style)
        layout = column(self, margin=8, spacing=4)
        layout.addWidget(
            row(label(tr("On the map"), "heading"), self.raise_button, self.lower_button, self.hide_button)
        )
        self._empty = label(tr("No layers. Tick an item above to show it."), "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        column(self.list.viewport(), margin=6).addWidget(self._empty)
        layout.addWidget(self.list)
        layout.addWidget(row(label(tr("Opacity"), "muted", wrap=False), self.opacity, self.style_button))
        layers.changed.connect(self._fill)

    def _keys(self) -> list[tuple[str, str]]:
        return [tuple(self.list.item(index).data(KEY)) for index in range(self.list.count())]

    def _chosen(self) -> Entry | None:
        entry = self.list.currentItem()
        return self._layers.stack.find(*entry.data(KEY)) if entry else None

    def _fill(self) -> None:
        stack, before, chosen = self._layers.stack, self._keys(), self._chosen()
        keys = [entry.key for entry in reversed(stack.entries)]
        self._empty.setVisible(not keys)
        if keys != before:
            self.list.clear()
            for key in keys:
                if found := stack.resolve(*key):
                    QListWidgetItem(layer_label(*found), self.list).setData(KEY, key)
            new = [key for key in reversed(keys) if key not in before]
            self.list.setCurrentRow(keys.index(new[0]) if new else keys.index(chosen.key) if chosen else 0)
        self._show_opacity()

    def _show_opacity(self) -> None:
        entry, entries = self._chosen(), self._layers.stack.entries
        peers = [other for other in entries if entry and other.is_raster == entry.is_raster]
        self.raise_button.setEnabled(bool(peers) and peers[-1] != entry)
        self.lower_button.setEnabled(bool(peers) and peers[0] != entry)
        self.hide_button.setEnabled(entry is not None)
        self.style_button.setEnabled(entry is not None)
        self.opacity.setEnabled(entry is not None)
        self.opacity.blockSignals(True)
        self.opacity.setValue(round(100 * entry.opacity) if entry else 0)
        self.opacity.blockSignals(False)

    def _set_opacity(self, percent: int) -> None:
        if entry := self._chosen():
            self._layers.set_opacity(*entry.key, percent / 100)
            self._pause.start()

    def _save_opacities(self) -> None:
        try:
            for entry, _, layer in self._layers.shown():
                if entry.opacity != layer.opacity:
                    self._session.restyle(entry.name, layer.restyled(layer.style, entry.opacity))
        except ScarplineError as error:
            self._layers.failed.emit(error)

    def _style(self) -> None:
        if entry := self._chosen():
            self._restyle(*entry.key)

    def _shift(self, steps: int) -> None:
        if entry := self._chosen():
            entries = list(self._layers.stack.entries)
            place = max(0, entries.index(entry) + steps)
            entries.remove(entry)
            self._arrange([*entries[:place], entry, *entries[place:]])

    def _dragged(self) -> None:
        self._arrange([entry for key in reversed(self._keys()) if (entry := self._layers.stack.find(*key))])

    def _arrange(self, entries: list[Entry]) -> None:
        self._layers.stack.arrange(entries)
        self._layers.sync()

    def _hide(self) -> None:
        if entry := self._chosen():
            self._layers.set_visible(entry.name, False, entry.file)
