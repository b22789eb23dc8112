"""One click on a scar in the image outlines it."""

from collections.abc import Callable

import shapely

from engine.steps.detect.live import LiveSearch
from engine.steps.detect.settings import DetectSettings
from engine.text import msg, tr
from gui.canvas import MapEvent, Tool
from gui.canvas.view import MapWidget
from gui.panels import Panel, latest_result
from gui.threads import Latest


class ScarTool(Tool):
    """It sees what the latest detection saw, with all that has been taught since."""

    hint = msg("Click on a scar in the image. Then correct its outline with Vertices or Reshape.")

    def __init__(self, panel: Panel, drawn: Callable[[shapely.Polygon], object]) -> None:
        self._panel, self._drawn, self._working = panel, drawn, Latest(panel)

    def activate(self, view: MapWidget) -> None:
        self._search = LiveSearch(self._panel.ws.project)

    def deactivate(self) -> None:
        self._working.cancel()
        del self._search

    def click(self, event: MapEvent) -> None:
        detected, search = latest_result(self._panel.ws.project, "detect"), self._search
        settings = DetectSettings.parse(detected.recipe.settings if detected and detected.recipe else {})
        self._panel.ws.session.say(tr("Reading the image…"))
        self._working.run(
            lambda progress: search.scar_at(settings, event.x, event.y, progress),
            self._drawn,
            self._panel.problem.show_error,
        )
