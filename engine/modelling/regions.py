"""Compact regions that hold whole landslides. Each is a fold of the spatial score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from engine.errors import InputError
from engine.inventory.groups import linked_groups
from engine.modelling.credibility import TOO_FEW_TO_SCORE
from engine.modelling.places import k_means, nearest
from engine.modelling.study_area import ID_BLOCK, Landslides, StudyArea, random_cells, touching_pairs
from engine.progress import SILENT, Progress
from engine.text import sentences, tr, trn

FEWEST_IN_A_FOLD = 3
"""Landslides, counting those that touch as one."""
FEWEST_FOLDS = 3
FEWEST_STABLE_CELLS = 30
LEAST_STABLE_SHARE = 0.02
PLACES = 2000


@dataclass(frozen=True, eq=False)
class Regions:
    centres: np.ndarray
    """Each place belongs to the region whose centre is nearest."""
    of_landslide: np.ndarray
    stable_places: np.ndarray
    """One stable place in each region."""
    can_score: bool = True
    """Otherwise they only divide the ground, and some may lack landslides."""

    def __len__(self) -> int:
        return len(self.centres)

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return nearest(self.centres, np.column_stack([x, y]))[0]

    def outlines(self, within: shapely.Geometry) -> np.ndarray:
        cells = shapely.voronoi_polygons(shapely.multipoints(self.centres), extend_to=within, ordered=True)
        return shapely.intersection(shapely.get_parts(cells), within)


def make_regions(
    landslides: Landslides,
    ground: StudyArea,
    wanted: int = 10,
    seed: int = 0,
    progress: Progress = SILENT,
    *,
    needs_score: bool = True,
) -> Regions:
    """Up to `wanted` regions, each with landslides and stable ground. They do not depend on the sampling."""
    if needs_score and not len(landslides):
        raise InputError(
            tr("Without landslides, a model needs all the usual terrain factors."),
            tr("Use all of them, with none divided into classes, or add an inventory."),
            field="factors",
        )
    require_stable_ground(landslides, ground)
    if not needs_score and len(landslides) <= TOO_FEW_TO_SCORE:
        return _of_ground_alone(landslides, ground, wanted, seed)
    group = touching_groups(landslides.outlines, ground.grid.cell, progress)
    sizes = np.bincount(group)
    middles = np.column_stack([np.bincount(group, along) / sizes for along in (landslides.x, landslides.y)])
    # Landslides that share a cell share a fold, as does the cell.
    middles = np.column_stack(ground.grid.centres(*ground.grid.cells(*middles.T)))
    random = np.random.default_rng([seed, 1])
    stable = np.column_stack(random_cells(ground.stable, ground.grid, PLACES, random))
    slid, least = middles[random.choice(group, PLACES)], min(wanted, FEWEST_FOLDS)
    for places in (np.vstack([slid, stable]), slid) if len(middles) >= least * FEWEST_IN_A_FOLD else ():
        centres = _with_both_classes(k_means(places, wanted, random), middles, stable)
        if len(centres) >= least:
            one_each = np.unique(nearest(centres, stable)[0], return_index=True)[1]
            return Regions(centres, nearest(centres, middles)[0][group], stable[one_each])
    if not needs_score:
        return _of_ground_alone(landslides, ground, wanted, seed)
    counted = trn("{count:,} landslide can be used.", "{count:,} landslides can be used.", len(landslides))
    apart = trn("They form {count:,} group.", "They form {count:,} groups that do not touch.", len(middles))
    raise InputError(
        sentences(
            tr("The landslides are too few, or too close together, for a reliable score."),
            counted,
            apart if len(middles) < len(landslides) else None,
            tr(
                "A score needs {regions} separate regions. Each must have stable ground and {fewest} or "
                "more landslides.",
                regions=least,
                fewest=FEWEST_IN_A_FOLD,
            ),
        ),
        tr("Map more landslides, spread over the surveyed area."),
        field="inventory",
    )


def _of_ground_alone(landslides: Landslides, ground: StudyArea, wanted: int, seed: int) -> Regions:
    random = np.random.default_rng([seed, 1])
    stable = np.column_stack(random_cells(ground.stable, ground.grid, PLACES, random))
    centres = k_means(stable, wanted, random)
    held, one_each = np.unique(nearest(centres, stable)[0], return_index=True)
    own, _ = nearest(centres[held], np.column_stack([landslides.x, landslides.y]))
    return Regions(centres[held], own, stable[one_each], can_score=False)


def touching_groups(outlines: np.ndarray, cell: float, progress: Progress = SILENT) -> np.ndarray:
    """A number for each landslide, shared by all that touch it directly or through others."""
    return linked_groups(len(outlines), *touching_pairs(outlines, outlines, cell, progress))


def _with_both_classes(centres: np.ndarray, slid: np.ndarray, stable: np.ndarray) -> np.ndarray:
    """Give the poorest region to its neighbours until none lacks landslides or stable ground."""
    while True:
        count = len(centres)
        enough = np.minimum(
            np.bincount(nearest(centres, slid)[0], minlength=count) / FEWEST_IN_A_FOLD,
            np.bincount(nearest(centres, stable)[0], minlength=count) / (LEAST_STABLE_SHARE * len(stable)),
        )
        if count == 1 or enough.min() >= 1:
            return centres[np.lexsort((centres[:, 0], -centres[:, 1]))]
        centres = np.delete(centres, enough.argmin(), axis=0)


def require_stable_ground(landslides: Landslides, ground: StudyArea) -> None:
    stable, usable = np.count_nonzero(ground.stable), np.count_nonzero(ground.usable)
    if stable < max(FEWEST_STABLE_CELLS, LEAST_STABLE_SHARE * usable):
        largest = landslides.ids[np.argmax(shapely.area(landslides.outlines))]
        raise InputError(
            tr(
                "No stable ground is left for training: only {stable:,} of the {usable:,} surveyed cells "
                "touch no landslide.",
                stable=stable,
                usable=usable,
            ),
            tr(
                "If the largest (landslide {id}) is the outline of the study area, remove it from the inventory.",
                id=str(largest % ID_BLOCK),
            ),
            field="inventory",
        )
