"""One workflow, scored by the published protocol and on ground that it has not seen."""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace

import numpy as np

from engine.forest import Forest
from engine.modelling.decoys import chance
from engine.modelling.folds import inner_folds, point_split, random_folds
from engine.modelling.metrics import Confusion, auroc, auroc_interval, auroc_replicates, roc_curve
from engine.modelling.samples import Points, Samples
from engine.modelling.selection import Columns
from engine.modelling.study.design import FOLDS, GROUPS, RANDOM_FOLDS_WITHIN, RANDOM_TUNING, Preset, at_most
from engine.modelling.study.search import Choice, Grower, Trials, choose
from engine.modelling.validation import THRESHOLD


@dataclass(frozen=True)
class Measures:
    auroc: float
    accuracy: float
    kappa: float
    confusion: tuple[float, ...]
    """The fields of a `Confusion`."""
    roc: tuple[list[float], list[float]]


@dataclass(frozen=True)
class Scores:
    choice: Choice
    importance: list[float]
    """Gini importance of every factor, from `scaled_importance`."""
    published: Measures
    """AUROC and confusion on a random quarter of the points; accuracy and kappa over folds of the rest."""
    spatial: Measures
    """On the shared test points, with both classes weighing the same."""
    interval: tuple[float, float]
    replicates: list[float]
    """The spatial AUROC on resampled regions: the same resamples for every workflow."""
    chance: float = 0.5
    """What its forest scores on decoys."""


@dataclass(frozen=True, eq=False)
class Exam:
    """The test points and the decoys that all workflows share."""

    samples: Samples
    codes: np.ndarray
    decoys: Points
    decoy_codes: np.ndarray


def score_workflow(
    grower: Grower, samples: Samples, validation: str, preset: Preset, exam: Exam
) -> tuple[Scores, Forest]:
    """The scores, and the published protocol's final forest."""
    choice, forest, published = as_published(grower, samples, validation, preset)
    votes = on_unseen_ground(grower, samples, validation, preset, exam)
    labels, regions, weights = exam.samples.label, exam.samples.fold, exam.samples.weights
    on_decoys, on_stable = (
        forest.votes(codes, 1, grower.progress) for codes in (exam.decoy_codes, exam.codes[:, ~labels])
    )
    return Scores(
        choice,
        scaled_importance(forest.importance, choice.columns).round(1).tolist(),
        published,
        _score(labels, votes, weights),
        auroc_interval(labels, votes, regions, weights, exam.samples.landslides),
        auroc_replicates(labels, votes, regions, weights).round(4).tolist(),
        chance(exam.decoys, on_decoys, on_stable),
    ), forest


def scaled_importance(importance: np.ndarray, columns: Columns) -> np.ndarray:
    """As caret's `varImp`: from 0 for the least of the forest's own factors to 100 for the greatest."""
    own, scaled = importance[list(columns)], np.zeros(len(importance))
    scaled[list(columns)] = 100 * (own - own.min()) / np.ptp(own) if np.ptp(own) else 100
    return scaled


def as_published(
    grower: Grower, samples: Samples, validation: str, preset: Preset
) -> tuple[Choice, Forest, Measures]:
    tested = point_split(samples.label, grower.seed)
    rows = np.flatnonzero(~tested)

    def trials(rows: np.ndarray, count: int) -> Trials:
        if validation == RANDOM_TUNING:
            return Trials(grower, rows, random_folds(samples.label[rows], count, grower.seed))
        return Trials(grower, rows, inner_folds(samples.take(rows), count))

    folds = search = trials(rows, FOLDS)
    if preset.search_folds != FOLDS:
        search = trials(np.intersect1d(rows, thinned(samples, preset.search_points)), preset.search_folds)
    choice = choose(search, validation, preset)
    forest = grower.grow(rows, choice)
    score = _score(samples.label[tested], forest.votes(grower.codes[:, tested], 1, grower.progress))
    (tables,) = folds.tables(choice.columns, choice.mtry, [at_most(choice.trees, preset.fold_trees)])
    # Kappa means nothing in a fold that the split left with one class.
    kappas = [table.kappa for table in tables if table.matrix.sum(axis=1).all()]
    if kappas:
        accuracy = float(np.mean([table.accuracy for table in tables]))
        score = replace(score, accuracy=accuracy, kappa=float(np.mean(kappas)))
    return choice, forest, score


def on_unseen_ground(
    grower: Grower, samples: Samples, validation: str, preset: Preset, exam: Exam
) -> np.ndarray:
    """Each test point's votes, from a forest whose settings and trees owe nothing to the point's region."""
    groups, regions = inner_folds(samples, GROUPS), exam.samples.fold
    rows = thinned(samples, preset.search_points)
    across_groups = Trials(grower, rows, groups[rows])
    votes = np.full(len(regions), np.nan, np.float32)
    for group in np.unique(groups).tolist():
        if validation == RANDOM_TUNING:
            rest = rows[groups[rows] != group]
            folds = random_folds(samples.label[rest], RANDOM_FOLDS_WITHIN, grower.seed)
            choice = choose(Trials(grower, rest, folds), validation, preset)
        else:
            choice = choose(across_groups, validation, preset, barred=group)
        choice = replace(choice, trees=at_most(choice.trees, preset.fold_trees))
        for region in np.unique(samples.fold[groups == group]):
            forest = grower.grow(np.flatnonzero(samples.fold != region), choice)
            votes[regions == region] = forest.votes(exam.codes[:, regions == region], 1, grower.progress)
    return votes


def thinned(samples: Samples, most: int | None) -> np.ndarray:
    """About `most` rows at most. Every region keeps a point of each class, however few it has."""
    if most is None or len(samples) <= most:
        return np.arange(len(samples))
    return np.union1d(
        samples.thinned(most), np.unique(2 * samples.fold + samples.label, return_index=True)[1]
    )


def _score(labels: np.ndarray, votes: np.ndarray, weights: np.ndarray | None = None) -> Measures:
    table = Confusion.of(labels, votes >= THRESHOLD, weights)
    false, true = (rates.round(4).tolist() for rates in roc_curve(labels, votes, weights))
    return Measures(auroc(labels, votes, weights), table.accuracy, table.kappa, astuple(table), (false, true))
