"""The rule that cut a model's landslides into source and runout, for cutting others in the same way."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import shapely

from engine.inventory.movements import NO_KIND
from engine.modelling.decoys import decoy_points
from engine.modelling.samples import Points
from engine.modelling.study_area import Landslides, StudyArea
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Item, Project
from engine.workflow.dem import dem_reader
from engine.workflow.kinds import MODEL, PARTS
from engine.workflow.kinds.models import Cut


def cut_of_parts(splits: Iterable[Item]) -> Cut | None:
    """Of several inventories, the one with the most landslides gives the rule."""
    parts = max(splits, key=lambda item: PARTS.read(item).count, default=None)
    if not (parts and parts.recipe):
        return None
    record = PARTS.read(parts)
    return Cut(
        source_size=parts.recipe.settings["source_size"],
        weights=record.share_weights,
        movement=record.by_movement[0].movement if record.by_movement else None,
    )


def cut_of_model(model: Item | None) -> Cut | None:
    """None for a model of whole landslides, and without a model."""
    record = MODEL.read(model) if model else None
    return (record.cut or Cut()) if record and record.train_on == "source" else None


def targets_of(project: Project, outlines: np.ndarray, cut: Cut | None, progress: Progress) -> np.ndarray:
    """The source of each outline or, without a `cut`, all of it. A point is its own source."""
    if cut is None:
        return outlines
    from engine.separation.meshing import build_meshes
    from engine.separation.share import ShareModel  # these load numba
    from engine.separation.split import SOURCE, split_meshes
    from engine.terrain.dem_reader import batches

    rule = ShareModel(np.array(cut.weights)) if cut.weights else ShareModel()
    ground, polygons = dem_reader(project), np.flatnonzero(shapely.area(outlines) > 0)

    def sources(group: np.ndarray) -> np.ndarray:
        table, _ = split_meshes(
            build_meshes(outlines[group], ground),
            np.full(len(group), None),
            rule,
            cut.source_size,
            cut.movement or NO_KIND,
        )
        return table[SOURCE].to_numpy()

    targets, groups = outlines.copy(), [polygons[batch] for batch in batches(outlines[polygons], ground.grid)]
    for group, found in zip(groups, in_threads(sources, groups, progress), strict=True):
        targets[group] = found
    return targets


def decoys_of(
    project: Project,
    landslides: Landslides,
    ground: StudyArea,
    cut: Cut | None,
    sampling: str,
    seed: int,
    progress: Progress,
) -> Points:
    progress = progress.quiet()
    return decoy_points(
        landslides,
        ground,
        lambda outlines: targets_of(project, outlines, cut, progress),
        sampling,
        seed,
        progress,
    )
