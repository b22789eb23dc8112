"""Gathering what a detector learns from: where the first detector is sure, and a person's marks."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from scipy.special import expit, logit

from engine.detection.detector import Detector
from engine.detection.evidence import SceneEvidence, evenly
from engine.detection.features import feature_names
from engine.detection.lesson import Lesson
from engine.detection.marks import CellRole, SampledCells, TeachingMarks, marked_cells, stratified
from engine.progress import SILENT, Progress

FITTED_SHARE = 0.3
"""The share of landslide cells that the ready-made detector was fitted to."""
SCENE_TILES = 16
_MARKED_TILES = 96
_UNMARKED_CELLS, _MARKED_CELLS, _SURVEYED_CELLS = 8_000, 24_000, 48_000
_SURE, _LENIENCE = 0.7, 1.2
"""Log odds: beyond which a cell serves as an example, and what is added since the best F1 lies below even odds."""


class Teacher:
    """Keeps its samples, so that one more stroke costs only its own tile."""

    def __init__(
        self, evidence: SceneEvidence, first: Detector, is_ready_made: bool, progress: Progress
    ) -> None:
        self._evidence, self._names = evidence, feature_names(evidence.clues)
        self._first = first.vector(evidence.clues)
        self._sampled: dict[object, SampledCells] = {}
        tiles = evenly(range(len(evidence.tiles)), SCENE_TILES)
        found = evidence.map(
            partial(self._unmarked, first, _UNMARKED_CELLS // (2 * len(tiles))), tiles, progress
        )
        sample, odds = (
            SampledCells.joined([one for one, _ in found]),
            np.concatenate([one for _, one in found]),
        )
        if is_ready_made and len(sample):
            shift = _shift_for_rarity(odds, sample.cells) + _LENIENCE
            self._first[0], odds = self._first[0] + shift, odds + shift
        self._scene = replace(sample, is_landslide=odds > 0)[np.abs(odds) > _SURE]

    def lesson(self, marks: TeachingMarks, progress: Progress) -> Lesson:
        evidence, scene = self._evidence, self._scene
        boxes = np.array([shapely.box(*evidence.grid.part(tile.around).bounds) for tile in evidence.tiles])
        tile_of, mark_of = shapely.STRtree(marks.shapes).query(boxes, "intersects")
        surveyed = np.flatnonzero(shapely.intersects(marks.surveyed, boxes))
        # Strokes and decisions come before examples, which may be too many to read.
        own = evenly(np.unique(tile_of[marks.origin[mark_of] > 0]).tolist(), _MARKED_TILES)
        tiles = own + evenly(np.setdiff1d(np.union1d(tile_of, surveyed), own).tolist(), _MARKED_TILES)
        # Powers of two keep these the same from one stroke to the next.
        per_mark = 2 ** int(np.clip(np.log2(_MARKED_CELLS / (len(mark_of) + 1)), 1, 8))
        per_tile = _SURVEYED_CELLS // max(np.isin(surveyed, tiles).sum(), 4)
        sampled: dict[object, SampledCells] = {}

        def sample(tile: int) -> SampledCells:
            numbers = np.sort(mark_of[tile_of == tile])
            near = marks[numbers]
            key = tile, per_mark, per_tile, near.surveyed, *near.shapes, *near.is_landslide, *near.origin
            found = sampled[key] = self._sampled.get(key) or self._marked(tile, near, per_mark, per_tile)
            return replace(found, mark=np.append(numbers, -1)[found.mark])

        marked = SampledCells.joined(
            [scene[np.zeros(len(scene), bool)], *evidence.map(sample, tiles, progress)]
        )
        self._sampled = sampled
        points = shapely.points(*evidence.grid.centres(scene.rows, scene.columns))
        known = shapely.STRtree(points).query(
            np.append(marks.shapes, np.array([marks.surveyed])), "intersects"
        )[1]
        return Lesson(
            self._first, scene[~np.isin(np.arange(len(scene)), known)], marked, marks, len(self._names)
        )

    def detector(self, lesson: Lesson) -> Detector:
        vector = self._evidence.map(Lesson.fit, [lesson], SILENT)[0]
        return Detector.of(self._names, vector, self._evidence.grid.cell)

    def _unmarked(self, first: Detector, most: int, number: int) -> tuple[SampledCells, np.ndarray]:
        """As many cells that look like landslides as others, however rare they are."""
        evidence = self._evidence
        tile, features = evidence.tiles[number], evidence.features(number)
        odds = first.odds(features, evidence.grid.part(tile.around).shape, evidence.grid.cell)[tile.inner]
        strata = np.where(evidence.is_clear(tile.block), odds > -0.5, -1).astype("int8")
        rows, columns, cells = stratified(strata, np.array([most, most]))
        none = np.zeros(len(rows), int)
        sample = SampledCells(rows, columns, cells, none + CellRole.UNMARKED, none - 1, none > 0, none)
        return self._with_features(sample, number), odds[rows, columns]

    def _marked(self, number: int, marks: TeachingMarks, per_mark: int, per_tile: int) -> SampledCells:
        evidence, block = self._evidence, self._evidence.tiles[number].block
        sample = marked_cells(marks, evidence.grid.part(block), evidence.is_clear(block), per_mark, per_tile)
        return self._with_features(sample, number)

    def _with_features(self, sample: SampledCells, number: int) -> SampledCells:
        """Its rows and columns come as the tile's, and leave as the scene's."""
        evidence, tile = self._evidence, self._evidence.tiles[number]
        rows, columns = sample.rows + tile.inner[0].start, sample.columns + tile.inner[1].start
        return replace(
            sample,
            rows=rows + tile.around[0].start,
            columns=columns + tile.around[1].start,
            features=evidence.features(number).at(evidence.clues, rows, columns),
        )


def _shift_for_rarity(odds: np.ndarray, cells: np.ndarray) -> float:
    """Corrects log odds for the scene's own share of landslides, after Saerens and others (2002)."""
    shift = 0.0
    for _ in range(3):
        shift = logit(np.average(expit(odds + shift), weights=cells)) - logit(FITTED_SHARE)
    return float(np.clip(shift, -1.8, 0))
