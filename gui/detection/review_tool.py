"""The keys and clicks of a review."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from engine.text import msg
from gui.canvas import MapEvent, Tool


class ReviewTool(Tool):
    hint = msg(
        "A accepts, R rejects, → skips, ← goes back, B shows before, Esc ends. Click a candidate to go to it."
    )

    def __init__(self, keys: Mapping[int, Callable[[], object]], pick: Callable[[MapEvent], object]) -> None:
        self._keys, self._pick = keys, pick

    def key(self, event: QKeyEvent) -> bool:
        action = self._keys.get(event.key())
        if action is None or event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return False
        # A key held down must not decide on candidates that nobody has seen.
        if not event.isAutoRepeat():
            action()
        return True

    def click(self, event: MapEvent) -> None:
        self._pick(event)
