"""What the mouse and the keys do on the map while a tool is in hand."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from engine.text import Words
from gui.canvas.view import MapWidget


@dataclass(frozen=True)
class MapEvent:
    x: float
    y: float
    button: Qt.MouseButton
    modifiers: Qt.KeyboardModifier
    pixel: float
    """Metres to a pixel of the screen."""


class Tool:
    hint: Words = ""
    """Shown over the map. It is read again after every event."""
    cursor = Qt.CursorShape.CrossCursor
    wants_large_map = False
    """While it is in hand, the tree and the results give their room to the map."""

    def activate(self, view: MapWidget) -> None:
        pass

    def deactivate(self) -> None:
        pass

    def press(self, event: MapEvent) -> bool:
        """True takes the drag, which then ends in `release`. Otherwise a drag pans, and a press is a `click`."""
        return False

    def move(self, event: MapEvent) -> None:
        pass

    def release(self, event: MapEvent) -> None:
        pass

    def click(self, event: MapEvent) -> None:
        pass

    def double_click(self, event: MapEvent) -> None:
        """Follows the `click` of the first press."""

    def key(self, event: QKeyEvent) -> bool:
        """True if the key was used. An unused Escape puts the tool down."""
        return False
