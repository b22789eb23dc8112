"""What the settings would detect in the part of the map in view, drawn while they change."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor

from engine.errors import ScarplineError
from engine.figures.palette import CANDIDATE_COLOUR, SKY
from engine.grid import Bounds
from engine.progress import Progress
from engine.project import Category, Project, Style
from engine.steps.detect.settings import DetectSettings, chosen_images
from engine.text import msg, phrase, tr
from gui.canvas import RasterOverlay, ShapeOverlay
from gui.jobs import Latest
from gui.throttled import Throttled

if TYPE_CHECKING:
    from engine.detection.change import VegetationChange
    from gui.workspace import Workspace

# Past these, outlines would take too long to follow the slider, and cells are coloured in their place.
MOST_CELLS, MOST_OUTLINES = 5_000_000, 3_000
KEY = Style(
    kind="shapes",
    fill=0.15,
    classes=(
        Category(
            value="kept",
            label=phrase("detection.would_be_detected", "Would be detected"),
            colour=CANDIDATE_COLOUR,
        ),
        Category(value="masked", label=phrase("detection.masked", "Removed by a mask"), colour=SKY),
    ),
)


@dataclass(frozen=True)
class PreviewResult:
    threshold: float
    text: str
    kept: Any = ()
    masked: Any = ()
    cells: tuple[np.ndarray, Bounds] | None = None


class DetectionPreview(QObject):
    drawn = Signal(object)
    """The `PreviewResult` now on the map."""
    failed = Signal(object)

    def __init__(self, ws: Workspace, owner: QObject) -> None:
        super().__init__(owner)
        self._ws, self._measuring, self._drawing = ws, Latest(self), Throttled(self, self._fail)
        self.kept = ShapeOverlay(ws.canvas.view, CANDIDATE_COLOUR, fill=0.15, width=1.5)
        self.masked = ShapeOverlay(ws.canvas.view, SKY, width=1)
        self.cells = RasterOverlay(ws.canvas.view)
        self._settings: DetectSettings | None = None
        self._change: VegetationChange | None = None
        self._source: object = None
        ws.canvas.view_changed.connect(self._draw)

    def show(self, settings: DetectSettings) -> None:
        from engine.steps.detect.scenes import CHANGE_SETTINGS, measure  # loads numba

        project, self._settings = self._ws.project, settings
        images = [project[name].identity for name in chosen_images(project, settings) if name]
        source = images, [getattr(settings, key) for key in CHANGE_SETTINGS]
        if source == self._source:
            self._draw()
            return
        self._source, self._change = source, None
        self._drawing.forget()
        self._measuring.run(lambda progress: measure(project, settings, progress), self._measured, self._fail)

    def hide(self) -> None:
        self._measuring.cancel()
        self._drawing.forget()
        self._settings = self._change = self._source = None
        self._put(PreviewResult(0, ""))

    def _measured(self, change: VegetationChange) -> None:
        self._change = change
        self._draw()

    def _draw(self) -> None:
        change, settings, canvas = self._change, self._settings, self._ws.canvas
        if change and settings:
            arguments = self._ws.project, change, settings, canvas.bounds(), canvas.pixel()
            self._drawing.follow(arguments[2:], lambda progress: _picture(*arguments, progress), self._done)

    def _done(self, picture: PreviewResult) -> None:
        self._put(picture)
        self.drawn.emit(picture)

    def _fail(self, error: ScarplineError) -> None:
        self.hide()
        self.failed.emit(error)

    def _put(self, picture: PreviewResult) -> None:
        self.kept.set(picture.kept)
        self.masked.set(picture.masked)
        self._ws.canvas.set_key(msg("Preview"), KEY if picture.text else None)
        if picture.cells:
            self.cells.set(*picture.cells)
        else:
            self.cells.clear()


def _picture(
    project: Project,
    change: VegetationChange,
    settings: DetectSettings,
    bounds: Bounds,
    pixel: float,
    progress: Progress,
) -> PreviewResult:
    from engine.detection.candidates import cells_over, find_candidates
    from engine.steps.detect.scenes import masks_of, slopes_of

    threshold, masks = settings.threshold or change.automatic_threshold, masks_of(settings)
    # The margin lets a mask judge most of an outline that runs out of view.
    block = change.grid.block_around(bounds, margin=100)
    view = change.grid.part(block)
    if not view.size:
        return PreviewResult(
            threshold, tr("At {threshold:.2f}: the images are out of view.", threshold=threshold)
        )
    if view.size <= MOST_CELLS:
        found = find_candidates(change.part(block), threshold, masks, slopes_of(project), progress)
        left, bottom, right, top = bounds
        found = found.cx[left:right, bottom:top]
        kept, masked = found.geometry[found["masked"] == ""], found.geometry[found["masked"] != ""]
        if len(kept) <= MOST_OUTLINES:
            text = tr(
                "At {threshold:.2f}: {kept:,} in view, {masked:,} more masked.",
                threshold=threshold,
                kept=len(kept),
                masked=len(masked),
            )
            return PreviewResult(threshold, text, kept.to_numpy(), masked.to_numpy()[:MOST_OUTLINES])
    step = max(1, int(pixel / view.cell))
    over = cells_over(
        change,
        (slice(block[0].start, block[0].stop, step), slice(block[1].start, block[1].stop, step)),
        threshold,
        masks,
    )
    colours = over[..., None] * np.array(QColor(CANDIDATE_COLOUR).getRgb(), "uint8")
    return PreviewResult(
        threshold,
        tr("At {threshold:.2f}: cells only. Zoom in for outlines and all masks.", threshold=threshold),
        cells=(colours, view.bounds),
    )
