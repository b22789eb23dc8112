"""The ground on which landslides were looked for, and could have occurred."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from engine.errors import InputError
from engine.io.vector import read_vectors
from engine.modelling.level_ground import LEAST_SLOPES, NO_GROUND, can_fail
from engine.modelling.regions import FEWEST_STABLE_CELLS
from engine.modelling.study_area import ID_BLOCK, Landslides, Shapes, least_slope_for
from engine.modelling.survey import Corridor, SurveyedArea, infer_survey
from engine.progress import Progress
from engine.project import Item, Project
from engine.rasterise import covered
from engine.text import quoted, tr, trn
from engine.text.phrases import training as words

WORTH_SAYING = 0.7
"""An inferred survey is mentioned if it leaves out more of the slopes than this share keeps."""


@dataclass(frozen=True, eq=False)
class SurveyedSlopes:
    cells: np.ndarray
    outline: shapely.Geometry
    corridors: tuple[Corridor, ...]
    least_slope: int
    landslides: Landslides
    """Those on the surveyed ground. Some may lie on level parts of it."""


def area_of(project: Project, areas: Sequence[Item]) -> shapely.Geometry:
    shapes = [read_vectors(project.path(item), columns=[]).geometry.to_numpy() for item in areas]
    return shapely.union_all(np.concatenate(shapes))


def surveyed_slopes(
    project: Project,
    fall: np.ndarray,
    shapes: Shapes,
    areas: Sequence[Item],
    lines: Sequence[Item] | None,
    progress: Progress,
    least_slope: int = 0,
    least_margin: float = 0.0,
) -> SurveyedSlopes:
    """Within the `areas`. Without any, it is inferred with the help of the `lines`; without those, the whole DEM."""
    grid, whole = project.grid, shapely.box(*project.grid.bounds)
    searched, survey = fall != NO_GROUND, SurveyedArea(whole)
    if areas:
        survey = SurveyedArea(area_of(project, areas))
        searched &= covered(
            np.array([survey.outline]), grid, all_touched=False, progress=progress.part(0, 0.5)
        )
    landslides = Landslides.on(searched, grid, shapes, progress)
    _report_outside(len(landslides), len(shapes[0]), bool(areas), progress)
    least_slope = least_slope or least_slope_for(fall, grid, landslides)
    slopes = can_fail(fall, least_slope)
    if not areas and lines is not None:
        places = np.column_stack([landslides.x, landslides.y])
        survey = infer_survey(
            slopes, grid, places, landslides.ids // ID_BLOCK, _lines_of(project, lines), least_margin
        )
        searched &= covered(
            np.array([survey.outline]), grid, all_touched=False, progress=progress.part(0.5, 1)
        )
        for corridor in survey.corridors:
            progress.notice(words.CORRIDOR(metres=corridor.half_width, lines=quoted(corridor.lines)))
        share = np.count_nonzero(slopes & searched) / (np.count_nonzero(slopes) or 1)
        if share < WORTH_SAYING and not survey.corridors:
            progress.notice(words.SURVEY_INFERRED(share=share))
        total, landslides = len(landslides), landslides.kept_on(searched, grid, progress)
        _report_outside(len(landslides), total, True, progress)
    slopes &= searched
    return SurveyedSlopes(
        slopes, shapely.intersection(survey.outline, whole), survey.corridors, least_slope, landslides
    )


def slopes_without_landslides(
    project: Project, fall: np.ndarray, shapes: Shapes, areas: Sequence[Item], progress: Progress
) -> SurveyedSlopes:
    """For `shapes` that are empty: the slopes within the `areas`, or all of them."""
    grid, whole = project.grid, shapely.box(*project.grid.bounds)
    slopes = can_fail(fall, LEAST_SLOPES[0])
    outline = shapely.intersection(area_of(project, areas), whole) if areas else whole
    if areas:
        slopes &= covered(np.array([outline]), grid, all_touched=False, progress=progress)
    if np.count_nonzero(slopes) < FEWEST_STABLE_CELLS:
        raise InputError(
            tr("There is nothing to map: almost no slope is {degrees}° or steeper.", degrees=LEAST_SLOPES[0]),
            tr("Check that the DEM's heights are in metres."),
        )
    return SurveyedSlopes(slopes, outline, (), LEAST_SLOPES[0], Landslides.on(slopes, grid, shapes))


def _lines_of(project: Project, items: Sequence[Item]) -> dict[str, np.ndarray]:
    found = {}
    for item in items:
        file = next(layer.file for layer in item.layers if not layer.is_raster)
        shapes = read_vectors(project.path(item, file), columns=[]).geometry.to_numpy()
        found[item.name] = shapes[shapely.get_dimensions(shapes) == 1]
    return {name: lines for name, lines in found.items() if len(lines)}


def _report_outside(kept: int, total: int, has_area: bool, progress: Progress) -> None:
    if not kept:
        outside_area = trn(
            "The only landslide lies outside the surveyed area or the DEM.",
            "All {count:,} landslides lie outside the surveyed area or the DEM.",
            total,
        )
        outside_dem = trn(
            "The only landslide lies outside the DEM.", "All {count:,} landslides lie outside the DEM.", total
        )
        raise InputError(
            (outside_area if has_area else outside_dem) if total else tr("The inventory has no landslides."),
            tr("Map landslides in the surveyed area, or choose another inventory."),
            field="inventory",
        )
    if kept < total:
        progress.notice(
            (words.OFF_THE_SURVEY if has_area else words.OFF_THE_DEM)(count=total - kept, total=total)
        )
