"""One field of a form for each sort of setting. Each has `value`, `set_value` and the signal `changed`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QSizePolicy

from engine.terrain.catalogue import FACTORS
from engine.text import tr
from engine.text.typed import as_typed, list_separator, read_number, read_numbers
from engine.workflow.settings import Setting
from gui.widgets import ComboBox

MOST_ROWS = 7


class TextEditor(QLineEdit):
    """Text, a number, or a list of either."""

    changed = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._setting = setting
        self.setPlaceholderText(setting.text(None if setting.optional else setting.default))
        self.textChanged.connect(self.changed)

    def value(self) -> Any:
        text, setting = self.text().strip(), self._setting
        if not text:
            return None if setting.optional else setting.default
        if setting.value_type is str:
            return tuple(filter(None, map(str.strip, text.split(",")))) if setting.many else text
        # What is no clear number is left for the settings to refuse in their own words.
        return (read_numbers if setting.many else read_number)(text, whole=setting.value_type is int)

    def set_value(self, value: Any) -> None:
        values = value if isinstance(value, tuple | list) else [] if value is None else [value]
        words = (as_typed(f"{each:.12g}") if isinstance(each, float) else str(each) for each in values)
        self.setText((", " if self._setting.value_type is str else list_separator()).join(words))
        self.setCursorPosition(0)  # Long text shows its beginning.


class TickEditor(QCheckBox):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: Any) -> None:
        self.setChecked(bool(value))


class ChoiceEditor(ComboBox):
    changed = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._setting = setting
        self._values: list[Any] = []
        self.offer(setting.choices or ((True, False) if setting.value_type is bool else ()))
        self.currentIndexChanged.connect(self.changed)

    def offer(self, choices: Sequence[Any]) -> None:
        values = [None] * self._setting.optional + list(choices)
        if values != self._values:
            before, self._values = self.value(), values
            self.blockSignals(True)
            self.clear()
            for value in values:
                self.addItem(self._setting.text(value), value)
            self.setCurrentIndex(values.index(before) if before in values else 0)
            self.blockSignals(False)

    def name_automatic(self, name: str | None) -> None:
        """Say what leaving the choice to the program comes to."""
        unset = self._setting.unset
        self.setItemText(0, tr("{name} ({unset})", name=name, unset=unset) if name else str(unset))

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else self._setting.default

    def set_value(self, value: Any) -> None:
        words = [str(each) for each in self._values]
        if value is not None and str(value) not in words and self._setting.field_of:
            self.offer([*filter(None, self._values), value])
            words.append(value)
        self.setCurrentIndex(words.index(str(value)) if str(value) in words else 0)


class ListEditor(QListWidget):
    """Any number of some choices."""

    changed = Signal()
    shows_unset = False
    """Whether its ticks show what an empty value comes to."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._setting = setting
        self._values: list[Any] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.offer(setting.choices)
        self.itemChanged.connect(self.changed)

    def sizeHint(self) -> QSize:
        return QSize(80, max(self.sizeHintForRow(0), 20) * min(max(self.count(), 1), MOST_ROWS) + 4)

    minimumSizeHint = sizeHint

    def offer(self, choices: Sequence[Any]) -> None:
        if list(choices) != self._values:
            self._fill(choices, self.value())

    def _fill(self, choices: Sequence[Any], ticked: Any) -> None:
        self._values = list(choices)
        self.blockSignals(True)
        self.clear()
        for value in choices:
            terrain = (
                FACTORS.get(value) if "factor" in self._setting.kinds and not self._setting.labels else None
            )
            self.addItem(QListWidgetItem(str(terrain.label) if terrain else self._setting.text(value)))
        self.set_value(ticked)
        self.blockSignals(False)
        self.updateGeometry()

    def value(self) -> Any:
        ticked = [self.item(index).checkState() == Qt.CheckState.Checked for index in range(self.count())]
        chosen = tuple(value for value, on in zip(self._values, ticked, strict=True) if on)
        return None if not chosen and self._setting.optional else chosen

    def set_value(self, value: Any) -> None:
        for index, each in enumerate(self._values):
            self.item(index).setCheckState(
                Qt.CheckState.Checked if each in (value or ()) else Qt.CheckState.Unchecked
            )
