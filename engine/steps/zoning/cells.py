"""The zone, its reason and its stability in every cell, before exact shapes are laid over them."""

from dataclasses import dataclass

import numpy as np

from engine.grid import Block
from engine.io.raster import read_raster, read_whole
from engine.modelling.zone_rules import LEVEL_GROUND
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Item, Project
from engine.steps.zoning.settings import ZoningSettings
from engine.text import tr
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import OUTSIDE_FILE, RESAMPLED_FILE, SURVEYED_FILE, ZONES_FILE
from engine.workflow.kinds.units import UNIT_NUMBERS_FILE
from engine.workflow.step import Run
from engine.zoning import ranking
from engine.zoning.generalising import ZoneEvidence, generalised
from engine.zoning.rules import EMPTY, LOWEST, NOT_ASSESSED, PATCH_MM, SMOOTHING_MM
from engine.zoning.stability import kept_zone, rank_shifts


@dataclass(frozen=True, eq=False)
class ZonedCells:
    zones: np.ndarray
    reasons: np.ndarray
    stability: np.ndarray | None
    resamples: int


def read_codes(
    project: Project, item: Item, file: str | None, progress: Progress, empty: int = 0
) -> np.ndarray:
    codes = np.empty(project.grid.shape, np.int32 if file == UNIT_NUMBERS_FILE else np.uint8)
    path = project.path(item, file)

    def read(block: Block) -> None:
        values = read_raster(path, block)
        codes[block] = np.where(np.isnan(values), empty, values) if empty else np.fmax(values, 0)

    list(in_threads(read, project.grid.blocks(256, 4096), progress.quiet()))
    return codes


def zoned_cells(
    run: Run[ZoningSettings], first_values: np.ndarray, scale: int, progress: Progress
) -> ZonedCells:
    project, source, count = run.project, run.item("susceptibility"), len(first_values) + 1
    cells_a_mm = scale / 1000 / run.grid.cell
    values = read_whole(project.path(source), progress.part(0, 0.1, tr("Reading the maps")))
    level = read_codes(project, source, ZONES_FILE, progress, EMPTY) == LEVEL_GROUND
    unknown = np.isnan(values)
    slopes = ~(level | unknown)
    surveyed = read_codes(project, source, SURVEYED_FILE, progress).view(bool)
    areas = np.array(
        [np.count_nonzero((values >= limit) & surveyed) for limit in first_values]
    ) / np.count_nonzero(surveyed)
    levels = ranking.smoothed(
        values, slopes, SMOOTHING_MM * cells_a_mm, progress.part(0.2, 0.5, tr("Smoothing"))
    )
    if units := run.optional("units"):
        numbers = read_codes(project, units, UNIT_NUMBERS_FILE, progress)
        levels, level = ranking.by_unit(values, slopes, numbers, levels), level & (numbers == 0)
    del values, slopes
    below = ranking.share_below(levels, surveyed)
    firsts = ranking.first_levels(below, areas)
    classes = (LOWEST + (np.arange(ranking.LEVELS)[:, None] >= firsts).sum(axis=1)).astype(np.uint8)[levels]
    classes[level], classes[unknown] = LOWEST, NOT_ASSESSED
    del surveyed, unknown

    progress.update(0.6, tr("Merging small patches"))
    reach = read_codes(project, run.item("reach"), None, progress, EMPTY)
    classes[off_dem := reach == EMPTY], reach[off_dem] = EMPTY, 0
    del off_dem
    evidence = ZoneEvidence(
        classes, level, read_codes(project, source, OUTSIDE_FILE, progress).view(bool), reach
    )
    smallest = max(1, round((PATCH_MM * cells_a_mm) ** 2))
    zones, reasons, floor = generalised(
        evidence, count, smallest, doubts_all=MAP.read(source).beyond_corridor
    )

    del evidence, classes, reach
    progress.update(0.85, tr("Comparing the resampled models"))
    if not (path := project.item_folder(source) / RESAMPLED_FILE).is_file():
        return ZonedCells(zones, reasons, None, 0)
    with np.load(path, allow_pickle=False) as stored:
        stride = int(stored["stride"])
        shape = -(-run.grid.height // stride), -(-run.grid.width // stride)
        shifts = rank_shifts(stored["values"], stored["squares"], shape)
    limits = np.array(
        [-np.inf, -np.inf, *np.where(firsts < ranking.LEVELS, below[firsts], np.inf), np.inf], np.float32
    )
    stability = kept_zone(levels, zones, floor, limits, shifts, stride, below)
    # No model has a say on level ground.
    stability[level & (stability != EMPTY)] = 100
    return ZonedCells(zones, reasons, stability, shifts.shape[2])
