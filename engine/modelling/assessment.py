"""A model for the whole area, and all that its folds can tell about it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.modelling.explanation import shuffled_scores
from engine.modelling.learners import Method, Model, fit
from engine.modelling.metrics import auroc, auroc_replicates, half_width
from engine.modelling.samples import Samples
from engine.modelling.validation import EVERYTHING, Plan, fit_without, in_folds
from engine.progress import SILENT, Progress

IMPORTANCE_POINTS = 4000


@dataclass(frozen=True, eq=False)
class Assessment:
    model: Model
    methods: dict[int, Method]
    """What was chosen without each fold; under `EVERYTHING`, for the model itself."""
    held_out: np.ndarray
    fitted: np.ndarray
    """Scores of the samples: from the model that lacked their fold, and from the model that saw all."""
    ground_held_out: np.ndarray
    ground_fitted: np.ndarray
    """The same for an even sample of the ground."""
    importance: np.ndarray
    """How far the held-out AUROC falls when each factor is shuffled."""
    importance_noise: np.ndarray
    """Half of its 95% interval, from resampling the regions."""
    fold_models: dict[int, Model]
    """The model that lacked each fold."""


def assess(
    plan: Plan, samples: Samples, ground: Samples, seed: int = 0, progress: Progress = SILENT
) -> Assessment:
    probes = samples.thinned(IMPORTANCE_POINTS)
    donors = samples.values[:, np.random.default_rng([seed, 4]).permutation(probes)]
    held_out, ground_held_out = np.empty(len(samples), np.float32), np.empty(len(ground), np.float32)
    shuffled = np.empty((len(samples.factors), len(probes)), np.float32)
    models: dict[int, Model] = {}
    whole: list[tuple[Model, np.ndarray, np.ndarray]] = []

    def examine(fold: int, share: Progress) -> Method:
        method, model = fit_without(fold, plan, samples, seed, share.part(0, 0.9))
        if fold == EVERYTHING:
            whole.append((model, model.predict(samples.values, share), model.predict(ground.values, share)))
            return method
        models[fold] = model
        for table, scores in ((samples, held_out), (ground, ground_held_out)):
            scores[table.fold == fold] = model.predict(table.values[:, table.fold == fold], share)
        own = samples.fold[probes] == fold
        rows = probes[own]
        shuffled[:, own] = shuffled_scores(
            model, samples.values[:, rows], donors[:, own], held_out[rows], share
        )
        return method

    folds = [EVERYTHING, *np.unique(samples.fold).tolist()]
    methods = dict(zip(folds, in_folds(examine, folds, progress), strict=True))
    labels, (model, fitted, ground_fitted) = samples.label[probes], whole[0]
    importance = auroc(labels, held_out[probes]) - np.array([auroc(labels, row) for row in shuffled])
    whole_score, *without = (
        auroc_replicates(labels, row, samples.fold[probes]) for row in (held_out[probes], *shuffled)
    )
    regions = len(np.unique(samples.fold[probes]))
    noise = np.array([half_width(whole_score - replicates, regions) for replicates in without])
    return Assessment(
        model, methods, held_out, fitted, ground_held_out, ground_fitted, importance, noise, models
    )


def without_score(
    method: Method, samples: Samples, ground: Samples, seed: int = 0, progress: Progress = SILENT
) -> Assessment:
    """Nothing is held out, and importance is how far a shuffled factor moves the values."""
    model = fit(method, samples, seed, progress)
    fitted, ground_fitted = (model.predict(table.values, progress) for table in (samples, ground))
    probes = ground.thinned(IMPORTANCE_POINTS)
    donors = ground.values[:, np.random.default_rng(4).permutation(probes)]
    shuffled = shuffled_scores(model, ground.values[:, probes], donors, ground_fitted[probes], progress)
    held_out, ground_held_out = (np.full_like(scores, np.nan) for scores in (fitted, ground_fitted))
    importance = np.abs(shuffled - ground_fitted[probes]).mean(axis=1)
    unknown = np.full_like(importance, np.nan)
    return Assessment(
        model, {EVERYTHING: method}, held_out, fitted, ground_held_out, ground_fitted, importance, unknown, {}
    )
