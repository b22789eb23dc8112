"""What a model scores where there is nothing to foresee.

The highest part of any outline tends to be convex, so a model of sources or scarps finds them even in outlines
that lie at random: the more so, the larger they are. Decoys measure that share of a score.
"""

from collections.abc import Callable

import numpy as np
import shapely

from engine.modelling.metrics import auroc
from engine.modelling.rates import against_ground
from engine.modelling.samples import Points
from engine.modelling.sampling import landslide_places
from engine.modelling.study_area import Landslides, StudyArea, random_cells
from engine.progress import SILENT, Progress

DECOYS = 800
MOST_VERTICES = 300_000


def decoy_points(
    landslides: Landslides,
    ground: StudyArea,
    targets_of: Callable[[np.ndarray], np.ndarray],
    sampling: str,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Points:
    """Points in copies of the landslides that were dropped at random, and then cut and sampled as they were."""
    random = np.random.default_rng([seed, 6])
    outlines = _dropped(landslides, ground, random)
    decoys = Landslides.on(
        ground.usable, ground.grid, (np.arange(len(outlines)), outlines, targets_of(outlines))
    )
    # With one vote each, all the samplings that cover a target evenly come to the same.
    alike = sampling if sampling in ("toe", "scarp", "centre") else "random-3"
    x, y, owner = landslide_places(alike, decoys, ground, random, progress)
    return Points(x, y, owner, np.zeros(len(x), np.int64))


def chance(decoys: Points, scores: np.ndarray, ordinary: np.ndarray) -> float:
    """The AUROC of the decoys' `scores` against those of `ordinary` ground, and at least one half."""
    return max(0.5, auroc(*against_ground(scores, decoys.landslide, ordinary)))


def _dropped(landslides: Landslides, ground: StudyArea, random: np.random.Generator) -> np.ndarray:
    copies = landslides.take(random.integers(len(landslides), size=DECOYS))
    vertices = shapely.get_num_coordinates(copies.outlines)
    copies = copies.take(np.cumsum(vertices) - vertices < MOST_VERTICES)
    places = np.column_stack(random_cells(ground.usable, ground.grid, len(copies), random))
    shifts = random.permutation(places) - np.column_stack([copies.x, copies.y])
    corners, owners = shapely.get_coordinates(copies.outlines, return_index=True)
    moved = shapely.set_coordinates(copies.outlines, corners + shifts[owners])
    # Rounding can fold a sliver over itself.
    return moved[shapely.is_valid(moved)]
