"""From a project to the ground, landslides, regions and factors that a model learns from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import shapely

from engine.errors import InputError
from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.modelling.folds import Regions, make_regions
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.sampling import draw
from engine.modelling.study_area import Landslides, Shapes, StudyArea, random_cells, stable_cells
from engine.modelling.survey import SurveyedArea, infer_survey
from engine.progress import SILENT, Progress
from engine.project import Item, Need, Project
from engine.rasterise import covered
from engine.terrain.catalogue import FACTORS
from engine.training.coverage import Coverage, cells_with_values, keep_to_factors
from engine.training.cutting import Cut, cut_of_parts, decoys_of
from engine.training.settings import FactorSet, GroundSettings
from engine.training.stack import FactorStack, factor_of, values_at
from engine.workflow.step import Run

STUDY_FACTORS = (
    "elevation", "slope", "aspect", "plan_curvature", "profile_curvature", "spi", "twi", "stream_distance",
)  # fmt: skip
TERRAIN_FACTORS = {
    "study": STUDY_FACTORS,
    "context": tuple(name for name in FACTORS if name not in ("curvature", "tri", "catchment_area")),
}
FACTOR_KINDS = ("factor", "category")


@dataclass(frozen=True, eq=False)
class Data:
    ground: StudyArea
    landslides: Landslides
    regions: Regions
    factors: tuple[Factor, ...]
    stack: FactorStack
    surveyed: shapely.Geometry
    seed: int
    cut: Cut | None
    disguises: tuple[str, ...] = ()
    """The factors that were left out for being the inventory itself."""

    def draw(
        self, sampling: str, seed: int | None = None, stable: int | None = None, progress: Progress = SILENT
    ) -> Points:
        seed = self.seed if seed is None else seed
        return draw(sampling, self.landslides, self.ground, self.regions, seed, stable, progress)

    def anywhere(self, count: int) -> Points:
        """An even sample of the usable ground, landslides and all."""
        x, y = random_cells(
            self.ground.usable, self.ground.grid, count, np.random.default_rng([self.seed, 3])
        )
        return Points(x, y, np.full(count, STABLE), self.regions.at(x, y))

    def decoys(self, project: Project, sampling: str, progress: Progress = SILENT) -> Points:
        return decoys_of(project, self.landslides, self.ground, self.cut, sampling, self.seed, progress)

    def tables(self, sets: Sequence[Points], progress: Progress = SILENT) -> list[Samples]:
        """The factors at several sets of points, in one pass over the rasters."""
        every = Points.joined(sets)
        values = np.split(
            self.stack.at(every.x, every.y, progress), np.cumsum([len(s) for s in sets])[:-1], 1
        )
        return [Samples(s, np.ascontiguousarray(v), self.factors) for s, v in zip(sets, values, strict=True)]


@dataclass(frozen=True)
class Inputs:
    inventory: Item
    parts: Item | None
    areas: Sequence[Item]
    factors: Sequence[Item]

    @classmethod
    def of(
        cls, project: Project, links: dict[str, Any], settings: GroundSettings, factor_set: FactorSet
    ) -> Inputs:
        """From the inputs of a recipe that asked with `needs`."""
        found = {key: [project[name] for name in link.found] for key, link in links.items()}
        if settings.factors:
            factors = [found[f"factor {name}"][0] for name in dict.fromkeys(settings.factors)]
        else:
            factors = automatic_factors(project, found["factors"], factor_set)
        return cls(found["inventory"][0], next(iter(found.get("parts", ())), None), found["area"], factors)


def needs(project: Project, settings: GroundSettings) -> dict[str, Need]:
    wanted = {
        "dem": Need(kinds=("dem",)),
        "inventory": Need(kinds=("inventory",), name=settings.inventory),
        "area": Need(kinds=("area",), count="every"),
    }
    for name in settings.factors:
        if name in FACTORS and not project.get(name):
            wanted[f"factor {name}"] = Need(kinds=("factor",), output=name, made_by="terrain")
        else:
            wanted[f"factor {name}"] = Need(kinds=FACTOR_KINDS, name=name)
    if not settings.factors:
        wanted["factors"] = Need(kinds=FACTOR_KINDS, count="every", made_by="terrain")
    for inventory in wanted["inventory"].find(project.items):
        if settings.train_on == "source" and inventory.summary["polygons"]:
            wanted["parts"] = Need(
                kinds=("parts",), made_by="separate", settings={"inventory": inventory.name}
            )
    return wanted


def automatic_factors(project: Project, items: Sequence[Item], factor_set: FactorSet) -> list[Item]:
    """The set's factors from the latest terrain, and all that a person added."""
    terrain = {item.output: item for item in project.items if item in items and factor_of(item).terrain}
    added = [item for item in items if not factor_of(item).terrain]
    return [terrain[name] for name in TERRAIN_FACTORS[factor_set] if name in terrain] + added


def load(run: Run[Any], factor_set: FactorSet = "study", progress: Progress | None = None) -> Data:
    inputs = Inputs.of(run.project, run.recipe.inputs, run.settings, factor_set)
    return gather(run.project, inputs, run.settings, run.seed, progress or run.progress.quiet())


def gather(
    project: Project,
    inputs: Inputs,
    settings: GroundSettings,
    seed: int,
    progress: Progress,
    only: np.ndarray | None = None,
) -> Data:
    """With `only`, the landslides of these ids are all that is known."""
    grid = project.grid
    ids, outlines, targets = read_landslides(project, inputs.inventory, inputs.parts, progress)
    if only is not None:
        ids, outlines, targets = (column[np.isin(ids, only)] for column in (ids, outlines, targets))
    usable, surveyed, landslides = surveyed_ground(
        project, inputs.areas, settings.survey, (ids, outlines, targets), progress.part(0, 0.3)
    )
    usable, landslides, coverages = keep_to_factors(
        project, inputs.factors, usable, landslides, progress.part(0.3, 0.5), insist=bool(settings.factors)
    )
    for coverage in coverages:
        progress.notice(str(coverage))
    if not len(landslides):
        raise InputError(
            " ".join(map(str, coverages)), "No landslide is left: choose other factors.", field="factors"
        )
    items = [item for item in inputs.factors if all(c.used or c.name != item.name for c in coverages)]
    stack = FactorStack.of(project, items)
    stable = stable_cells(usable, grid, outlines, progress.part(0.5, 0.9))
    ground = StudyArea(grid, usable, stable, partial(values_at, stack.dem, progress=progress))
    regions = make_regions(landslides, ground, settings.folds, seed, progress)
    if len(regions) < settings.folds and only is None:
        progress.notice(
            f"The {len(landslides):,} landslides fill only {len(regions)} regions, not {settings.folds}, "
            "so the score is less certain."
        )
    factors = tuple(map(factor_of, items))
    return Data(ground, landslides, regions, factors, stack, surveyed, seed, cut_of_parts(inputs.parts))


def read_landslides(
    project: Project, inventory: Item, parts: Item | None = None, progress: Progress = SILENT
) -> Shapes:
    """Samples come from the sources where `parts` has them, and else from the outlines."""
    outlines = read_vectors(project.path(inventory), columns=[ID], progress=progress).set_index(ID).geometry
    outlines = outlines[~(outlines.is_empty | outlines.isna())]
    targets = outlines.to_numpy().copy()
    if parts:
        rows = read_vectors(project.path(parts), columns=[ID, "part"], progress=progress)
        sources = rows[(rows["part"] == "source") & ~rows.is_empty].set_index(ID).geometry
        rows_of = sources.index.get_indexer(outlines.index)
        targets[rows_of >= 0] = sources.to_numpy()[rows_of[rows_of >= 0]]
    return outlines.index.to_numpy(), outlines.to_numpy(), targets


def area_of(project: Project, areas: Sequence[Item]) -> shapely.Geometry:
    shapes = [read_vectors(project.path(item), columns=[]).geometry.to_numpy() for item in areas]
    return shapely.union_all(np.concatenate(shapes))


def surveyed_ground(
    project: Project,
    areas: Sequence[Item],
    survey: str,
    shapes: Shapes,
    progress: Progress,
) -> tuple[np.ndarray, shapely.Geometry, Landslides]:
    """The surveyed cells of the DEM, their outline, and the landslides on them."""
    grid = project.grid
    cells, outline = (
        cells_with_values(project, project["dem"], progress.part(0, 0.5)),
        shapely.box(*grid.bounds),
    )
    if areas:
        outline = shapely.intersection(area_of(project, areas), outline)
        cells &= covered(np.array([outline]), grid, all_touched=False, progress=progress.part(0.5, 1))
    landslides, total = Landslides.on(cells, grid, shapes, progress), len(shapes[0])
    where = "the surveyed area or the DEM" if areas else "the DEM"
    if not len(landslides):
        cause = (
            f"All {total:,} landslides lie outside {where}."
            if total
            else "The inventory holds no landslides."
        )
        raise InputError(
            cause, "Map landslides on the surveyed ground, or choose another inventory.", field="inventory"
        )
    if len(landslides) < total:
        progress.notice(
            f"{total - len(landslides):,} of the {total:,} landslides lie outside {where} and were left out."
        )
    if not areas and survey == "inferred":
        inferred = infer_survey(cells, grid, landslides.x, landslides.y, progress.part(0.5, 1))
        mention(inferred, progress)
        cells, outline = inferred.cells, inferred.outline
    return cells, outline, landslides


def mention(survey: SurveyedArea, progress: Progress) -> None:
    if survey.share < 1:
        progress.notice(
            f"No surveyed area was given, and the landslides spread over only {survey.share:.0%} of the DEM. Stable "
            "ground was taken from around them, since the rest may never have been searched. If more was "
            "searched, add the surveyed area."
        )


def coverage_before_training(
    project: Project, inventory: Item, progress: Progress = SILENT
) -> list[Coverage]:
    """What each partial factor will cost a model with automatic factors, judged on whole outlines."""
    items = project.of_kind(*FACTOR_KINDS)
    if all(item.summary.get("coverage", 1) == 1 for item in items):
        return []
    shapes = read_landslides(project, inventory, None, progress)
    usable, _, landslides = surveyed_ground(project, project.of_kind("area"), "inferred", shapes, progress)
    return keep_to_factors(project, items, usable, landslides, progress, insist=False)[2]
