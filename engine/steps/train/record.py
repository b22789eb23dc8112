"""What is recorded of a model that was trained here."""

from typing import Literal

from engine.inventory.movements import Movement
from engine.modelling.options import LearnerName, Sampling
from engine.project import Facts
from engine.workflow.kinds.models import LocalModel, ValidatedModel


class Counts(Facts):
    hits: float
    misses: float
    false_alarms: float
    rejections: float


class FoldScore(Facts):
    fold: int
    landslides: int
    stable_points: int
    auroc: float


class Redundancy(Facts):
    first: str
    second: str
    correlation: float


class Rival(Facts):
    learner: LearnerName
    auroc: float
    low: float
    high: float
    noise: float
    """In its difference from the chosen model."""


class KindModel(Facts):
    movement: Movement
    landslides: int
    auroc: float | None
    """Of the worst over the kinds, on this kind's landslides held out."""


class FitRecord(LocalModel):
    """Of every model, with or without a score."""

    learner: LearnerName
    options: dict[str, int | float]
    sampling: Sampling
    has_outlines: bool = True
    landslide_points: int
    stable_points: int
    by_movement: tuple[KindModel, ...] = ()
    """The kinds that have a model of their own."""


class TrainRecord(FitRecord, ValidatedModel):
    protocol: Literal["spatial", "published"]
    accuracy: float
    kappa: float
    confusion: Counts
    folds: tuple[FoldScore, ...]
    importance: dict[str, float]
    importance_noise: dict[str, float] | None = None
    """Half of each one's 95% interval. Releases up to 1.1.0 did not measure it."""
    redundant_factors: tuple[Redundancy, ...]
    classes_in_one_fold: dict[str, tuple[str, ...]]
    learners: tuple[Rival, ...] = ()
    auroc_published: float | None = None
    accuracy_published: float | None = None
    kappa_published: float | None = None
    confusion_published: Counts | None = None
    """These four are from the published protocol, where that was asked for."""
