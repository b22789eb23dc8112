"""The settings of the published study of source and runout."""

from typing import get_args

from engine.errors import InputError
from engine.separation.methods import FOREST, LOGISTIC, Classifier
from engine.text import msg, tr
from engine.workflow.kinds import INVENTORY
from engine.workflow.settings import Settings, setting

CLASSIFIERS = {
    FOREST: msg("Random forest"),
    "svm-linear": msg("SVM, linear"),
    **{f"svm-poly-{degree}": msg("SVM, polynomial {degree}", degree=degree) for degree in (1, 2, 3)},
    "svm-rbf": msg("SVM, RBF"),
    LOGISTIC: msg("Logistic regression"),
}


class SeparationStudySettings(Settings):
    inventory: str | None = setting(
        None, msg("Inventory"), msg("The landslides to study."), kinds=(INVENTORY.name,)
    )
    tri: bool = setting(
        False,
        msg("Add ruggedness (TRI)"),
        msg("A fifth feature beside aspect, curvature, elevation and slope."),
    )
    bands: tuple[float, ...] = setting(
        (50_000, 100_000),
        msg("Edges of the area bands"),
        msg("Models are tested on the landslides below, between and above these areas."),
        unit="m²",
        unset=msg("one band"),
    )
    methods: tuple[Classifier, ...] = setting(
        get_args(Classifier),
        msg("Models"),
        msg("The classifiers to train."),
        labels=CLASSIFIERS,
        unset=msg("none"),
        expert=True,
    )
    costs: tuple[float, ...] = setting(
        (1, 2, 5, 10, 30, 100, 300, 1_000, 2_000, 3_000, 4_000, 5_000, 6_000, 7_000),
        msg("Costs"),
        msg(
            "How many times more one error costs than the other. The random forest tries each cost on both "
            "errors, by moving its threshold and by reweighting its training cells."
        ),
        unset=msg("no costs"),
        expert=True,
        applies=lambda settings: FOREST in settings.methods,
        when=msg("It applies only when the random forest is among the methods."),
    )


def check(settings: SeparationStudySettings) -> None:
    if not settings.methods:
        raise InputError(tr("No model is chosen."), tr("Choose at least one."), field="methods")
    if min(settings.bands, default=1) < 1:
        raise InputError(tr("An area band cannot end below 1 m²."), tr("Give larger areas."), field="bands")
    if min(settings.costs, default=1) < 1:
        raise InputError(
            tr("A cost cannot be under 1."),
            tr("Each cost is tried on both errors, so values under 1 are not needed."),
            field="costs",
        )
