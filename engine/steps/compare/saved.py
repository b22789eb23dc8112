"""A study's files: for each workflow, a record and a map."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from engine.errors import ProjectError
from engine.modelling.study.credibility import is_within_noise
from engine.modelling.study.design import WORKFLOWS, Workflow
from engine.modelling.study.ranking import noise
from engine.modelling.study.scoring import Scores
from engine.project import Facts, Item, Project
from engine.project.safe_writes import replace_file
from engine.terrain.catalogue import FACTORS
from engine.text import tr


class WorkflowResult(Facts):
    workflow: Workflow
    factors: tuple[str, ...]
    """The names of all that the study had to choose from."""
    terrain: tuple[str | None, ...] = ()
    """Their names in the terrain's catalogue. Files of 1.1.0 lack them, and go by the factors' own names."""
    points: int
    regions: int
    scores: Scores
    area_shares: tuple[float, ...]
    """Of the slopes, in each of its ten classes."""
    landslide_shares: tuple[float, ...]

    @property
    def auroc(self) -> float:
        return self.scores.spatial.auroc

    @property
    def labels(self) -> list[str]:
        return [
            str(FACTORS[terrain].label) if terrain and terrain in FACTORS else name
            for name, terrain in zip(self.factors, self.terrain or self.factors, strict=True)
        ]

    @property
    def near_half(self) -> float:
        """The share of the slopes from 0.4 up to 0.6."""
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
class SavedStudy:
    """The workflows that have finished, in the study's own order, and the folder of their maps."""

    folder: Path
    results: tuple[WorkflowResult, ...]

    @classmethod
    def found_in(cls, folder: Path) -> SavedStudy:
        """A workflow whose files are missing or damaged has not finished."""
        results = []
        for workflow in WORKFLOWS:
            try:
                result = WorkflowResult.model_validate_json((folder / record_file(workflow)).read_bytes())
            except (FileNotFoundError, ValidationError):
                continue
            if result.workflow == workflow and (folder / map_file(workflow)).is_file():
                results.append(result)
        return cls(folder, tuple(results))

    @classmethod
    def of(cls, project: Project, item: Item) -> SavedStudy:
        study = cls.found_in(project.path(item).parent)
        if len(study.results) < len(WORKFLOWS):
            raise ProjectError(
                tr("Some files of '{name}' are missing or damaged.", name=item.name),
                tr("Run the study again."),
            )
        factors = ([item.renamed.get(name, name) for name in result.factors] for result in study.results)
        pairs = zip(study.results, factors, strict=True)
        return cls(
            study.folder, tuple(one.model_copy(update={"factors": tuple(names)}) for one, names in pairs)
        )

    @property
    def best(self) -> WorkflowResult:
        return max(self.results, key=lambda result: result.auroc)

    @cached_property
    def noise(self) -> float:
        return noise([result.scores for result in self.results], self.best.regions)

    def ties_with_best(self, result: WorkflowResult) -> bool:
        return is_within_noise(self.best.auroc, result.auroc, self.noise)

    def map_path(self, result: WorkflowResult) -> Path:
        return self.folder / map_file(result.workflow)


def record_file(workflow: Workflow) -> str:
    return f"{workflow.key}.json"


def map_file(workflow: Workflow) -> str:
    return f"{workflow.key}.tif"
