"""A tab of the results whose small maps show what the main map shows."""

from PySide6.QtCore import QTimer

from engine.grid import Bounds
from gui.panels.base import Panel
from gui.workspace import Workspace

RESTING_MS = 250


class FollowingPanel(Panel):
    """It is refreshed whenever the main map comes to rest."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        resting = QTimer(self, singleShot=True, interval=RESTING_MS)
        resting.timeout.connect(self.refresh_if_shown)
        ws.canvas.view_changed.connect(resting.start)

    def bounds(self) -> Bounds:
        """The part of the DEM that is in view, or all of it if none is."""
        grid = self.ws.project.grid
        seen = grid.part(grid.block_around(self.ws.canvas.bounds()))
        return (seen if seen.size else grid).bounds
