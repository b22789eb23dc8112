"""Factors that repeat one another, and factors that give the inventory away."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.modelling.explanation import spread_out
from engine.modelling.learners import Method
from engine.modelling.learners.bivariate import Classes
from engine.modelling.metrics import auroc
from engine.modelling.samples import Samples
from engine.modelling.validation import held_out
from engine.progress import SILENT, Progress

REDUNDANT = 0.9
TELLTALE_AUROC = 0.95
TELLTALE_SHARE, TELLTALE_RATIO, TELLTALE_LANDSLIDES = 0.1, 25, 8
"""A class gives the inventory away if it holds this share of it, and so many times less of the stable ground."""
MARKING_RATIO, EDGE_FALL, MARKED_AND_SLID = 5, 4, 0.25
"""Values this much commoner in landslides trace them if they are so many times rarer just outside, and if this
share of all the ground that has them is mapped as landslide."""
CLASSES = 10
MOST_POINTS = 20_000


@dataclass(frozen=True)
class Telltale:
    column: int
    alone: float
    """The held-out AUROC of this factor by itself."""
    code: float | None
    span: tuple[float | None, float | None]
    """The class that gives the inventory away, or the values that do."""
    landslide_share: float
    stable_share: float


@dataclass(frozen=True)
class Twins:
    first: int
    second: int
    correlation: float


def suspects(samples: Samples, progress: Progress = SILENT) -> list[Telltale]:
    """Added factors that mark the landslides themselves, as a land cover mapped after the event does."""
    samples, found = samples.take(samples.thinned(MOST_POINTS)), []
    for column, factor in enumerate(samples.factors):
        if factor.terrain:
            continue
        single = samples.only([column])
        alone = auroc(
            single.label,
            held_out(Method("evidence", classes=CLASSES), single, single.fold, 0, progress.quiet()),
        )
        classes = Classes.count(factor, single.values[0], single.label, CLASSES)
        slid, stable = classes.slid / classes.slid.sum(), classes.stable / classes.stable.sum()
        ratio = np.where(
            slid >= max(TELLTALE_SHARE, TELLTALE_LANDSLIDES / single.landslides), classes.ratio, 0
        )
        worst = int(np.argmax(ratio if ratio.any() else slid))
        if alone >= TELLTALE_AUROC or ratio[worst] >= TELLTALE_RATIO:
            code = float(classes.limits[worst]) if factor.kind == "classes" else None
            span = classes.span(worst) if code is None else (None, None)
            found.append(Telltale(column, alone, code, span, float(slid[worst]), float(stable[worst])))
    return found


def traces_outlines(samples: Samples, column: int, beside: np.ndarray, slid_share: float) -> bool:
    """Whether a suspect is surely a disguise. A weak rock goes on past a landslide's edge, and most of a road stands.

    `beside` holds its values just outside the landslides, which cover `slid_share` of the ground.
    """
    classes = Classes.count(samples.factors[column], samples.values[column], samples.label, CLASSES)
    marking = classes.ratio >= MARKING_RATIO
    slid, stable = (counts[marking].sum() / counts.sum() for counts in (classes.slid, classes.stable))
    marked_ground = slid * slid_share + stable * (1 - slid_share)
    return bool(
        EDGE_FALL * marking[classes.index(beside)].sum() < slid * len(beside)
        and slid * slid_share >= MARKED_AND_SLID * marked_ground
    )


def redundant(ground: Samples) -> list[Twins]:
    """Pairs whose ranks agree (Spearman), or whose classes do (Cramér's V); the closest first."""
    values, found = spread_out(ground.values, 3000), []
    kinds = [factor.kind for factor in ground.factors]
    dense = [np.unique(row, return_inverse=True, return_counts=True)[1:] for row in values]
    ranks = np.array([(np.cumsum(counts) - counts / 2)[index] for index, counts in dense])
    with np.errstate(invalid="ignore", divide="ignore"):
        spearman = np.atleast_2d(np.corrcoef(ranks))
    for first, second in zip(*np.triu_indices(len(kinds), 1), strict=True):
        if kinds[first] == kinds[second] != "direction":
            measured = kinds[first] == "measure"
            agreement = spearman[first, second] if measured else _cramers_v(dense[first][0], dense[second][0])
            if abs(agreement) >= REDUNDANT:
                found.append(Twins(int(first), int(second), float(agreement)))
    return sorted(found, key=lambda twins: -abs(twins.correlation))


def classes_in_one_fold(samples: Samples) -> dict[int, list[float]]:
    """For each factor with any, the classes that were scored by a model that had never seen them."""
    found = {}
    for column in samples.categorical:
        in_each = [
            np.unique(samples.values[column, samples.fold == fold]) for fold in np.unique(samples.fold)
        ]
        classes, folds = np.unique(np.concatenate(in_each), return_counts=True)
        if (folds == 1).any():
            found[column] = classes[folds == 1].tolist()
    return found


def _cramers_v(first: np.ndarray, second: np.ndarray) -> float:
    table = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(table, (first, second), 1)
    association = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    return float(np.sqrt(max(association, 0) / max(min(table.shape) - 1, 1)))
