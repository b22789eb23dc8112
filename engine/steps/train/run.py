"""Sample, score in spatial folds, fit, check and save."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import shapely

from engine.inventory.movements import MOVEMENTS
from engine.maps.ground import values_at
from engine.modelling import checks
from engine.modelling.assessment import Assessment, assess, without_score
from engine.modelling.credibility import FEW_LANDSLIDES
from engine.modelling.decoys import chance
from engine.modelling.explanation import responses
from engine.modelling.learners import Method
from engine.modelling.learners.forests import growth_of
from engine.modelling.metrics import Confusion, auroc, auroc_interval, paired_noise
from engine.modelling.options import LEARNERS
from engine.modelling.rates import held_by_top, rate_curve
from engine.modelling.ready_made import has_ready_made_factors, ready_made
from engine.modelling.samples import Samples
from engine.modelling.sampling import GRID_SPACING, grid_spacing
from engine.modelling.validation import EVERYTHING, THRESHOLD, Plan, as_published, cross_validate
from engine.progress import Progress
from engine.project import Draft
from engine.steps.train.layers import write_layers
from engine.steps.train.record import Counts, FitRecord, FoldScore, KindModel, Redundancy, Rival, TrainRecord
from engine.text import tr
from engine.text.phrases.training import WIDER_GRID
from engine.training.data import TrainingData, load
from engine.training.disguise import without_disguises
from engine.training.saved import ModelSpec, save
from engine.training.settings import TrainSettings
from engine.workflow.kinds import MODEL
from engine.workflow.kinds.models import SurveyCorridor
from engine.workflow.kinds.scores import Basis, Disguises
from engine.workflow.step import Run

GROUND_POINTS = 10_000
CURVES = 6


def train(run: Run[TrainSettings]) -> None:
    settings, progress, plan = run.settings, run.progress, run.settings.plan
    data = load(run, settings.terrain_set, progress.part(0, 0.1, tr("Finding the surveyed area")))
    points = data.draw(
        settings.sampling,
        stable=settings.stable_points,
        progress=progress.part(0.1, 0.13, tr("Sampling points")),
    )
    if settings.sampling == "grid" and (spacing := grid_spacing(data.landslides)) > GRID_SPACING:
        progress.notice(WIDER_GRID(wanted=GRID_SPACING, used=spacing))
    reading = progress.part(0.13, 0.3, tr("Reading the factors"))
    sets, result = [points, data.anywhere(GROUND_POINTS)], run.result(MODEL.name)
    if data.regions.can_score:
        sets.append(data.decoys(settings.sampling, reading))
    tables, doubts = without_disguises(data, data.tables(sets, reading), settings, reading)
    samples, ground = tables[:2]
    if data.regions.can_score:
        found, record = _scored(run, data, tables, doubts)
        result.record, folds = record, record.folds
    else:
        found = without_score(
            plan.method, samples, ground, run.seed, progress.part(0.3, 0.93, tr("Training"))
        )
        # A suspect is known by its score, and there is none.
        result.record, folds = _fit_record(settings, data, samples, found, doubts.disguised_factors), ()
    _store(run, result, samples, ground, found, progress.part(0.93, 1, tr("Saving the model")))
    write_layers(result, folds, data, samples, found, progress.quiet())


def _fit_record(
    settings: TrainSettings,
    data: TrainingData,
    samples: Samples,
    found: Assessment,
    disguised: tuple[str, ...],
) -> FitRecord:
    method, used = found.methods[EVERYTHING], [samples.factors[column] for column in found.model.columns]
    leans = method.learner == "blend" and (samples.landslides < FEW_LANDSLIDES or not data.regions.can_score)
    return FitRecord(
        has_score=data.regions.can_score,
        basis=_basis(samples.landslides)
        if leans and has_ready_made_factors(f.terrain for f in used)
        else None,
        inventories=data.inventories,
        landslides=samples.landslides,
        has_outlines=bool(shapely.area(data.landslides.outlines).any()),
        landslide_points=int(samples.label.sum()),
        stable_points=int((~samples.label).sum()),
        least_slope=data.surveyed.least_slope,
        corridors=tuple(
            SurveyCorridor(lines=c.lines, half_width_m=c.half_width) for c in data.surveyed.corridors
        ),
        sampling=settings.sampling,
        # The ready-made model knows sources.
        train_on="source" if data.cut or not samples.landslides else "whole",
        cut=data.cut,
        learner=method.learner,
        options=_options(method, samples) if samples.landslides else {},
        factors=tuple(factor.name for factor in used),
        disguised_factors=disguised,
        by_movement=tuple(_kind_models(samples, found.held_out if data.regions.can_score else None)),
    )


def _kind_models(samples: Samples, held_out: np.ndarray | None) -> Iterator[KindModel]:
    for kind in MOVEMENTS:
        if (own := samples.of_kind(kind)).any():
            table = samples.take(rows := own | ~samples.label)
            score = None if held_out is None else auroc(table.label, held_out[rows], table.weights)
            yield KindModel(movement=kind, landslides=table.landslides, auroc=score)


def _basis(landslides: int) -> Basis:
    trial = ready_made().trial_for(landslides)
    return Basis(
        landslides=landslides,
        tried_with=trial.landslides,
        sets=len(trial.aurocs),
        mean_auroc=float(np.mean(trial.aurocs)),
        lowest_auroc=min(trial.aurocs),
        highest_auroc=max(trial.aurocs),
        mean_auroc_slope=float(np.mean(trial.slope_aurocs)),
    )


def _scored(
    run: Run[TrainSettings], data: TrainingData, tables: list[Samples], doubts: Disguises
) -> tuple[Assessment, TrainRecord]:
    settings, progress, plan = run.settings, run.progress, run.settings.plan
    samples, ground, decoys = tables
    points = samples.points
    done = 0.55 if settings.compare_learners or settings.follows_the_study else 0.93
    found = assess(
        plan, samples, ground, run.seed, progress.part(0.3, done, tr("Scoring on regions kept aside"))
    )
    without_suspects = _without_suspects(samples, doubts, plan, run.seed, progress.quiet())
    published, rivals = None, []
    if settings.follows_the_study:
        start, done = done, 0.7 if settings.compare_learners else 0.93
        published = as_published(
            plan, samples, run.seed, progress.part(start, done, tr("Scoring as published"))
        )
    if settings.compare_learners:
        rivals = _rivals(
            settings, samples, found, run.seed, progress.part(done, 0.93, tr("Scoring the other models"))
        )

    labels, scores, weights = samples.label, found.held_out, samples.weights
    # Steeper counts as more susceptible: what anyone could map without a model.
    if (slope := samples.terrain("slope")) is None:
        slope = values_at(run.path("slope"), points.x, points.y, progress)
    low, high = auroc_interval(labels, scores, samples.fold, weights, samples.landslides)
    even, folds = Confusion.of(labels, scores >= THRESHOLD, weights), _folds(samples, scores)
    names = [factor.name for factor in samples.factors]
    fitted = _fit_record(settings, data, samples, found, doubts.disguised_factors)
    record = TrainRecord(
        **{name: getattr(fitted, name) for name in fitted.model_fields_set},
        auroc=auroc(labels, scores, weights),
        auroc_low=low,
        auroc_high=high,
        auroc_mean_of_folds=float(np.mean([fold.auroc for fold in folds])),
        auroc_slope=auroc(labels, slope, weights),
        slope_noise=paired_noise(labels, scores, slope, samples.fold, weights),
        auroc_chance=chance(decoys.points, found.model.predict(decoys.values, progress), found.ground_fitted),
        top_fifth_share=held_by_top(
            rate_curve(scores[labels], points.landslide[labels], found.ground_held_out)
        ),
        accuracy=even.accuracy,
        kappa=even.kappa,
        confusion=Counts(**asdict(Confusion.of(labels, scores >= THRESHOLD))),
        folds=folds,
        protocol=settings.protocol,
        importance={names[column]: float(found.importance[column]) for column in found.model.columns},
        importance_noise={
            names[column]: float(found.importance_noise[column]) for column in found.model.columns
        },
        suspect_factors=doubts.suspect_factors,
        auroc_without_suspects=without_suspects,
        redundant_factors=tuple(
            Redundancy(first=names[twins.first], second=names[twins.second], correlation=twins.correlation)
            for twins in checks.redundant(ground)
        ),
        classes_in_one_fold={
            names[column]: tuple(samples.factors[column].text(code) for code in codes)
            for column, codes in checks.classes_in_one_fold(samples).items()
        },
        learners=tuple(rivals),
        auroc_published=published.auroc if published else None,
        accuracy_published=published.accuracy if published else None,
        kappa_published=published.kappa if published else None,
        confusion_published=Counts(**asdict(published.confusion)) if published else None,
    )
    return found, record


def _folds(samples: Samples, scores: np.ndarray) -> tuple[FoldScore, ...]:
    labels = samples.label
    return tuple(
        FoldScore(
            fold=fold + 1,
            landslides=len(np.unique(samples.points.landslide[own & labels])),
            stable_points=int((own & ~labels).sum()),
            auroc=auroc(labels[own], scores[own], samples.weights[own]),
        )
        for fold in np.unique(samples.fold).tolist()
        for own in [samples.fold == fold]
    )


def _options(method: Method, samples: Samples) -> dict[str, int | float]:
    """Those that concern the method's learner, with what was left automatic filled in."""
    learner = LEARNERS[method.learner]
    if "trees" not in learner.options:
        return {option: getattr(method, option) for option in learner.grid}
    growth = growth_of(method, samples)
    return {"trees": growth.trees, "mtry": growth.mtry or 1, "min_leaf": growth.min_leaf}


def _without_suspects(
    samples: Samples, doubts: Disguises, plan: Plan, seed: int, progress: Progress
) -> float | None:
    suspects = {suspect.factor for suspect in doubts.suspect_factors}
    others = [column for column, factor in enumerate(samples.factors) if factor.name not in suspects]
    if not (suspects and others):
        return None
    scores = cross_validate(Plan(plan.method), samples.only(others), seed, progress)
    return auroc(samples.label, scores, samples.weights)


def _rivals(
    settings: TrainSettings, samples: Samples, assessment: Assessment, seed: int, progress: Progress
) -> list[Rival]:
    """Each with its own defaults."""
    labels, folds, weights, rows = samples.label, samples.fold, samples.weights, []
    for index, name in enumerate(LEARNERS):
        share = progress.part(index / len(LEARNERS), (index + 1) / len(LEARNERS))
        scores = assessment.held_out
        if name != settings.learner_name:
            scores = cross_validate(Plan(Method(name, trees=settings.trees)), samples, seed, share)
        low, high = auroc_interval(labels, scores, folds, weights, samples.landslides)
        noise = paired_noise(labels, scores, assessment.held_out, folds, weights)
        rows.append(
            Rival(learner=name, auroc=auroc(labels, scores, weights), low=low, high=high, noise=noise)
        )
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
    is_blend = found.methods[EVERYTHING].learner == "blend"
    description = ModelSpec(
        factors=samples.factors,
        methods=found.methods,
        seed=run.seed,
        cell=run.grid.cell,
        crs=run.grid.crs,
        terrain=next((recipe.settings for recipe in recipes if recipe), {}),
        responses=tuple(responses(found.model, ground, leading, progress)),
        levels_elsewhere=ready_made().trial_for(samples.landslides).levels if is_blend else (),
    )
    save(result.folder, description, samples, ground, found)
