"""From a detector to the score of each cell, in the hundredths that outlines are traced in."""

import numpy as np
from scipy import ndimage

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
        if not evidence.change.infrared:
            _fill_overexposed(odds, evidence.overexposed(number))
        values = odds[within(shared, tile.around)] * (100 / ODDS_PER_SCORE) + 100 * even
        painted = marks.painted(grid.part(shared))
        scores[within(shared, block)] = np.where(painted, 127 * painted, np.clip(np.rint(values), -127, 127))

    evidence.map(score, evidence.tiles_in(block), progress)
    return scores


def _fill_overexposed(odds: np.ndarray, white: np.ndarray) -> None:
    """A white patch shows nothing inside, so its rim decides. The cloud mask can then judge it as a whole."""
    if white.any():
        patches, count = ndimage.label(white)
        rim = white & ~ndimage.binary_erosion(white, iterations=3, border_value=1)
        found, cells = (
            np.bincount(patches[chosen], minlength=count + 1) for chosen in (rim & (odds > -1.2), rim)
        )
        np.maximum(odds, 1, out=odds, where=(found > 0.45 * cells)[patches])
