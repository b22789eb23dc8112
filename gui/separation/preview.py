"""Show what the slider does while it moves: on the map, and on a few landslides beside it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import shapely
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget
from shapely import affinity

from engine.figures.palette import RUNOUT, SOURCE
from engine.progress import Progress
from engine.separation.closeup import Closeup
from engine.steps.separate import PARTS_STYLE
from gui import theme
from gui.canvas import ShapeOverlay
from gui.jobs import Latest
from gui.separation.inspector import Inspector
from gui.threads import Done, Work

if TYPE_CHECKING:
    from gui.workspace import Workspace

MOST_ON_MAP = 300
SAMPLES = 4


class Samples(QWidget):
    """Landslides side by side, each turned to run down the page."""

    def __init__(self) -> None:
        super().__init__()
        self.closeups: list[Closeup] = []
        self.setFixedHeight(130)
        self.setAccessibleName("Typical landslides, split as the slider stands")

    def show_closeups(self, closeups: list[Closeup]) -> None:
        self.closeups = closeups
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            caption = painter.fontMetrics().height() + 2
            width, height = self.width() / max(len(self.closeups), 1), self.height() - caption
            for number, closeup in enumerate(self.closeups):
                x, y = closeup.seen.profiles.x[0], closeup.seen.profiles.y[0]
                turn = math.degrees(math.atan2(x[:8].mean() - x[-8:].mean(), y[:8].mean() - y[-8:].mean()))
                shapes = [
                    affinity.rotate(part, turn, (x[0], y[0])) for part in (closeup.runout, closeup.source)
                ]
                left, bottom, right, top = shapely.total_bounds(shapes)
                scale = min((width - 8) / (right - left), (height - 4) / (top - bottom))
                middle, place = ((left + right) / 2, (bottom + top) / 2), ((number + 0.5) * width, height / 2)
                for shape, colour in zip(shapes, (RUNOUT, SOURCE), strict=True):
                    path = QPainterPath()
                    for ring in shapely.get_rings(shapely.get_parts(shape)):
                        points = (shapely.get_coordinates(ring) - middle) * (scale, -scale) + place
                        path.addPolygon(QPolygonF([QPointF(*point) for point in points]))
                    painter.fillPath(path, QColor(colour))
                painter.setPen(QColor(theme.colours().muted))
                box = round(number * width), height, round(width), caption
                painter.drawText(
                    *box, Qt.AlignmentFlag.AlignCenter, f"{closeup.facts['source_pct']:.0f}% source"
                )


class Unhurried(Latest):
    """Lets work under way finish before it starts the newest, or a moving slider would never show any."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._state: object = None
        self._next: tuple[Work, Done] | None = None
        self._at_work = False

    def follow(self, state: object, work: Work, done: Done) -> None:
        if state != self._state:
            self._state, self._next = state, (work, done)
            if not self._at_work:
                self._go_on()

    def forget(self) -> None:
        self.cancel()
        self._state, self._next, self._at_work = None, None, False

    def _go_on(self) -> None:
        self._at_work = self._next is not None
        if self._next:
            (work, done), self._next = self._next, None

            def finished(result: object) -> None:
                done(result)
                self._go_on()

            self.run(work, finished, lambda _: self._go_on())


class Preview(QObject):
    noted = Signal(str)

    def __init__(self, ws: Workspace, inspector: Inspector, samples: Samples) -> None:
        super().__init__(samples)
        self._ws, self._inspector, self._samples = ws, inspector, samples
        self.runouts = ShapeOverlay(ws.canvas, RUNOUT, fill=0.9, width=1)
        self.sources = ShapeOverlay(ws.canvas, SOURCE, fill=0.9, width=1)
        self._sampling, self._mapping = Unhurried(self), Unhurried(self)
        self._hidden: list[str] = []

    def update(self) -> None:
        inspector = self._inspector
        bench, parts, slider, landslide = (
            inspector.bench,
            inspector.parts,
            inspector.slider,
            inspector.landslide,
        )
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
        limit = f"the {MOST_ON_MAP} largest of the {count:,}" if count > MOST_ON_MAP else "the landslides"
        self.noted.emit(f"The map previews {limit} in view.")

    def _cover(
        self, sources: list[shapely.Geometry], runouts: list[shapely.Geometry], hidden: list[str]
    ) -> None:
        self.sources.set(sources)
        self.runouts.set(runouts)
        self._ws.canvas.set_key("Preview of the split", PARTS_STYLE if sources else None)
        for name in {*self._hidden} ^ {*hidden}:
            self._ws.canvas.layers.suppress(name, name in hidden)
        self._hidden = hidden
