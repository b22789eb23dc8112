"""Show what the slider does while it moves: on the map, and on a few landslides beside it."""

from typing import Any

import shapely
from PySide6.QtCore import QObject, Signal

from engine.figures.palette import RUNOUT, SOURCE
from engine.progress import Progress
from engine.separation.closeup import Closeup
from engine.steps.separate.layers import PARTS_STYLE
from engine.text import msg, tr
from gui.canvas import ShapeOverlay
from gui.separation.inspector import Inspector
from gui.separation.samples import SampleStrip
from gui.throttled import Throttled
from gui.workspace import Workspace

MOST_ON_MAP = 300
SAMPLES = 4


class SplitPreview(QObject):
    noted = Signal(str)

    def __init__(self, ws: Workspace, inspector: Inspector, samples: SampleStrip) -> None:
        super().__init__(samples)
        self._ws, self._inspector, self._samples = ws, inspector, samples
        self.runouts = ShapeOverlay(ws.canvas.view, RUNOUT, fill=0.9, width=1)
        self.sources = ShapeOverlay(ws.canvas.view, SOURCE, fill=0.9, width=1)
        self._sampling, self._mapping = Throttled(self), Throttled(self)
        self._hidden: list[str] = []

    def update(self) -> None:
        inspector = self._inspector
        bench, parts = inspector.bench, inspector.parts
        slider, landslide = inspector.slider, inspector.landslide
        if not bench:
            self._sampling.forget()
            self._samples.show_closeups([])
            self.clear()
            return
        bounds = self._ws.canvas.bounds()

        def samples(_: Progress) -> list[Closeup]:
            typical = [number for number in bench.typical(SAMPLES) if number != landslide]
            if landslide is not None and landslide in bench.ids:
                typical = [landslide, *typical[1 - SAMPLES :]]
            return [bench.close_up(number, slider) for number in typical]

        def in_view(progress: Progress) -> tuple[Any, ...]:
            chosen, count = bench.largest_within(bounds, MOST_ON_MAP)
            return *bench.preview(chosen, slider, progress), count

        self._sampling.follow((bench, slider, landslide), samples, self._samples.show_closeups)
        is_current = parts and parts.name not in self._ws.session.stale
        if is_current and parts and parts.recipe and parts.recipe.settings["source_size"] == slider:
            self.clear()
        else:
            self._mapping.follow((bench, slider, bounds), in_view, self._show)

    def clear(self) -> None:
        """Take the preview off the map."""
        self._mapping.forget()
        self._cover([], [], [])
        self.noted.emit("")

    def _show(self, result: tuple[Any, ...]) -> None:
        sources, runouts, count = result
        parts = self._inspector.parts
        self._cover(sources, runouts, [parts.name] if parts else [])
        if count > MOST_ON_MAP:
            self.noted.emit(
                tr(
                    "The map previews the {shown} largest of the {total:,} in view.",
                    shown=MOST_ON_MAP,
                    total=count,
                )
            )
        else:
            self.noted.emit(tr("The map previews the landslides in view."))

    def _cover(
        self, sources: list[shapely.Geometry], runouts: list[shapely.Geometry], hidden: list[str]
    ) -> None:
        self.sources.set(sources)
        self.runouts.set(runouts)
        self._ws.canvas.set_key(msg("Preview of the split"), PARTS_STYLE if sources else None)
        for name in {*self._hidden} ^ {*hidden}:
            self._ws.canvas.layers.suppress(name, name in hidden)
        self._hidden = hidden
