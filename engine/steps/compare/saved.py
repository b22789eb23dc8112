"""A study's files: for each workflow, a record and a map."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from engine.errors import ProjectError
from engine.modelling.study.design import WORKFLOWS, Workflow
from engine.modelling.study.ranking import noise
from engine.modelling.study.scoring import Scores
from engine.project import Item, Project
from engine.project.safe_writes import replace_file
from engine.project.style import Record


class Outcome(Record):
    workflow: Workflow
    factors: tuple[str, ...]
    """The names of all that the study had to choose from."""
    labels: tuple[str, ...]
    points: int
    regions: int
    scores: Scores
    area_shares: tuple[float, ...]
    """Of the map, in each of its ten classes."""
    landslide_shares: tuple[float, ...]

    @property
    def auroc(self) -> float:
        return self.scores.spatial.auroc

    @property
    def score(self) -> dict[str, float]:
        """Under the names that a model's summary uses."""
        low, high = self.scores.interval
        return {"auroc": self.auroc, "auroc_low": low, "auroc_high": high, "auroc_chance": self.scores.chance}

    @property
    def near_half(self) -> float:
        """The share of the cells from 0.4 up to 0.6."""
        return sum(self.area_shares[4:6])

    @property
    def landslides_high(self) -> float:
        """The share of the landslide area at 0.8 or more."""
        return sum(self.landslide_shares[8:])

    def chosen(self, names: Sequence[str]) -> list[str]:
        return [names[column] for column in self.scores.choice.columns]

    def write(self, folder: Path) -> None:
        replace_file(folder / record_file(self.workflow), self.model_dump_json().encode())


@dataclass(frozen=True)
class Study:
    """The workflows that have finished, in the study's own order, and the folder of their maps."""

    folder: Path
    outcomes: tuple[Outcome, ...]

    @classmethod
    def found_in(cls, folder: Path) -> Study:
        """A workflow whose files are missing or damaged has not finished."""
        outcomes = []
        for workflow in WORKFLOWS:
            try:
                outcome = Outcome.model_validate_json((folder / record_file(workflow)).read_bytes())
            except (FileNotFoundError, ValidationError):
                continue
            if outcome.workflow == workflow and (folder / map_file(workflow)).is_file():
                outcomes.append(outcome)
        return cls(folder, tuple(outcomes))

    @classmethod
    def of(cls, project: Project, item: Item) -> Study:
        study = cls.found_in(project.path(item).parent)
        if len(study.outcomes) < len(WORKFLOWS):
            raise ProjectError(f"Some files of '{item.name}' are missing or damaged.", "Run the study again.")
        return study

    @property
    def best(self) -> Outcome:
        return max(self.outcomes, key=lambda outcome: outcome.auroc)

    @property
    def best_as_published(self) -> Outcome:
        return max(self.outcomes, key=lambda outcome: outcome.scores.published.auroc)

    @cached_property
    def noise(self) -> float:
        return noise([outcome.scores for outcome in self.outcomes], self.best.regions)

    def ties_with_best(self, outcome: Outcome) -> bool:
        return self.best.auroc - outcome.auroc <= self.noise

    def map_path(self, outcome: Outcome) -> Path:
        return self.folder / map_file(outcome.workflow)


def record_file(workflow: Workflow) -> str:
    return f"{workflow.key}.json"


def map_file(workflow: Workflow) -> str:
    return f"{workflow.key}.tif"
