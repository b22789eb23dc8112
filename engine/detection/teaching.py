"""Fitting a detector to one scene: from where the first detector is sure, and from a person's marks."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely
from scipy.special import expit, logit

from engine.detection.detector import Detector
from engine.detection.evidence import SceneEvidence, evenly
from engine.detection.features import feature_names
from engine.detection.logistic import fit_logistic
from engine.detection.marks import CellRole, CellSample, TeachingMarks, marked_cells, stratified
from engine.progress import Progress

FITTED_SHARE = 0.3
"""The share of landslide cells that the ready-made detector was fitted to."""
SCENE_TILES = 16
_MARKED_TILES = 96
_UNMARKED_CELLS, _MARKED_CELLS, _SURVEYED_CELLS = 8_000, 24_000, 48_000
_LEAST_SHARE = 0.05
"""Rarer landslides are weighted up to this share, or the best fit would be to find none."""
P = dict(
    b=1.3,
    sure=0.7,
    net=0.5,
    cell=0.01,
    wp=0.3,
    wn=0.4,
    pp=0.2,
    ws=5,
    mix0=0.5,
    mix=0.85,
    bt=0,heavy=5,ps=1,pw=1.3,
    cap=3,
    bs=0.3,
    rim=1,
)


@dataclass(frozen=True)
class Lesson:
    """All that a detector is fitted to."""

    first: np.ndarray
    """The vector of the detector that teaching starts from."""
    unmarked: CellSample
    """Cells of the whole scene, labelled by that detector."""
    marked: CellSample
    marks: TeachingMarks
    named: int
    """How many features are not the network's."""

    def fit(self, used: np.ndarray | None = None) -> np.ndarray:
        """The vector of a detector, learned from the `used` marked cells or from all."""
        marked, unmarked = self.marked if used is None else self.marked[used], self.unmarked
        weights = unmarked.cells / (unmarked.cells.sum() or 1)
        flagged = weights[unmarked.is_landslide].sum()
        share = float(np.clip(flagged, _LEAST_SHARE, 0.5))
        taught = _weights(marked, share, self.first)
        strength = min(taught.sum() / (2 * share), 1)
        weights[unmarked.is_landslide] *= share / (flagged or 1) * (1 - strength * (1 - P["pp"]))
        labels = np.append(unmarked.is_landslide, marked.is_landslide)
        if min(labels.sum(), (~labels).sum()) < (1 if len(marked) else 30):
            return self.first
        features = np.vstack([unmarked.features, marked.features])
        penalties = np.where(np.arange(features.shape[1]) < self.named, P["cell"], P["net"])
        penalties /= (1 + taught.sum() / P["ps"]) ** P["pw"]

        def fitted(emphasis: float, rounds: int) -> np.ndarray:
            both = np.append(weights, emphasis * taught)
            return fit_logistic(features, labels, both / both.sum(), penalties, rounds)

        if len(marked) and P["heavy"]:
            # Ground that looks like a mark is unknown, whatever the first detector made of it.
            weights[(odds_of(fitted(P["heavy"], 12), unmarked) > 0) != unmarked.is_landslide] = 0
        local = fitted(1, 25)
        local[0] += P["bs"] * taught[marked.role == CellRole.SURVEYED].sum() / (1 + taught.sum()) + P["bt"] * strength
        mix = P["mix0"] + strength * (P["mix"] - P["mix0"])
        return mix * local + (1 - mix) * self.first


class Teacher:
    """Keeps its samples, so that one more stroke costs only its own tile."""

    def __init__(
        self, evidence: SceneEvidence, first: Detector, is_ready_made: bool, progress: Progress
    ) -> None:
        self._evidence, self._names = evidence, feature_names(evidence.clues)
        self._first = first.vector(evidence.clues)
        self._sampled: dict[object, CellSample] = {}
        tiles = evenly(range(len(evidence.tiles)), SCENE_TILES)
        found = evidence.map(
            partial(self._unmarked, first, _UNMARKED_CELLS // (2 * len(tiles))), tiles, progress
        )
        sample, odds = CellSample.joined([one for one, _ in found]), np.concatenate([one for _, one in found])
        if is_ready_made and len(sample):
            shift = _shift_for_rarity(odds, sample.cells) + P["b"]
            self._first[0], odds = self._first[0] + shift, odds + shift
        self._scene = replace(sample, is_landslide=odds > 0)[np.abs(odds) > P["sure"]]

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
        sampled: dict[object, CellSample] = {}

        def sample(tile: int) -> CellSample:
            numbers = np.sort(mark_of[tile_of == tile])
            near = marks[numbers]
            key = tile, per_mark, per_tile, near.surveyed, *near.shapes, *near.is_landslide, *near.origin
            found = sampled[key] = self._sampled.get(key) or self._marked(tile, near, per_mark, per_tile)
            return replace(found, mark=np.append(numbers, -1)[found.mark])

        marked = CellSample.joined(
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
        vector = self._evidence.map(Lesson.fit, [lesson], Progress())[0]
        return Detector.of(self._names, vector, self._evidence.grid.cell)

    def _unmarked(self, first: Detector, most: int, number: int) -> tuple[CellSample, np.ndarray]:
        """As many cells that look like landslides as others, however rare they are."""
        evidence = self._evidence
        tile, features = evidence.tiles[number], evidence.features(number)
        odds = first.odds(features, evidence.grid.part(tile.around).shape, evidence.grid.cell)[tile.inner]
        strata = np.where(evidence.is_clear(tile.block), odds > -0.5, -1).astype("int8")
        rows, columns, cells = stratified(strata, np.array([most, most]))
        none = np.zeros(len(rows), int)
        sample = CellSample(rows, columns, cells, none + CellRole.UNMARKED, none - 1, none > 0, none)
        return self._with_features(sample, number), odds[rows, columns]

    def _marked(self, number: int, marks: TeachingMarks, per_mark: int, per_tile: int) -> CellSample:
        evidence, block = self._evidence, self._evidence.tiles[number].block
        sample = marked_cells(marks, evidence.grid.part(block), evidence.is_clear(block), per_mark, per_tile)
        return self._with_features(sample, number)

    def _with_features(self, sample: CellSample, number: int) -> CellSample:
        """Its rows and columns come as the tile's, and leave as the scene's."""
        evidence, tile = self._evidence, self._evidence.tiles[number]
        rows, columns = sample.rows + tile.inner[0].start, sample.columns + tile.inner[1].start
        return replace(
            sample,
            rows=rows + tile.around[0].start,
            columns=columns + tile.around[1].start,
            features=evidence.features(number).at(evidence.clues, rows, columns),
        )


def odds_of(vector: np.ndarray, sample: CellSample) -> np.ndarray:
    return sample.features @ vector[1:] + vector[0]


def _shift_for_rarity(odds: np.ndarray, cells: np.ndarray) -> float:
    """Corrects log odds for the scene's own share of landslides, after Saerens and others (2002)."""
    shift = 0.0
    for _ in range(3):
        shift = logit(np.average(expit(odds + shift), weights=cells)) - logit(FITTED_SHARE)
    return float(np.clip(shift, -2.5, 0))


def _weights(marked: CellSample, share: float, first: np.ndarray) -> np.ndarray:
    """Against 1 for all the unmarked ground, of which `share` looks like landslides."""
    weights = np.zeros(len(marked))
    surveyed = marked.role == CellRole.SURVEYED
    if area := marked.cells[surveyed].sum():
        weights[surveyed] = marked.cells[surveyed] / area * min(P["ws"] * np.sqrt(area / 100_000), 12)
        found = surveyed & marked.is_landslide
        if 0 < (rare := marked.cells[found].sum() / area) < _LEAST_SHARE / 2:
            weights[found] *= _LEAST_SHARE / 2 / rare
    is_mark = marked.role == CellRole.MARKED
    for chosen, each in (
        (is_mark & marked.is_landslide, P["wp"]),
        (is_mark & ~marked.is_landslide, P["wn"]),
        (marked.role == CellRole.RIM, P["wp"] * P["rim"]),
    ):
        if chosen.any():
            _, mark = np.unique(marked.mark[chosen], return_inverse=True)
            # A large mark counts for more than a small one, but not by its whole area.
            part = marked.cells[chosen] / np.sqrt(np.bincount(mark, marked.cells[chosen]))[mark]
            weights[chosen] = part / part.sum() * share * min(each * (mark.max() + 1), P["cap"])
    # A neighbouring landslide may touch an outline.
    rim = marked.role == CellRole.RIM
    weights[rim] *= expit(1 - odds_of(first, marked)[rim])
    return weights
