"""Sample, score in spatial folds, fit, check and save."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from engine.modelling import checks
from engine.modelling.assessment import Assessment, assess
from engine.modelling.decoys import chance
from engine.modelling.explanation import responses
from engine.modelling.learners import LEARNERS, Method
from engine.modelling.metrics import Confusion, auroc, auroc_interval, paired_noise
from engine.modelling.rates import held_by_top, rate_curve
from engine.modelling.samples import Samples
from engine.modelling.sampling import GRID_SPACING, grid_spacing
from engine.modelling.validation import EVERYTHING, THRESHOLD, Plan, as_published, cross_validate
from engine.progress import Progress
from engine.project import Draft
from engine.steps.train import wording
from engine.steps.train.layers import write_layers
from engine.training.data import load
from engine.training.disguise import findings, without_disguises
from engine.training.saved import Description, save
from engine.training.settings import TrainSettings
from engine.training.stack import values_at
from engine.workflow.step import Run

GROUND_POINTS = 10_000
CURVES = 6


def train(run: Run[TrainSettings]) -> None:
    settings, progress = run.settings, run.progress
    data = load(run, settings.terrain_set, progress.part(0, 0.1, "Finding the surveyed ground"))
    points = data.draw(
        settings.sampling, stable=settings.stable_points, progress=progress.part(0.1, 0.13, "Sampling")
    )
    if settings.sampling == "grid" and (spacing := grid_spacing(data.landslides)) > GRID_SPACING:
        progress.notice(f"A {GRID_SPACING:g} m grid would give too many points, so it is {spacing:g} m wide.")
    reading = progress.part(0.13, 0.3, "Reading the factors")
    sets = [points, data.anywhere(GROUND_POINTS), data.decoys(run.project, settings.sampling, reading)]
    data, (samples, ground, decoys) = without_disguises(data, data.tables(sets, reading), settings, reading)
    extras = settings.compare_learners or settings.protocol == "published"
    middle = 0.55 if extras else 0.93
    scoring = progress.part(0.3, middle, "Scoring on regions held out")
    assessment = assess(settings.plan, samples, ground, run.seed, scoring)

    summary = _scores(samples, assessment) | findings(data, samples, progress)
    progress.check()
    summary |= _slope_alone(run, samples, assessment)
    summary |= _checks(samples, ground, summary["suspect_factors"], settings.plan, run.seed, progress.quiet())
    on_decoys = assessment.model.predict(decoys.values, progress)
    summary["auroc_chance"] = chance(decoys.points, on_decoys, assessment.ground_fitted)
    later = 0.7 if settings.compare_learners else 0.93
    if settings.protocol == "published":
        found = as_published(
            settings.plan, samples, run.seed, progress.part(middle, later, "Scoring as published")
        )
        summary |= {f"{name}_published": value for name, value in asdict(found).items()}
        middle = later
    if settings.compare_learners:
        comparing = progress.part(middle, 0.93, "Scoring the other models")
        summary["learners"] = _other_learners(settings, samples, assessment, run.seed, comparing)

    result = run.result("model")
    result.summary = summary | {"sampling": settings.sampling, "protocol": settings.protocol}
    result.summary["train_on"] = "source" if data.cut else "whole"
    result.summary["cut"] = data.cut and data.cut.model_dump(mode="json")
    _store(run, result, samples, ground, assessment, progress.part(0.93, 1, "Saving the model"))
    write_layers(result, data, samples, assessment, progress.quiet())
    result.verdict, result.numbers = wording.verdict(result.summary), wording.numbers(result.summary)
    for notice in wording.notices(result.summary):
        progress.notice(notice)


def _scores(samples: Samples, assessment: Assessment) -> dict[str, Any]:
    labels, scores, method = samples.label, assessment.held_out, assessment.methods[EVERYTHING]
    weights, slid = samples.weights, int(labels.sum())
    low, high = auroc_interval(labels, scores, samples.fold, weights, samples.landslides)
    even = Confusion.of(labels, scores >= THRESHOLD, weights)
    curve = rate_curve(scores[labels], samples.points.landslide[labels], assessment.ground_held_out)
    folds = [
        {
            "fold": fold + 1,
            "landslides": len(np.unique(samples.points.landslide[own & labels])),
            "stable_points": int((own & ~labels).sum()),
            "auroc": auroc(labels[own], scores[own], weights[own]),
        }
        for fold in np.unique(samples.fold).tolist()
        for own in [samples.fold == fold]
    ]
    columns = assessment.model.columns
    return {
        "auroc": auroc(labels, scores, weights),
        "auroc_low": low,
        "auroc_high": high,
        "auroc_mean_of_folds": float(np.mean([fold["auroc"] for fold in folds])),
        "accuracy": even.accuracy,
        "kappa": even.kappa,
        "confusion": asdict(Confusion.of(labels, scores >= THRESHOLD)),
        "top_fifth_share": held_by_top(curve),
        "folds": folds,
        "landslides": samples.landslides,
        "landslide_points": slid,
        "stable_points": len(labels) - slid,
        "learner": method.learner,
        "options": wording.options_of(method, samples),
        "factors": [samples.factors[column].name for column in columns],
        "importance": {samples.factors[c].name: float(assessment.importance[c]) for c in columns},
    }


def _checks(
    samples: Samples,
    ground: Samples,
    suspects: list[dict[str, Any]],
    plan: Plan,
    seed: int,
    progress: Progress,
) -> dict[str, Any]:
    names = [factor.name for factor in samples.factors]
    found: dict[str, Any] = {
        "redundant_factors": [
            {"first": names[t.first], "second": names[t.second], "correlation": t.correlation}
            for t in checks.redundant(ground)
        ],
        "classes_in_one_fold": {
            names[column]: [samples.factors[column].text(code) for code in codes]
            for column, codes in checks.classes_in_one_fold(samples).items()
        },
    }
    others = [column for column in range(len(names)) if all(s["column"] != column for s in suspects)]
    if suspects and others:
        scores = cross_validate(Plan(plan.method), samples.only(others), seed, progress)
        found["auroc_without_suspects"] = auroc(samples.label, scores, samples.weights)
    return found


def _slope_alone(run: Run[TrainSettings], samples: Samples, assessment: Assessment) -> dict[str, Any]:
    """Steeper counts as more susceptible: what anyone could map without a model."""
    labels, weights, slope = samples.label, samples.weights, samples.terrain("slope")
    if slope is None:
        slope = values_at(run.path("slope"), samples.points.x, samples.points.y, run.progress)
    return {
        "auroc_slope": auroc(labels, slope, weights),
        "slope_noise": paired_noise(labels, assessment.held_out, slope, samples.fold, weights),
    }


def _other_learners(
    settings: TrainSettings, samples: Samples, assessment: Assessment, seed: int, progress: Progress
) -> list[dict[str, Any]]:
    """Each with its own defaults, and with the noise in its difference from the chosen model."""
    labels, folds, weights, rows = samples.label, samples.fold, samples.weights, []
    for index, name in enumerate(LEARNERS):
        share = progress.part(index / len(LEARNERS), (index + 1) / len(LEARNERS))
        scores = assessment.held_out
        if name != settings.plan.method.learner:
            method = Method(name, trees=settings.trees)
            scores = cross_validate(Plan(method), samples, seed, share)
        low, high = auroc_interval(labels, scores, folds, weights, samples.landslides)
        noise = paired_noise(labels, scores, assessment.held_out, folds, weights)
        area = auroc(labels, scores, weights)
        rows.append({"learner": name, "auroc": area, "low": low, "high": high, "noise": noise})
    return rows


def _store(
    run: Run[TrainSettings],
    result: Draft,
    samples: Samples,
    ground: Samples,
    found: Assessment,
    progress: Progress,
) -> None:
    leading = sorted(found.model.columns, key=lambda column: -found.importance[column])[:CURVES]
    recipes = [run.project[factor.name].recipe for factor in samples.factors if factor.terrain]
    description = Description(
        factors=samples.factors,
        methods=found.methods,
        seed=run.seed,
        cell=run.grid.cell,
        crs=run.grid.crs,
        terrain=next((recipe.settings for recipe in recipes if recipe), {}),
        responses=tuple(responses(found.model, ground, leading, progress)),
    )
    save(result.folder, description, samples, ground, found)
