"""Undo for what is saved whole at each change."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QUndoCommand


class Replacement(QUndoCommand):
    def __init__(self, text: str, store: Callable[[Any], object], before: object, after: object) -> None:
        super().__init__(text)
        self._store, self._before, self._after = store, before, after

    def undo(self) -> None:
        self._store(self._before)

    def redo(self) -> None:
        self._store(self._after)
