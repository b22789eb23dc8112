"""A model's tables and plots."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from engine.figures.content import Plot, Table
from engine.figures.models import draw_importance, draw_rates, draw_responses, draw_roc
from engine.modelling.learners import LEARNERS
from engine.modelling.learners.bivariate import count_classes
from engine.modelling.metrics import Confusion, roc_curve
from engine.project import Item, Project
from engine.steps.train.wording import Summary
from engine.training.saved import SavedModel, load_model


def content(project: Project, item: Item) -> list[Table | Plot]:
    saved = load_model(project, item)
    return [*_plots(saved, item.summary), *_tables(saved, item.summary)]


def _plots(saved: SavedModel, summary: Summary) -> Iterator[Plot]:
    samples, slid = saved.samples, saved.samples.label
    rates = {
        "Not seen (prediction rate)": saved.prediction_rate,
        "Learned from (success rate)": saved.success_rate,
    }
    yield Plot(
        "rates",
        "Prediction and success rates",
        lambda figure: draw_rates(figure, rates),
        "The higher a curve, the more landslides a small share of the area holds. Trust the prediction rate: the "
        "success rate counts landslides that the model learned from.",
    )
    labels = [samples.factors[column].label for column in saved.columns]
    falls = saved.importance[list(saved.columns)].tolist()
    yield Plot(
        "importance",
        "Importance of the factors",
        lambda figure: draw_importance(figure, labels, falls, "Fall in AUROC when shuffled"),
        "Measured on regions held out. Factors that resemble each other share their importance.",
    )
    yield Plot(
        "responses",
        "Response curves",
        lambda figure: draw_responses(figure, saved.description.responses, samples.factors),
        "How the model's answer changes with each leading factor while the others stay as they are. "
        "Check that these make geological sense.",
        (6.4, 4.0),
    )
    curves = {f"The model: {summary['auroc']:.2f}": roc_curve(slid, saved.held_out, samples.weights)}
    if (slope := samples.terrain("slope")) is not None:
        curves[f"Slope alone: {summary['auroc_slope']:.2f}"] = roc_curve(slid, slope, samples.weights)
    caption = "On regions held out. The AUROC is the area under the curve."
    yield Plot("roc", "ROC curve", lambda figure: draw_roc(figure, curves), caption, in_report=False)


def _tables(saved: SavedModel, summary: Summary) -> Iterator[Table]:
    if "learners" in summary:
        yield _learners(summary)
    folds = pd.DataFrame(summary["folds"]).round(2)
    folds.columns = ["Region", "Landslides", "Stable points", "AUROC"]
    caption = (
        "Each region was scored by a model fitted to the others. One with few landslides scores erratically."
    )
    yield Table("folds", "Scores by region", folds, caption)
    caption = "On regions held out; a point is called a landslide from 0.5. Accuracy and kappa weigh both rows equally."
    yield _confusion("confusion", "Confusion matrix", Confusion(**summary["confusion"]), caption)
    if "confusion_published" in summary:
        published = Confusion(**summary["confusion_published"])
        yield _confusion(
            "confusion-published", "Confusion, as published", published, "On a random quarter of the points."
        )
    labels = {factor.name: factor.label for factor in saved.samples.factors}
    falls = sorted(summary["importance"].items(), key=lambda pair: -pair[1])
    rows = [(labels[name], round(fall, 4)) for name, fall in falls]
    yield Table(
        "factors", "Factors", pd.DataFrame(rows, columns=["Factor", "Fall in AUROC"]), in_report=False
    )
    if twins := summary["redundant_factors"]:
        pairs = [(labels[t["first"]], labels[t["second"]], round(t["correlation"], 2)) for t in twins]
        caption = (
            "These pairs say nearly the same (Spearman's rank correlation, or Cramér's V for classes). A forest "
            "takes no harm, but weights of evidence and frequency ratio count such evidence twice."
        )
        frame = pd.DataFrame(pairs, columns=["Factor", "Resembles", "Correlation"])
        yield Table("redundant", "Redundant factors", frame, caption, in_report=False)
    if LEARNERS[saved.method.learner].module == "bivariate":
        yield _class_weights(saved)


def _learners(summary: Summary) -> Table:
    def against(row: Summary) -> str:
        if row["learner"] == summary["learner"]:
            return "this model"
        gain = row["auroc"] - summary["auroc"]
        return "within the noise" if abs(gain) <= row["noise"] else "better" if gain > 0 else "worse"

    rows = [
        (
            LEARNERS[row["learner"]].label,
            round(row["auroc"], 3),
            f"{row['low']:.2f} to {row['high']:.2f}",
            against(row),
        )
        for row in sorted(summary["learners"], key=lambda row: -row["auroc"])
    ]
    rows.append(("Slope alone", round(summary["auroc_slope"], 3), "", "baseline"))
    frame = pd.DataFrame(rows, columns=["Model", "AUROC", "95% interval", "Against this model"])
    return Table("learners", "The models compared", frame, "All on the same points, factors and regions.")


def _confusion(key: str, title: str, confusion: Confusion, caption: str) -> Table:
    frame = pd.DataFrame(confusion.matrix.astype(int), columns=["Called landslide", "Called stable"])
    frame.insert(0, "Points", ["In a landslide", "On stable ground"])
    return Table(key, title, frame, caption, in_report=False)


def _class_weights(saved: SavedModel) -> Table:
    frames = [
        pd.DataFrame(
            {
                "Factor": classes.factor.label,
                "Class": classes.labels,
                "Landslide points": classes.slid[:-1],
                "Stable points": classes.stable[:-1],
                "Frequency ratio": classes.ratio[:-1],
                "W+": classes.present[:-1],
                "W−": classes.absent[:-1],
                "Contrast": np.subtract(classes.present, classes.absent)[:-1],
            }
        )
        for classes in count_classes(saved.samples.only(saved.columns), saved.method.classes)
    ]
    caption = "A ratio above 1, or a positive weight, means more landslides than the class's share of stable ground."
    return Table(
        "weights", "Weights of the classes", pd.concat(frames, ignore_index=True).round(2), caption, False
    )
