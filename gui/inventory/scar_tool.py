"""One click on a scar in the image outlines it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import shapely

from engine.steps.detect.settings import DetectSettings
from engine.text import msg, tr
from gui.canvas import MapEvent, Tool
from gui.canvas.view import MapWidget
from gui.jobs import Latest

if TYPE_CHECKING:
    from gui.panels import Panel


class ScarTool(Tool):
    """It sees what the latest detection saw, with all that has been taught since."""

    hint = msg("Click on a scar in the image. Then correct its outline with Vertices or Reshape.")

    def __init__(self, panel: Panel, drawn: Callable[[shapely.Polygon], object]) -> None:
        self._panel, self._drawn, self._working = panel, drawn, Latest(panel)

    def activate(self, view: MapWidget) -> None:
        from engine.steps.detect.live import LiveSearch  # loads numba

        self._search = LiveSearch(self._panel.ws.project)

    def deactivate(self) -> None:
        self._working.cancel()
        del self._search

    def click(self, event: MapEvent) -> None:
        recipes = [item.recipe for item in self._panel.ws.project.items if item.recipe]
        stored = [recipe.settings for recipe in recipes if recipe.step == "detect"]
        settings, search = DetectSettings.parse(stored[-1] if stored else {}), self._search
        self._panel.ws.session.say(tr("Reading the image…"))
        self._working.run(
            lambda progress: search.scar_at(settings, event.x, event.y, progress),
            self._drawn,
            self._panel.problem.show_error,
        )
