"""The landslides that a model saw, and the ground on which a map is scored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from engine.maps.ground import read_landslides, values_at
from engine.modelling.regions import require_stable_ground
from engine.modelling.samples import Points
from engine.modelling.study_area import Landslides, Shapes, StudyArea, stable_cells
from engine.modelling.testing import Probes
from engine.parallel import in_batches
from engine.progress import Progress
from engine.project import Item, Project
from engine.text import Phrase
from engine.text.phrases.training import SURVEY_INFERRED
from engine.training.cutting import decoys_of
from engine.training.saved import load_model
from engine.training.surveyed import SurveyedSlopes, area_of, surveyed_slopes
from engine.workflow.kinds.models import Cut, learned_from
from engine.workflow.step import Run

FEWEST = 3
"""Landslides that give a score."""


def seen_by(project: Project, model: Item | None, progress: Progress) -> np.ndarray:
    """A model from elsewhere is known by its sample points, in case elsewhere overlaps here."""
    if model is None:
        return np.empty(0, object)
    if names := learned_from(model.recipe):
        return read_landslides(project, [project[name] for name in names], None, progress)[1]
    saved = load_model(project, model)
    points = saved.samples.points.take(saved.samples.label)
    places = gpd.GeoSeries.from_xy(points.x, points.y, crs=saved.description.crs)
    places = places.to_crs(project.grid.crs) if places.crs and project.grid.crs else places
    return places[shapely.intersects_xy(shapely.box(*project.grid.bounds), places.x, places.y)].to_numpy()


def scoring_ground(
    project: Project,
    fall: np.ndarray,
    shapes: Shapes,
    seen: np.ndarray,
    areas: Sequence[Item],
    lines: Sequence[Item] | None,
    least_slope: int,
    progress: Progress,
) -> SurveyedSlopes:
    """An inventory that lies mostly outside the surveyed area was mapped in a survey of its own."""
    if areas:
        shapely.prepare(area := area_of(project, areas))
        areas = areas if shapely.intersects(area, shapes[1]).mean() >= 0.5 else []
    notices = list[Phrase]()
    own = surveyed_slopes(
        project, fall, shapes, areas, lines, replace(progress, on_notice=notices.append), least_slope
    )
    if lines is not None and not areas and not own.corridors and len(seen):
        # Fewer landslides leave wider gaps. Those that fill most of the known ones' ground are judged on all of it.
        outlines = np.concatenate([shapes[1], seen])
        together, unheard = (np.arange(len(outlines)), outlines, outlines), Progress(stop=progress.stop)
        both = surveyed_slopes(project, fall, together, [], [], unheard, least_slope)
        if np.count_nonzero(own.cells) >= np.count_nonzero(both.cells) / 2:
            own = replace(both, landslides=own.landslides)
            notices = [notice for notice in notices if notice.key != SURVEY_INFERRED.key]
    for notice in notices:
        progress.notice(notice)
    return own


def places_to_score(
    run: Run[Any],
    landslides: Landslides,
    cells: np.ndarray,
    mapped: Sequence[np.ndarray],
    cut: Cut | None,
    progress: Progress,
) -> tuple[Probes, Points]:
    """The probes and the decoys. No `mapped` outline is stable ground, nor is one of the run's known inventories."""
    project, grid = run.project, run.grid
    outlines = np.concatenate([*mapped, read_landslides(project, run.items("known"), None, progress)[1]])
    texts = np.concatenate(
        [*map(shapely.to_wkb, in_batches(outlines, progress.quiet()))]
    )  # It holds the GIL.
    distinct = dict(zip(texts, outlines, strict=True))
    stable = stable_cells(cells, grid, np.array([*distinct.values()]), progress.part(0, 0.5))
    ground = StudyArea(grid, cells, stable, partial(values_at, project.path(project["dem"])))
    require_stable_ground(landslides, ground)
    return (
        Probes.place(landslides, ground, run.seed, progress.part(0.5, 1)),
        decoys_of(project, landslides, ground, cut, "random-3", run.seed, progress),
    )
