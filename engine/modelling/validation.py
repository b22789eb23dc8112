"""Scores from points that a model has not seen, and choices made without them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

import numpy as np

from engine.modelling.folds import inner_folds, point_split, random_folds
from engine.modelling.learners import Method, Model, fit
from engine.modelling.metrics import Confusion, auroc
from engine.modelling.options import LEARNERS
from engine.modelling.samples import Samples
from engine.modelling.selection import forward_select
from engine.parallel import in_threads
from engine.progress import SILENT, Progress

T = TypeVar("T")

EVERYTHING = -1
"""The fold that holds no point, so that its model learns from all."""
THRESHOLD = 0.5
TRIAL_POINTS, TRIAL_TREES = 3000, 60
PAIRS_AMONG = 11
INNER_FOLDS = 3


@dataclass(frozen=True)
class Plan:
    method: Method = Method()  # noqa: RUF009
    tune: bool = False
    select: bool = False


@dataclass(frozen=True)
class Published:
    auroc: float
    """On a random quarter of the points."""
    accuracy: float
    kappa: float
    """Means over ten random folds of the rest."""
    confusion: Confusion


def held_out(
    method: Method, samples: Samples, folds: np.ndarray, seed: int = 0, progress: Progress = SILENT
) -> np.ndarray:
    """Each point's score from the model that learned from the other folds. On one thread."""
    scores = np.empty(len(samples), np.float32)
    for fold in progress.each(np.unique(folds)):
        model = fit(method, samples.take(folds != fold), seed, progress.quiet())
        scores[folds == fold] = model.predict(samples.values[:, folds == fold], progress)
    return scores


def choose(
    plan: Plan, samples: Samples, seed: int = 0, progress: Progress = SILENT, *, spatial: bool = True
) -> Method:
    """Select factors, then tune, with light fits in folds of `samples` alone."""
    method = plan.method
    if not (plan.tune or plan.select):
        return method
    trial = samples.take(samples.thinned(TRIAL_POINTS))
    folds = inner_folds(trial, INNER_FOLDS) if spatial else random_folds(trial.label, INNER_FOLDS, seed)
    if any(len(np.unique(trial.label[folds != fold])) < 2 for fold in np.unique(folds)):
        return method

    def score(candidate: Method, trees: int) -> float:
        light = replace(candidate, trees=min(trees, candidate.trees), columns=None)
        used = trial.only(candidate.columns) if candidate.columns else trial
        return auroc(trial.label, held_out(light, used, folds, seed, progress.quiet()))

    split = 0.8 if plan.tune and plan.select else float(plan.select)
    if plan.select:
        columns = forward_select(
            lambda columns: score(replace(plan.method, columns=columns), TRIAL_TREES),
            len(samples.factors),
            progress.part(0, split),
            PAIRS_AMONG,
        )
        method = replace(method, columns=tuple(sorted(columns)))
    if plan.tune:
        candidates = _candidates(method, len(method.columns or samples.factors))
        scores = [score(candidate, 3 * TRIAL_TREES) for candidate in progress.part(split, 1).each(candidates)]
        method = candidates[int(np.argmax(scores))]
    return method


def in_folds(
    work: Callable[[int, Progress], T], folds: list[int], progress: Progress = SILENT
) -> Iterator[T]:
    """Folds side by side, with one bar for them all."""
    done = dict.fromkeys(folds, 0.0)

    def one(fold: int) -> T:
        def report(fraction: float, _: str) -> None:
            done[fold] = max(done[fold], fraction)
            progress.update(sum(done.values()) / len(done))

        result = work(fold, Progress(report, stop=progress.stop))
        report(1.0, "")
        return result

    return in_threads(one, folds, progress.quiet())


def fit_without(
    fold: int, plan: Plan, samples: Samples, seed: int = 0, progress: Progress = SILENT
) -> tuple[Method, Model]:
    """Choose and fit with no knowledge of one fold."""
    rest = samples.take(samples.fold != fold)
    split = 0.9 if plan.select else 0.6 if plan.tune else 0.0
    method = choose(plan, rest, seed, progress.part(0, split))
    return method, fit(method, rest, seed, progress.part(split, 1))


def cross_validate(plan: Plan, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> np.ndarray:
    """Each point's score from the model that was chosen and fitted without its region."""

    def score(fold: int, share: Progress) -> np.ndarray:
        model = fit_without(fold, plan, samples, seed, share)[1]
        return model.predict(samples.values[:, samples.fold == fold], share)

    folds, scores = np.unique(samples.fold).tolist(), np.empty(len(samples), np.float32)
    for fold, found in zip(folds, in_folds(score, folds, progress), strict=True):
        scores[samples.fold == fold] = found
    return scores


def as_published(plan: Plan, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Published:
    """Split by point, as Samodra et al. (2022) did. One landslide can then lie on both sides."""
    tested = point_split(samples.label, seed)
    training = samples.take(~tested)
    method = choose(plan, training, seed, progress.part(0, 0.3), spatial=plan.select)
    folds = random_folds(training.label, 10, seed)

    def score(fold: int, share: Progress) -> np.ndarray:
        model = fit(method, training.take(folds != fold), seed, share)
        unseen = samples.values[:, tested] if fold == EVERYTHING else training.values[:, folds == fold]
        return model.predict(unseen, share)

    scores, *by_fold = in_folds(score, [EVERYTHING, *range(folds.max() + 1)], progress.part(0.3, 1))
    tables = [Confusion.of(training.label[folds == k], found >= THRESHOLD) for k, found in enumerate(by_fold)]
    return Published(
        auroc(samples.label[tested], scores),
        float(np.mean([table.accuracy for table in tables])),
        float(np.mean([table.kappa for table in tables])),
        Confusion.of(samples.label[tested], scores >= THRESHOLD),
    )


def _candidates(method: Method, factors: int) -> list[Method]:
    """The method as it stands, and its learner's grid for every option that the user left open."""
    grid: dict[str, list[Any]] = {
        option: [min(value, factors) if option == "mtry" else value for value in values]
        for option, values in LEARNERS[method.learner].grid.items()
        if getattr(method, option) == getattr(Method(), option)
    }
    tried = (replace(method, **dict(zip(grid, values, strict=True))) for values in product(*grid.values()))
    return list(dict.fromkeys([method, *tried]))
