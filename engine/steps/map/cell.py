"""Why a map has the value it has in one cell."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.io.raster import sample_raster
from engine.modelling.explanation import drivers
from engine.modelling.learners import Model
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.steps.map.predicting import OUTSIDE_FILE, SPREAD_FILE, VALUES_FILE, ZONES_FILE
from engine.steps.map.sources import stack_of
from engine.training.saved import SavedModel, load_model
from engine.training.stack import FactorStack


@dataclass(frozen=True)
class Push:
    factor: str
    value: str
    amount: float


@dataclass(frozen=True)
class Cell:
    value: float
    usual: float
    zone: str
    spread: float
    outside: bool
    pushes: tuple[Push, ...]
    """The strongest first. They add up to the value less the usual one."""

    def __str__(self) -> str:
        guess = " This ground is unlike any the model learned from, so the value is a guess." * self.outside
        return (
            f"{self.zone}: {self.value:.2f} ± {self.spread:.2f}, against {self.usual:.2f} for "
            f"ordinary ground.{guess}"
        )


@dataclass(frozen=True, eq=False)
class Explainer:
    """Holds a map's model, so that one cell after another can be explained at once."""

    project: Project
    map: Item
    saved: SavedModel
    model: Model
    stack: FactorStack

    @classmethod
    def of(cls, project: Project, item: Item, progress: Progress = SILENT) -> Explainer:
        require_current(project, item)
        assert item.recipe
        saved = load_model(project, project[item.summary["model"]])
        stack = stack_of(project, item.recipe, saved.description.factors, project.path(item).parent)
        return cls(project, item, saved, saved.model(progress), stack)

    def at(self, x: float, y: float) -> Cell | None:
        """None where the map has no value."""
        require_current(self.project, self.map)
        place = np.array([x]), np.array([y])
        value, zone, spread, outside = (
            float(sample_raster(self.project.path(self.map, file), *place)[0])
            for file in (VALUES_FILE, ZONES_FILE, SPREAD_FILE, OUTSIDE_FILE)
        )
        if np.isnan(value):
            return None
        values, factors = self.stack.at(*place)[:, 0], self.saved.description.factors
        found = drivers(self.model, values, self.saved.ground)
        pushes = [
            Push(factors[c].label, factors[c].text(values[c]), float(found.pushes[c]))
            for c in self.saved.columns
        ]
        pushes.sort(key=lambda push: -abs(push.amount))
        label = self.map.summary["zones"][int(zone) - 1]["label"]
        return Cell(value, found.usual, label, spread, bool(outside), tuple(pushes))


def require_current(project: Project, item: Item) -> None:
    if reason := project.stale().get(item.name):
        raise InputError(f"The map '{item.name}' is out of date. {reason}", "Make it again first.")
