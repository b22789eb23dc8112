"""How a factor's values are spread over the surveyed slopes, and over the landslides on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.errors import InputError
from engine.judgement.classes import Classing, round_limits
from engine.maps.ground import read_falls, read_landslides, values_at, without_repeats
from engine.modelling.level_ground import NO_GROUND, can_fail
from engine.modelling.rates import one_vote_each
from engine.modelling.sampling import cells_of
from engine.modelling.study_area import Landslides, least_slope_for, random_cells
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import tr
from engine.training.inputs import every_inventory, parts_needs, survey_needs
from engine.training.surveyed import surveyed_slopes
from engine.workflow.kinds import CATEGORY

MOST_CELLS = 300_000


@dataclass(frozen=True, eq=False)
class ProfileBasis:
    """The items that decide which ground and which landslides are counted: as for a model."""

    inventories: list[Item]
    parts: dict[str, Item]
    areas: list[Item]
    lines: list[Item]

    @classmethod
    def of(cls, project: Project) -> ProfileBasis:
        inventories, stale = every_inventory("learned").find(project.items), project.stale()
        parts = {
            need.settings["inventory"]: item
            for need in parts_needs(inventories).values()
            for item in need.find(project.items)
            if item.name not in stale
        }
        found = {key: need.find(project.items) for key, need in survey_needs(project, "inferred").items()}
        return cls(inventories, parts, found["area"], found.get("lines", []))

    @property
    def identity(self) -> list[str]:
        return [item.identity for item in (*self.inventories, *self.parts.values(), *self.areas, *self.lines)]


@dataclass(frozen=True, eq=False)
class ProfilePlaces:
    ground: tuple[np.ndarray, np.ndarray]
    """Every cell of the slopes, or an even sample of them."""
    km2: float
    slid: tuple[np.ndarray, np.ndarray]
    votes: np.ndarray
    """Those of each landslide's places add up to 1."""
    on_sources: bool

    @classmethod
    def find(cls, project: Project, basis: ProfileBasis, progress: Progress = SILENT) -> ProfilePlaces:
        grid, fall = project.grid, read_falls(project, progress.part(0, 0.4))
        shapes = without_repeats(read_landslides(project, basis.inventories, basis.parts, progress.quiet()))
        landslides = Landslides.on(fall != NO_GROUND, grid, shapes, progress)
        if len(landslides):
            surveyed = surveyed_slopes(
                project, fall, shapes, basis.areas, basis.lines, progress.part(0.4, 0.8)
            )
            cells, landslides = surveyed.cells, surveyed.landslides.kept_on(surveyed.cells, grid, progress)
        else:
            cells = can_fail(fall, least_slope_for(fall, grid, landslides))
        if not (count := int(np.count_nonzero(cells))):
            raise InputError(
                tr("There are no slopes to count: all the ground is level."),
                tr("Check that the DEM's heights are in metres."),
            )
        x, y, owner = np.empty(0), np.empty(0), np.empty(0, int)
        if len(landslides):
            x, y, owner = cells_of(landslides, grid, cells, progress.part(0.8, 1))
        return cls(
            random_cells(cells, grid, min(count, MOST_CELLS), np.random.default_rng(0)),
            count * grid.cell**2 / 1e6,
            (x, y),
            one_vote_each(owner) if len(owner) else np.empty(0),
            bool(basis.parts),
        )


@dataclass(frozen=True, eq=False)
class ClassCounts:
    labels: tuple[str, ...]
    km2: np.ndarray
    share: np.ndarray
    landslides: np.ndarray
    """One that lies in several classes is shared between them."""

    @property
    def density(self) -> np.ndarray:
        return np.divide(self.landslides, self.km2, out=np.full(len(self.km2), np.nan), where=self.km2 > 0)


@dataclass(frozen=True, eq=False)
class FactorProfile:
    item: Item
    places: ProfilePlaces
    ground: np.ndarray
    slid: np.ndarray
    _sums: dict[Classing, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)
    """The window asks for the same classes at every change of a label."""

    @classmethod
    def read(
        cls, project: Project, item: Item, places: ProfilePlaces, progress: Progress = SILENT
    ) -> FactorProfile:
        path = project.path(item)
        ground = np.sort(values_at(path, *places.ground, progress))  # which makes classing it far quicker
        return cls(item, places, ground, values_at(path, *places.slid, progress))

    @property
    def landslides(self) -> int:
        return round(float(self.places.votes.sum()))

    @property
    def usual_limits(self) -> tuple[float, ...]:
        if CATEGORY.holds(self.item):
            return ()
        return round_limits(self.ground, is_direction=self.item.output == "aspect")

    def counts(self, classing: Classing, labels: Sequence[str] | None = None) -> ClassCounts:
        """Classes with the same label count as one."""
        labels = labels or classing.keys
        merged = {label: place for place, label in enumerate(dict.fromkeys(labels))}
        group, size = np.array([*map(merged.get, labels), len(merged)]), len(merged) + 1
        if classing not in self._sums:
            self._sums[classing] = (
                np.bincount(classing.index(self.ground), minlength=len(group)) / len(self.ground),
                np.bincount(classing.index(self.slid), self.places.votes, len(group)),
            )
        share, landslides = (np.bincount(group, sums, size)[:-1] for sums in self._sums[classing])
        return ClassCounts(tuple(merged), share * self.places.km2, share, landslides)
