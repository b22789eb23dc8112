"""A search that stays open while a person paints, clicks and moves the map. Any thread may use it."""

import threading

import numpy as np
import shapely

from engine.detection.evidence import TILE, evenly
from engine.detection.pointing import DOUBT_SIDE, most_doubtful, scar_at
from engine.detection.teaching import SCENE_TILES
from engine.errors import InputError
from engine.grid import Block, Bounds
from engine.progress import Progress
from engine.project import Project
from engine.steps.detect.search import ImageSearch, Knowledge, marks_key, search_key
from engine.steps.detect.settings import DetectSettings
from engine.text import tr


class LiveSearch:
    def __init__(self, project: Project) -> None:
        self._project, self._lock = project, threading.Lock()
        self._search: tuple[object, ImageSearch] | None = None
        self._known: tuple[object, Knowledge] | None = None
        self._scores: tuple[Knowledge, Block, np.ndarray] | None = None
        self._offered: list[shapely.Geometry] = []

    def current(self, settings: DetectSettings, progress: Progress) -> tuple[ImageSearch, Knowledge]:
        """Reads the images again, or learns again, only if what that depends on has changed."""
        with self._lock:
            key = search_key(self._project, settings)
            if not self._search or self._search[0] != key:
                self._search = self._known = self._scores = None
                self._search = key, ImageSearch(self._project, settings, progress)
            search, key = self._search[1], marks_key(self._project, settings)
            if not self._known or self._known[0] != key:
                self._known = key, search.learn(settings, progress)
            return search, self._known[1]

    def scores(self, search: ImageSearch, known: Knowledge, block: Block, progress: Progress) -> np.ndarray:
        """The last are kept, for a threshold that moves."""
        last = self._scores
        if not last or last[0] is not known or last[1] != block:
            last = self._scores = known, block, search.scores(known, block, progress)
        return last[2]

    def scar_at(self, settings: DetectSettings, x: float, y: float, progress: Progress) -> shapely.Polygon:
        search, known = self.current(settings, progress)
        block = search.change.grid.block_around((x, y, x, y), margin=TILE // 2)
        part, level = search.change.part(block), round(100 * search.threshold(settings))
        if part.shows(np.array([shapely.Point(x, y)]))[0] and (
            outline := scar_at(part, self.scores(search, known, block, progress), level, x, y)
        ):
            return outline
        raise InputError(
            tr("No scar was found here in the image."),
            tr("Draw its outline by hand, or teach the detector in the Detect tab."),
        )

    def next_doubt(self, settings: DetectSettings, progress: Progress) -> Bounds | None:
        """The least certain place that has been neither marked nor offered."""
        search, known = self.current(settings, progress)
        settled = np.append(known.marks.shapes, np.array(self._offered, object))
        level = round(100 * search.threshold(settings))
        share, x, y = max(
            most_doubtful(
                search.change.part(tile.block), search.scores(known, tile.block, progress), level, settled
            )
            for tile in evenly(search.evidence.tiles, SCENE_TILES)
        )
        if not share:
            return None
        reach = DOUBT_SIDE / 2 * search.change.grid.cell
        self._offered.append(shapely.box(x - reach, y - reach, x + reach, y + reach))
        return x - reach, y - reach, x + reach, y + reach
