from engine.text import Words
from gui.session_panel import SessionPanel
from gui.workspace import Workspace


class Panel(SessionPanel):
    """A feature's panel, which may use any part of the workspace."""

    def __init__(self, ws: Workspace, title: Words = "", about: Words = "") -> None:
        super().__init__(ws.session, title, about)
        self.ws = ws
