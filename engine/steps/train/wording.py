"""A model's result in plain words, from its record."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.inventory.movements import LABELS
from engine.maps import scores
from engine.modelling.credibility import FEW_LANDSLIDES, TOO_FEW_TO_SCORE
from engine.modelling.options import LEARNERS, SAMPLINGS
from engine.project import Item, Project
from engine.project.methods import made_before_1_2
from engine.steps.train.record import FitRecord, TrainRecord
from engine.terrain.catalogue import FACTORS
from engine.text import hint, number, quantity, quoted, sentences, tr, trn
from engine.training.inputs import terrain_name
from engine.workflow.description import Description
from engine.workflow.kinds.models import learned_from
from engine.workflow.kinds.scores import Suspect


def describe(project: Project, item: Item) -> Description:
    if not (fitted := item.read(FitRecord)).has_score:
        return _without_score(item, fitted)
    record = item.read(TrainRecord)
    skill, warnings = record.skill, scores.suspicions(record)
    held = tr(
        "The most susceptible 20% of the slopes contain {share:.0%} of the landslides kept aside for testing.",
        share=record.top_fifth_share,
    )
    if made_before_1_2(item):
        held = scores.held_by_whole_area(record)
    if skill.is_guesswork:
        warnings.append(
            tr("The model is not clearly better than guessing. Do not base decisions on its map.")
        )
        headline, details = scores.guessing(skill), [held]
    else:
        headline, details = (
            held,
            [scores.graded(skill), scores.against_slope(skill), *scores.only_regional(skill)],
        )
    if record.auroc_published is not None:
        details.append(
            tr(
                "The published protocol gives {auroc:.2f}. It splits the data by point, so it tests on "
                "landslides and hillsides that were also used for training. Report the spatial score "
                "instead.",
                auroc=record.auroc_published,
            )
        )
    if record.by_movement:
        details.append(
            tr(
                "Each kind of movement has its own model. The map and its score use the highest value at "
                "each place."
            )
        )
    if record.basis:
        details += [scores.rests_on(record.basis), scores.scored_elsewhere(record.basis)]
    details += scores.disguises(record)
    return Description(headline, details, warnings, list(_numbers(item, record)), list(_notices(record)))


def _without_score(item: Item, record: FitRecord) -> Description:
    assert record.basis
    if not record.landslides:
        headline = tr("Without mapped landslides, the model cannot be scored here.")
    elif record.landslides <= TOO_FEW_TO_SCORE:
        headline = tr("There are too few landslides to score the model here.")
    else:
        headline = tr("The landslides are too few, or too close together, to score the model here.")
    details = [
        scores.rests_on(record.basis),
        scores.scored_elsewhere(record.basis),
        *scores.disguises(record),
    ]
    advice = tr(
        "A score needs more than {count} landslides, in at least three separate places. The map suggests where to "
        "look for them.",
        count=TOO_FEW_TO_SCORE,
    )
    return Description(headline, [*details, hint(advice)], [], list(_make_up(item, record)))


def _numbers(item: Item, record: TrainRecord) -> Iterator[tuple[str, str]]:
    yield tr("AUROC, spatial folds"), scores.with_interval(record.skill)
    if record.auroc_published is not None:
        yield tr("AUROC, as published"), number(record.auroc_published, ".2f")
        yield tr("Accuracy, as published"), number(record.accuracy_published or 0, ".0%")
        yield tr("Kappa, as published"), scores.agreement(record.kappa_published or 0)
    within = [fold.auroc for fold in record.folds]
    yield (
        trn("Within {count} region", "Within each of {count} regions", len(within)),
        tr(
            "{low:.2f} to {high:.2f}, mean {mean:.2f}",
            low=min(within),
            high=max(within),
            mean=record.auroc_mean_of_folds,
        ),
    )
    yield from scores.baselines(record.skill)
    yield tr("Accuracy, threshold 0.5"), number(record.accuracy, ".0%")
    yield tr("Kappa, threshold 0.5"), number(record.kappa, ".2f")
    yield from _make_up(item, record)


def _make_up(item: Item, record: FitRecord) -> Iterator[tuple[str, str]]:
    yield (
        tr("Model"),
        str(LEARNERS[record.learner].label) if record.landslides else tr("Ready-made terrain model"),
    )
    yield tr("Factors"), number(len(record.factors))
    if not record.landslides:
        return
    yield (
        tr("Landslides"),
        tr("{count:,} of {names}", count=record.landslides, names=quoted(learned_from(item.recipe), 4)),
    )
    for kind in record.by_movement:
        yield (
            str(LABELS[kind.movement]),
            number(kind.landslides)
            if kind.auroc is None
            else tr("{count:,}, AUROC {auroc:.2f}", count=kind.landslides, auroc=kind.auroc),
        )
    yield (
        tr("Points"),
        tr(
            "{slid:,} landslide, {stable:,} stable", slid=record.landslide_points, stable=record.stable_points
        ),
    )


def span_text(over: float | None, up_to: float | None, unit: str = "") -> str:
    if over is None:
        return tr("up to {value}", value=quantity(up_to or 0, unit))
    if up_to is None:
        return tr("over {value}", value=quantity(over, unit))
    return tr("{low} to {high}", low=quantity(over, unit), high=quantity(up_to, unit))


def _suspect(suspect: Suspect) -> str:
    doubt = tr(
        "The factor '{name}' may only repeat the inventory. The value '{value}' is found at {slid:.0%} of "
        "the landslide points, but at only {stable:.1%} of the stable points. This factor alone scores "
        "{auroc:.2f}.",
        name=suspect.factor,
        slid=suspect.landslide_share,
        stable=suspect.stable_share,
        value=suspect.where or span_text(suspect.over, suspect.up_to),
        auroc=suspect.alone,
    )
    return sentences(
        doubt, hint(tr("If it was mapped after the landslides or made from them, train without it."))
    )


def _notices(record: TrainRecord) -> Iterator[str]:
    yield from map(_suspect, record.suspect_factors)
    for factor, classes in record.classes_in_one_fold.items():
        yield tr(
            "These classes of '{factor}' were sampled in only one region, so the model that scored that "
            "region was not trained on them: {classes}.",
            factor=factor,
            classes=quoted(classes, 6),
        )
    if record.skill.is_weak:
        yield hint(
            tr(
                "For a better model, add factors such as geology, land cover or roads. Add the surveyed "
                "area. Check the inventory for outlines that are not landslides."
            )
        )
    if record.landslides < FEW_LANDSLIDES:
        yield trn(
            "With only {count} landslide, the score and the map are both uncertain.",
            "With only {count} landslides, the score and the map are both uncertain.",
            record.landslides,
        )


def _option(name: str, value: float) -> str:
    count = int(value)
    return {
        "trees": trn("{count:,} tree", "{count:,} trees", count),
        "mtry": trn("{count} factor tried at a split", "{count} factors tried at a split", count),
        "min_leaf": tr("leaves of {count} or more", count=count),
        "flexibility": tr("flexibility {value:g}", value=value),
        "classes": trn("{count} class per factor", "{count} classes per factor", count),
    }[name]


def method(project: Project, item: Item) -> str:
    assert item.recipe
    record, settings = item.read(FitRecord), item.recipe.settings
    labels = [
        str(FACTORS[terrain].label)
        if (found := project.get(name)) and (terrain := terrain_name(found))
        else name
        for name in record.factors
    ]
    factors = trn(
        "Its factor: {factors}.", "Its {count} factors: {factors}.", len(labels), factors="; ".join(labels)
    )
    ready_made = tr(
        "The ready-made terrain model is a logistic regression on smooth curves, fitted to inventories from "
        "other regions. The manual lists them. The model uses slope in degrees, and the other factors by "
        "their ranks among the slopes of the study area."
    )
    if not record.landslides:
        return sentences(tr("No local landslides were used."), ready_made, factors)
    sampling = SAMPLINGS[record.sampling]
    sampled = (
        tr("The sampling in each source was: {sampling}.", sampling=sampling)
        if record.train_on == "source"
        else tr("The sampling in each whole outline was: {sampling}.", sampling=sampling)
    )
    return sentences(
        tr(
            "The model was trained on {points:,} points from {landslides:,} landslides of {names}, and on "
            "{stable:,} stable points. These were chosen at random in the surveyed area, in cells that no "
            "landslide touches.",
            landslides=record.landslides,
            names=quoted(learned_from(item.recipe)),
            points=record.landslide_points,
            stable=record.stable_points,
        ),
        sampled if record.has_outlines else None,
        tr(
            "Level ground and water (under {degrees}°) were not used.",
            degrees=record.least_slope,
        )
        if record.least_slope
        else None,
        *(
            tr(
                "The corridor within {metres:,.0f} m of {lines} was used as the surveyed area.",
                metres=corridor.half_width_m,
                lines=quoted(corridor.lines),
            )
            for corridor in record.corridors
        ),
        tr(
            "The kind of model is: {learner} ({options}), with both classes weighted equally.",
            learner=LEARNERS[record.learner].label,
            options=[_option(name, value) for name, value in record.options.items()],
        ),
        *(
            (
                ready_made,
                tr("The local landslides adjust those curves, and a random forest is added in log-odds."),
            )
            if record.learner == "blend"
            else ()
        ),
        _apart(record),
        factors,
        *scores.disguises(record),
        _validation(item.read(TrainRecord), settings)
        if record.has_score
        else tr("The landslides did not allow a spatial validation."),
    )


def _apart(record: FitRecord) -> str:
    if not record.by_movement:
        return ""
    left = record.landslides - sum(kind.landslides for kind in record.by_movement)
    return sentences(
        tr(
            "One model was fitted to each kind of movement with {fewest} or more landslides, with the same "
            "stable points. Each was adjusted towards a model of all the landslides, and more strongly if "
            "it has few landslides. Each place gets the highest of their values.",
            fewest=FEW_LANDSLIDES,
        ),
        tr("The model of all the landslides is also used for other or unknown kinds.") if left else None,
    )


def _validation(record: TrainRecord, settings: Mapping[str, Any]) -> str:
    return sentences(
        tr(
            "The area was divided into {regions} compact regions. Each landslide, with those that touch it, "
            "stayed in one region. Each region was scored by a model trained on the others. The AUROC "
            "combines these scores, and its interval comes from resampling the regions. Each landslide "
            "counts once.",
            regions=len(record.folds),
        ),
        tr("Forward selection of factors was repeated inside every fold, without the region that was scored.")
        if settings["select"]
        else None,
        tr("Tuning by grid search was repeated inside every fold, without the region that was scored.")
        if settings["tune"]
        else None,
        tr(
            "The published score follows Samodra et al. (2022): the AUROC on a random quarter of the points, with "
            "accuracy and kappa from ten random folds of the rest."
        )
        if record.auroc_published is not None
        else None,
    )
