"""From a detector to the score of each cell, in the hundredths that outlines are traced in."""

import numpy as np

from engine.detection.detector import ODDS_PER_SCORE, Detector
from engine.detection.evidence import SceneEvidence, overlap, within
from engine.detection.marks import TeachingMarks
from engine.grid import Block
from engine.progress import Progress


def score_cells(
    evidence: SceneEvidence,
    detector: Detector,
    marks: TeachingMarks,
    even: float,
    block: Block,
    progress: Progress,
) -> np.ndarray:
    """`even` is the score of even odds. Under a stroke, the stroke decides."""
    grid = evidence.grid
    scores = np.zeros(grid.part(block).shape, "int8")

    def score(number: int) -> None:
        tile = evidence.tiles[number]
        shared = overlap(tile.block, block)
        assert shared
        odds = detector.odds(evidence.features(number), grid.part(tile.around).shape, grid.cell)
        values = odds[within(shared, tile.around)] * (100 / ODDS_PER_SCORE) + 100 * even
        painted = marks.painted(grid.part(shared))
        scores[within(shared, block)] = np.where(painted, 127 * painted, np.clip(np.rint(values), -127, 127))

    evidence.map(score, evidence.tiles_in(block), progress)
    return scores
