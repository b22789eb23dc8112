"""A model's tables and plots."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from engine.figures.content import Plot, Table
from engine.figures.models import draw_importance, draw_rates, draw_responses, draw_roc
from engine.modelling.learners.bivariate import Classes, count_classes
from engine.modelling.metrics import roc_curve
from engine.modelling.options import LEARNERS
from engine.project import Item, Project
from engine.steps.train.record import Counts, Rival, TrainRecord
from engine.steps.train.wording import span_text
from engine.text import hint, msg, sentences, tr
from engine.text.compass import DIRECTIONS
from engine.training.saved import SavedModel, load_model

COMPASS = *DIRECTIONS, msg("flat")


def content(project: Project, item: Item) -> list[Table | Plot]:
    saved = load_model(project, item)
    if not saved.is_validated:
        return [_responses(saved)]
    record = item.read(TrainRecord)
    return [*_plots(saved, record), *_tables(saved, record)]


def _responses(saved: SavedModel) -> Plot:
    return Plot(
        "responses",
        tr("Response curves"),
        lambda figure: draw_responses(figure, saved.description.responses, saved.samples.factors),
        sentences(
            tr("How susceptibility changes with each main factor, when the other factors do not change."),
            hint(tr("Check that these make geological sense.")),
        ),
        (6.4, 4.0),
    )


def _plots(saved: SavedModel, record: TrainRecord) -> Iterator[Plot]:
    samples, slid = saved.samples, saved.samples.label
    rates = {
        tr("Kept aside (prediction rate)"): saved.prediction_rate,
        tr("Used for training (success rate)"): saved.success_rate,
    }
    yield Plot(
        "rates",
        tr("Prediction and success rates"),
        lambda figure: draw_rates(figure, rates),
        tr(
            "A higher curve means that a small share of the area contains more landslides. Trust the "
            "prediction rate. The success rate counts landslides that were used for training."
        ),
    )
    labels = [samples.factors[column].label for column in saved.columns]
    falls = saved.importance[list(saved.columns)].tolist()
    noise = record.importance_noise
    errors = [noise[samples.factors[column].name] for column in saved.columns] if noise else None
    yield Plot(
        "importance",
        tr("Importance of the factors"),
        lambda figure: draw_importance(figure, labels, falls, tr("AUROC lost when shuffled"), errors),
        sentences(
            tr("Measured on regions kept aside. Factors that resemble each other share their importance."),
            tr(
                "The lines are 95% intervals, from resampling the regions. Where one reaches zero, "
                "the factor may add nothing."
            )
            if errors
            else None,
        ),
    )
    yield _responses(saved)
    curves = {
        tr("The model: {auroc:.2f}", auroc=record.auroc): roc_curve(slid, saved.held_out, samples.weights)
    }
    if (slope := samples.terrain("slope")) is not None:
        curves[tr("Slope alone: {auroc:.2f}", auroc=record.auroc_slope)] = roc_curve(
            slid, slope, samples.weights
        )
    caption = tr("On regions kept aside. The AUROC is the area under the curve.")
    yield Plot("roc", tr("ROC curve"), lambda figure: draw_roc(figure, curves), caption, in_report=False)


def _tables(saved: SavedModel, record: TrainRecord) -> Iterator[Table]:
    if record.learners:
        yield _learners(record)
    folds = pd.DataFrame(
        [(fold.fold, fold.landslides, fold.stable_points, round(fold.auroc, 2)) for fold in record.folds],
        columns=[tr("Region"), tr("Landslides"), tr("Stable points"), tr("AUROC")],
    )
    caption = tr(
        "Each region was scored by a model trained on the others. The score of a region with few landslides "
        "is unreliable."
    )
    yield Table("folds", tr("Scores by region"), folds, caption)
    caption = tr(
        "On regions kept aside. A point with a value of 0.5 or more is classed as a landslide. Accuracy and "
        "kappa give both rows equal weight."
    )
    yield _confusion("confusion", tr("Confusion matrix"), record.confusion, caption)
    if published := record.confusion_published:
        caption = tr("On a random quarter of the points.")
        yield _confusion("confusion-published", tr("Confusion, as published"), published, caption)
    labels = {factor.name: factor.label for factor in saved.samples.factors}
    falls = sorted(record.importance.items(), key=lambda pair: -pair[1])
    rows = [(labels[name], round(fall, 4)) for name, fall in falls]
    frame = pd.DataFrame(rows, columns=[tr("Factor"), tr("AUROC lost")])
    if noise := record.importance_noise:
        frame[tr("Half of its 95% interval")] = [round(noise[name], 4) for name, _ in falls]
    yield Table("factors", tr("Factors"), frame, in_report=False)
    if twins := record.redundant_factors:
        pairs = [(labels[pair.first], labels[pair.second], round(pair.correlation, 2)) for pair in twins]
        caption = tr(
            "The factors in each pair give almost the same information (Spearman's rank correlation, or "
            "Cramér's V for classes). This does not harm a random forest, but weights of evidence and "
            "frequency ratio count the information twice."
        )
        frame = pd.DataFrame(pairs, columns=[tr("Factor"), tr("Similar to"), tr("Correlation")])
        yield Table("redundant", tr("Redundant factors"), frame, caption, in_report=False)
    if LEARNERS[record.learner].module == "bivariate":
        yield _class_weights(saved)


def _learners(record: TrainRecord) -> Table:
    def against(rival: Rival) -> str:
        if rival.learner == record.learner:
            return tr("this model")
        gain = rival.auroc - record.auroc
        return (
            tr("within the uncertainty")
            if abs(gain) <= rival.noise
            else tr("better")
            if gain > 0
            else tr("worse")
        )

    rows = [
        (
            str(LEARNERS[rival.learner].label),
            round(rival.auroc, 3),
            tr("{low:.2f} to {high:.2f}", low=rival.low, high=rival.high),
            against(rival),
        )
        for rival in sorted(record.learners, key=lambda rival: -rival.auroc)
    ]
    rows.append((tr("Slope alone"), round(record.auroc_slope, 3), "", tr("baseline")))
    frame = pd.DataFrame(
        rows, columns=[tr("Model"), tr("AUROC"), tr("95% interval"), tr("Compared with this model")]
    )
    return Table(
        "learners", tr("The models compared"), frame, tr("All on the same points, factors and regions.")
    )


def _confusion(key: str, title: str, counts: Counts, caption: str) -> Table:
    rows = [
        (tr("In a landslide"), int(counts.hits), int(counts.misses)),
        (tr("On stable ground"), int(counts.false_alarms), int(counts.rejections)),
    ]
    frame = pd.DataFrame(rows, columns=[tr("Points"), tr("Classed as landslide"), tr("Classed as stable")])
    return Table(key, title, frame, caption, in_report=False)


def _class_labels(classes: Classes) -> list[str]:
    factor = classes.factor
    if factor.kind == "direction":
        return list(map(str, COMPASS))
    if factor.kind == "classes":
        return [factor.text(code) for code in classes.limits]
    return [span_text(*classes.span(index), factor.unit) for index in range(len(classes.limits) + 1)]


def _class_weights(saved: SavedModel) -> Table:
    frames = [
        pd.DataFrame(
            {
                tr("Factor"): classes.factor.label,
                tr("Class"): _class_labels(classes),
                tr("Landslide points"): classes.slid[:-1],
                tr("Stable points"): classes.stable[:-1],
                tr("Frequency ratio"): classes.ratio[:-1],
                "W+": classes.present[:-1],
                "W−": classes.absent[:-1],
                tr("Contrast of weights"): np.subtract(classes.present, classes.absent)[:-1],
            }
        )
        for classes in count_classes(saved.samples.only(saved.columns), saved.method.classes)
    ]
    caption = tr(
        "A ratio above 1, or a positive weight, means that the class has a larger share of the landslides "
        "than of the stable ground."
    )
    return Table(
        "weights", tr("Weights of the classes"), pd.concat(frames, ignore_index=True).round(2), caption, False
    )
