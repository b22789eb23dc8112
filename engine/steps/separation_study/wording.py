"""The study in words."""

import math

from engine.project import Item, Project
from engine.separation.methods import (
    DEFAULT,
    FOREST,
    LOGISTIC,
    SVM_CELLS,
    TREES,
    balanced_accuracy,
)
from engine.steps.separation_study.settings import CLASSIFIERS, SeparationStudySettings
from engine.text import number, sentences, tr
from engine.workflow.description import Description
from engine.workflow.kinds import SIGNATURES


def describe(project: Project, item: Item) -> Description:
    assert item.recipe
    record = SIGNATURES.read(item)
    published = {name: means for name, means in record.methods.items() if name in CLASSIFIERS}
    name = max(
        published,
        key=lambda name: balanced_accuracy(published[name].pa_source or 0, published[name].pa_runout or 0),
    )
    best, ours = published[name], record.methods[DEFAULT]
    headline = tr(
        "On landslides kept aside, the best published model ({method}) classes {right:.0%} of the cells "
        "correctly and finds {found:.0%} of the source.",
        method=CLASSIFIERS[name],
        right=_or_nan(best.oa),
        found=_or_nan(best.pa_source),
    )
    details = [
        tr(
            "Scarpline's default classes {right:.0%} of the cells correctly and finds {found:.0%} of the source.",
            right=_or_nan(ours.oa),
            found=_or_nan(ours.pa_source),
        )
    ]
    had_corrections = any(
        link.found for key, link in item.recipe.inputs.items() if key.startswith("corrections")
    )
    if had_corrections if record.uses_corrections is None else record.uses_corrections:
        details.append(
            tr(
                "Splits that you confirmed without changes were made by Scarpline, so they make its scores too "
                "high."
            )
        )
    mapped = tr(
        "{method}, trained on No. {number}",
        method=CLASSIFIERS[record.mapped_method],
        number=record.mapped_trained_on,
    )
    numbers = [
        (tr("AUC, best published model"), number(_or_nan(best.auc), ".2f")),
        (tr("AUC, Scarpline's default"), number(_or_nan(ours.auc), ".2f")),
        (tr("On the map"), mapped),
    ]
    if record.landslides is not None:
        numbers.insert(0, (tr("Landslides with a known source"), number(record.landslides)))
    return Description(headline, details, numbers=numbers)


def _or_nan(score: float | None) -> float:
    return math.nan if score is None else score


def method(project: Project, item: Item) -> str:
    assert item.recipe
    settings, mtry = SeparationStudySettings.parse(item.recipe.settings), SIGNATURES.read(item).mtry
    said = [
        tr(
            "Following Lai (2020), cells were classed as source or runout from their aspect, curvature, "
            "elevation, slope and ruggedness."
        )
        if settings.tri
        else tr(
            "Following Lai (2020), cells were classed as source or runout from their aspect, curvature, "
            "elevation and slope."
        ),
        tr(
            "Each model ({models}) was trained on each of the largest landslides with a known source, up to five, "
            "and tested on the others and on the remaining landslides by area. Scarpline's own method was scored "
            "on the same cells.",
            models="; ".join(str(CLASSIFIERS[name]) for name in settings.methods),
        ),
    ]
    if FOREST in settings.methods:
        said.append(
            tr(
                "The forest had {trees} trees and tried {mtry} features at each split. "
                "Unlike WEKA's, which the paper used, it splits binned values by Gini impurity.",
                trees=TREES,
                mtry=mtry,
            )
        )
        if settings.costs:
            said.append(
                tr(
                    "The forest was also run with either error costing up to {cost:,g} times more.",
                    cost=max(settings.costs),
                )
            )
    if set(settings.methods) - {FOREST, LOGISTIC}:
        said.append(
            tr("The SVMs were scikit-learn's, and learned from at most {cells:,} cells.", cells=SVM_CELLS)
        )
    departures = tr(
        "The study also differs from the paper in these ways. Landslides are ranked by their whole area, "
        "and channels count as runout. Very small and very large landslides are resampled. Landslides of "
        "every size are tested, but the paper stops at 50,000 m². The scores are means over the training "
        "landslides at equal costs, but the paper reports its best models."
    )
    return sentences(*said, departures)
