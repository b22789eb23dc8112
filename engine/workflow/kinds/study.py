"""The comparison of 24 workflows."""

from pydantic import model_validator

from engine.modelling.credibility import Skill
from engine.modelling.options import Sampling
from engine.modelling.study.design import PresetName, Validation, Workflow
from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind
from engine.workflow.kinds.scores import Disguises


class WorkflowRecord(Facts):
    """Measures are from unseen ground, unless marked as published."""

    name: str
    sampling: Sampling
    validation: Validation
    auroc: float
    auroc_low: float
    auroc_high: float
    auroc_chance: float = 0.5
    within_noise_of_best: bool
    auroc_published: float
    accuracy: float
    accuracy_published: float
    kappa: float
    kappa_band: str
    kappa_published: float
    kappa_band_published: str
    confusion_published: tuple[tuple[int, int], tuple[int, int]]
    mtry: int
    trees: int
    factors: tuple[str, ...]
    points: int
    share_near_half: float
    landslide_share_high: float

    @property
    def workflow(self) -> Workflow:
        return Workflow(self.sampling, self.validation)

    @property
    def skill(self) -> Skill:
        return Skill(self.auroc, self.auroc_low, self.auroc_high, self.auroc_chance)


class StudyRecord(Disguises):
    preset: PresetName
    landslides: int
    regions: int
    least_slope: int = 0
    factors: tuple[str, ...]
    """All that the workflows had to choose from."""
    best: str
    noise: float
    workflows: tuple[WorkflowRecord, ...]

    @model_validator(mode="after")
    def _holds_the_best(self) -> "StudyRecord":
        if self.best not in self.by_name:
            raise ValueError(self.best)
        return self

    @property
    def by_name(self) -> dict[str, WorkflowRecord]:
        return {workflow.name: workflow for workflow in self.workflows}


STUDY = Kind(
    "study",
    msg("Study of 24 workflows"),
    StudyRecord,
    (),
    Group.MODELS,
    numbers_first=True,
    drawn_as=DrawnAs.ZONES,
)
