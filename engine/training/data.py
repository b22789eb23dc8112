"""From a project to the ground, landslides, regions and factors that a model learns from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.maps.ground import read_falls, read_landslides, values_at, without_repeats
from engine.modelling.apart import kinds_apart
from engine.modelling.credibility import TOO_FEW_TO_SCORE
from engine.modelling.ready_made import has_ready_made_factors, ready_made
from engine.modelling.regions import Regions, make_regions
from engine.modelling.samples import STABLE, Points, Samples
from engine.modelling.sampling import draw
from engine.modelling.study_area import Landslides, Shapes, StudyArea, random_cells, stable_cells
from engine.modelling.survey import MARGIN_OF_FEW
from engine.parallel import side_by_side
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import quoted, sentences, tr
from engine.text.phrases import training as words
from engine.training.coverage import Coverage, keep_to_factors
from engine.training.cutting import cut_of_parts, decoys_of
from engine.training.edited import as_edited, originals
from engine.training.inputs import Inputs, every_inventory, terrain_name
from engine.training.settings import FactorSet, GroundSettings
from engine.training.stack import FactorStack, factor_of, in_fixed_order
from engine.training.surveyed import SurveyedSlopes, slopes_without_landslides, surveyed_slopes
from engine.workflow.kinds import AREA, CATEGORY
from engine.workflow.kinds.models import Cut
from engine.workflow.kinds.terrain import FactorRecord
from engine.workflow.movements import movements_of
from engine.workflow.step import Run

ORDERING_PLACES = 5000


@dataclass(frozen=True, eq=False)
class TrainingData:
    project: Project
    ground: StudyArea
    landslides: Landslides
    regions: Regions
    factors: Sequence[Item]
    surveyed: SurveyedSlopes
    inventories: tuple[str, ...]
    seed: int
    cut: Cut | None
    slid_share: float
    """Of the usable ground, what the landslides that are learned from touch."""
    is_steady: bool = False
    kinds: np.ndarray | None = None
    """As `Samples.kinds`."""

    def draw(
        self, sampling: str, seed: int | None = None, stable: int | None = None, progress: Progress = SILENT
    ) -> Points:
        seed = self.seed if seed is None else seed
        return draw(
            sampling,
            self.landslides,
            self.ground,
            self.regions,
            seed,
            stable,
            progress,
            evenly=self.is_steady,
        )

    def anywhere(self, count: int) -> Points:
        """An even sample of the usable ground, landslides and all."""
        x, y = random_cells(
            self.ground.usable,
            self.ground.grid,
            count,
            np.random.default_rng([self.seed, 3]),
            evenly=self.is_steady,
        )
        return Points(x, y, np.full(count, STABLE), self.regions.at(x, y))

    def decoys(self, sampling: str, progress: Progress = SILENT) -> Points:
        return decoys_of(self.project, self.landslides, self.ground, self.cut, sampling, self.seed, progress)

    def tables(self, sets: Sequence[Points], progress: Progress = SILENT) -> list[Samples]:
        """The factors at several sets of points, in one pass over the rasters."""
        every, own = Points.joined(sets), [factor_of(item) for item in self.factors]
        x, y = random_cells(self.ground.usable, self.ground.grid, ORDERING_PLACES, np.random.default_rng(0))
        found = FactorStack.named(self.project, own).at(
            np.concatenate([every.x, x, self.landslides.x]),
            np.concatenate([every.y, y, self.landslides.y]),
            progress,
        )
        factors, values = in_fixed_order(own, *np.split(found, [len(every)], axis=1))
        parts = np.split(values, np.cumsum([len(points) for points in sets])[:-1], axis=1)
        return [
            Samples(points, np.ascontiguousarray(part), factors, self.kinds)
            for points, part in zip(sets, parts, strict=True)
        ]


def load(run: Run[Any], factor_set: FactorSet = "study", progress: Progress | None = None) -> TrainingData:
    inputs = Inputs.of(run.project, run.recipe.inputs, run.settings, factor_set)
    progress = progress or run.progress.quiet()
    if held_out := [item.name for item in inputs.others if item.held_out]:
        progress.notice(words.HELD_OUT(count=len(held_out), names=quoted(held_out)))
    return gather(run.project, inputs, run.settings, run.seed, progress)


def gather(
    project: Project,
    inputs: Inputs,
    settings: GroundSettings,
    seed: int,
    progress: Progress,
    only: Shapes | None = None,
) -> TrainingData:
    """With `only`, these landslides are all that is known of the inventories."""
    grid, seed = project.grid, 0 if settings.is_steady else seed
    fall, mapped = side_by_side(
        lambda: read_falls(project, progress.part(0, 0.15)),
        lambda: only or read_landslides(project, inputs.inventories, inputs.parts, progress.quiet()),
    )
    ids, outlines, _ = mapped
    shapes = without_repeats(mapped, progress)
    if repeats := len(ids) - len(shapes[0]):
        progress.notice(words.DUPLICATES(count=repeats))
    lines = inputs.lines if settings.survey == "inferred" else None
    is_few = len(shapes[0]) <= TOO_FEW_TO_SCORE and not settings.needs_score
    finding, items = progress.part(0.15, 0.3), list(inputs.factors)
    if is_bare := is_few and not len(ids):
        surveyed = slopes_without_landslides(project, fall, shapes, inputs.areas, finding)
        items = [item for item in items if terrain_name(item) in ready_made().curves.factors]
    else:
        margin = MARGIN_OF_FEW if is_few else 0.0
        surveyed = surveyed_slopes(project, fall, shapes, inputs.areas, lines, finding, least_margin=margin)
    del fall
    landslides = surveyed.landslides.kept_on(surveyed.cells, grid, progress)
    if level := len(surveyed.landslides) - len(landslides):
        progress.notice(words.ON_LEVEL_GROUND(count=level))
    if not (len(landslides) or is_bare):
        raise InputError(
            tr("Every landslide lies on level ground or water."),
            tr("Check the positions of the landslides, and that the DEM's heights are in metres."),
            field="inventory",
        )
    followed = {name for corridor in surveyed.corridors for name in corridor.lines}
    for item in [item for item in items if followed & {item.name, *item.supersedes} and not settings.factors]:
        progress.notice(words.CORRIDOR_FACTOR(name=item.name))
        items.remove(item)
    usable, landslides, coverages = keep_to_factors(
        project, items, surveyed.cells, landslides, progress.part(0.3, 0.5), insist=bool(settings.factors)
    )
    for coverage in coverages:
        progress.notice(coverage.phrase)
    if not (len(landslides) or is_bare):
        raise InputError(
            sentences(*(coverage.phrase for coverage in coverages)),
            tr("No landslide is left: choose other factors."),
            field="factors",
        )
    items = [item for item in items if all(c.used or c.name != item.name for c in coverages)]
    stable = stable_cells(usable, grid, outlines, progress.part(0.5, 0.9))
    slid_share = float(1 - np.count_nonzero(stable) / np.count_nonzero(usable))
    if inputs.others:
        stable = stable_cells(
            stable, grid, read_landslides(project, inputs.others, None, progress)[1], progress.quiet()
        )
    ground = StudyArea(
        grid, usable, stable, partial(values_at, project.path(project["dem"]), progress=progress)
    )
    needs_score = settings.needs_score or not has_ready_made_factors(map(terrain_name, items))
    regions = make_regions(landslides, ground, settings.folds, seed, progress, needs_score=needs_score)
    if len(regions) < settings.folds and only is None and regions.can_score:
        progress.notice(
            words.FEW_REGIONS(landslides=len(landslides), regions=len(regions), wanted=settings.folds)
        )
    names = tuple(item.name for item in inputs.inventories)
    cut = cut_of_parts(inputs.parts.values())
    return TrainingData(
        project,
        ground,
        landslides,
        regions,
        items,
        surveyed,
        names,
        seed,
        cut,
        slid_share,
        settings.is_steady,
        kinds_apart(movements_of(project, names, landslides.ids)) if settings.models_apart else None,
    )


def coverage_before_training(project: Project, progress: Progress = SILENT) -> list[Coverage]:
    """What each partial factor will cost a model with automatic factors, judged on whole outlines."""
    items = as_edited(originals(project), CATEGORY.items(project))
    if all(item.read(FactorRecord).coverage == 1 for item in items):
        return []
    shapes = read_landslides(project, every_inventory("learned").find(project.items), None, progress)
    if not len(shapes[0]):
        return []
    surveyed = surveyed_slopes(
        project, read_falls(project, progress), without_repeats(shapes), AREA.items(project), [], progress
    )
    landslides = surveyed.landslides.kept_on(surveyed.cells, project.grid, progress)
    if not len(landslides):
        return []
    return keep_to_factors(project, items, surveyed.cells, landslides, progress, insist=False)[2]
