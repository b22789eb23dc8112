"""What the settings would detect in the part of the map in view, drawn while they change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import shapely
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor

from engine.detection.candidates import cells_over
from engine.detection.evidence import TILE, overlap
from engine.detection.review import REJECTED, apply_decisions
from engine.detection.teaching import SCENE_TILES
from engine.errors import ScarplineError
from engine.figures.palette import CANDIDATE_COLOUR, SKY
from engine.grid import Bounds
from engine.progress import Progress
from engine.project import Category, Style
from engine.steps.detect.live import LiveSearch
from engine.steps.detect.scenes import masks_of
from engine.steps.detect.search import marks_key, search_key
from engine.steps.detect.settings import DetectSettings
from engine.text import msg, phrase, sentences, tr
from gui.canvas import RasterOverlay, ShapeOverlay
from gui.threads import Latest
from gui.throttled import Throttled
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
        self._ws, self._seeking, self._drawing = ws, Latest(self), Throttled(self, self._fail)
        self.kept = ShapeOverlay(ws.canvas.view, CANDIDATE_COLOUR, fill=0.15, width=1.5)
        self.masked = ShapeOverlay(ws.canvas.view, SKY, width=1)
        self.cells = RasterOverlay(ws.canvas.view)
        self._settings: DetectSettings | None = None
        self._search: LiveSearch | None = None
        self._source: object = None
        self._marks: object = None
        ws.canvas.view_changed.connect(self._draw)

    def show(self, settings: DetectSettings) -> None:
        project = self._ws.project
        source, self._marks = search_key(project, settings), marks_key(project, settings)
        if source != self._source:
            self._drawing.forget()
        self._source, self._settings, self._search = source, settings, self._search or LiveSearch(project)
        self._draw()

    def hide(self) -> None:
        self._seeking.cancel()
        self._drawing.forget()
        self._settings = self._search = self._source = None
        self._put(PreviewResult(0, ""))

    def find_doubt(self, found: Callable[[Bounds | None], object]) -> None:
        if self._search and self._settings:
            self._seeking.run(partial(self._search.next_doubt, self._settings), found, self._fail)

    def _draw(self) -> None:
        search, settings, canvas = self._search, self._settings, self._ws.canvas
        if search and settings:
            arguments = settings, canvas.bounds(), canvas.pixel()
            self._drawing.follow((*arguments, self._marks), partial(_picture, search, *arguments), self._done)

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
    live: LiveSearch, settings: DetectSettings, bounds: Bounds, pixel: float, progress: Progress
) -> PreviewResult:
    search, known = live.current(settings, progress)
    threshold, grid = search.threshold(settings), search.change.grid
    # The margin lets a mask judge most of an outline that runs out of view.
    block, note = grid.block_around(bounds, margin=100), None
    if not grid.part(block).size:
        return PreviewResult(
            threshold, tr("At {threshold:.2f}: the images are out of view.", threshold=threshold)
        )
    if known.detector and len(search.evidence.tiles_in(block)) > SCENE_TILES:
        x, y = shapely.box(*grid.part(block).bounds).centroid.coords[0]
        block = overlap(block, grid.block_around((x, y, x, y), margin=TILE)) or block
        note = tr("The preview covers only the middle of this view. Zoom in to see all of it.")
    view, scores = grid.part(block), live.scores(search, known, block, progress)
    if view.size <= MOST_CELLS:
        left, bottom, right, top = bounds
        found = search.candidates(known, settings, block, scores, progress).cx[left:right, bottom:top]
        passed, masked = apply_decisions(found, known.decisions), found.geometry[found["masked"] != ""]
        kept = passed.geometry[passed["review"] != REJECTED].cx[left:right, bottom:top]
        if len(kept) <= MOST_OUTLINES:
            text = tr(
                "At {threshold:.2f}: {kept:,} in view, {masked:,} more masked.",
                threshold=threshold,
                kept=len(kept),
                masked=len(masked),
            )
            return PreviewResult(
                threshold, sentences(text, note), kept.to_numpy(), masked.to_numpy()[:MOST_OUTLINES]
            )
    step = max(1, int(pixel / view.cell))
    over = cells_over(
        scores[::step, ::step], search.change.flags[block][::step, ::step], threshold, masks_of(settings)
    )
    colours = over[..., None] * np.array(QColor(CANDIDATE_COLOUR).getRgb(), "uint8")
    text = tr("At {threshold:.2f}: cells only. Zoom in for outlines and all masks.", threshold=threshold)
    return PreviewResult(threshold, sentences(text, note), cells=(colours, view.bounds))
