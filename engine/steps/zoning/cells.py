"""The zone, its reason and its stability in every cell, before exact shapes are laid over them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.grid import Block
from engine.io.raster import read_codes, read_raster, read_whole_codes
from engine.modelling.zone_rules import LEVEL_GROUND
from engine.parallel import in_threads
from engine.progress import Progress
from engine.steps.zoning.settings import ZoningSettings
from engine.text import tr
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import OUTSIDE_FILE, RESAMPLED_FILE, SURVEYED_FILE, ZONES_FILE
from engine.workflow.kinds.units import UNIT_NUMBERS_FILE
from engine.workflow.step import Run
from engine.zoning import ranking
from engine.zoning.generalising import ZoneEvidence, generalised
from engine.zoning.rules import EMPTY, LOWEST, NOT_ASSESSED, PATCH_MM, SMOOTHING_MM, Reason
from engine.zoning.stability import kept_zone, rank_shifts

BLOCK = 256, 2048


@dataclass(frozen=True, eq=False)
class ZonedCells:
    zones: np.ndarray
    reasons: np.ndarray
    stability: np.ndarray | None
    resamples: int

    def mark(self, block: Block, marked: np.ndarray, zone: int | np.ndarray, reason: Reason) -> None:
        """No model decides these cells, so they have no stability. `zone` may give one for each cell."""
        marked = marked & (self.zones[block] != EMPTY)
        np.copyto(self.zones[block], zone, "unsafe", marked)
        self.reasons[block][marked] = reason
        if self.stability is not None:
            self.stability[block][marked] = EMPTY


class _Ranked(NamedTuple):
    levels: np.ndarray
    is_level: np.ndarray
    is_known: np.ndarray
    below: np.ndarray
    """As `ranking.share_below` gives it."""
    firsts: np.ndarray
    """The level at which each class but the lowest begins."""


def zoned_cells(
    run: Run[ZoningSettings], first_values: np.ndarray, scale: int, progress: Progress
) -> ZonedCells:
    source, grid, cells_a_mm = run.item("susceptibility"), run.grid, scale / 1000 / run.grid.cell
    ranked = _ranked(run, first_values, SMOOTHING_MM * cells_a_mm, progress.part(0, 0.5))
    zones, reasons, floor = generalised(
        _evidence(run, ranked, progress.part(0.5, 0.6)),
        len(first_values) + 1,
        max(1, round((PATCH_MM * cells_a_mm) ** 2)),
        doubts_all=MAP.read(source).beyond_corridor,
        progress=progress.part(0.6, 0.85, tr("Merging small patches")),
    )
    progress.update(0.85, tr("Comparing the resampled models"))
    if not (path := run.project.item_folder(source) / RESAMPLED_FILE).is_file():
        return ZonedCells(zones, reasons, None, 0)
    with np.load(path, allow_pickle=False) as stored:
        stride = int(stored["stride"])
        shape = -(-grid.height // stride), -(-grid.width // stride)
        shifts = rank_shifts(stored["values"], stored["squares"], shape)
    starts = np.where(ranked.firsts < ranking.LEVELS, ranked.below[ranked.firsts], np.inf)
    limits = np.array([-np.inf, -np.inf, *starts, np.inf], np.float32)
    stability = kept_zone(ranked.levels, zones, floor, limits, shifts, stride, ranked.below, progress)
    for block in grid.blocks(*BLOCK):  # No model has a say on level ground.
        stability[block][ranked.is_level[block] & (stability[block] != EMPTY)] = 100
    return ZonedCells(zones, reasons, stability, shifts.shape[2])


def _ranked(run: Run[ZoningSettings], first_values: np.ndarray, sigma: float, progress: Progress) -> _Ranked:
    grid, values = run.grid, np.empty(run.grid.shape, np.float32)
    is_level, slopes, surveyed = (np.empty(grid.shape, bool) for _ in range(3))

    def read(block: Block) -> list[int]:
        values[block] = own = read_raster(run.path("susceptibility"), block)
        is_level[block] = read_codes(run.path("susceptibility", ZONES_FILE), block) == LEVEL_GROUND
        slopes[block] = ~(is_level[block] | np.isnan(own))
        surveyed[block] = searched = read_codes(run.path("susceptibility", SURVEYED_FILE), block) == 1
        above = [(own >= first) & searched for first in first_values]
        return [int(np.count_nonzero(cells)) for cells in (searched, *above)]

    reading = progress.part(0, 0.3, tr("Reading the maps"))
    counts = np.sum(list(in_threads(read, grid.blocks(*BLOCK), reading)), axis=0)
    levels = ranking.smoothed(values, slopes, sigma, progress.part(0.3, 1, tr("Smoothing")))
    is_known = slopes | is_level
    if units := run.optional("units"):
        numbers = read_whole_codes(run.project.path(units, UNIT_NUMBERS_FILE), grid, progress, np.int32)
        levels = ranking.by_unit(values, slopes, numbers, levels, progress)
        is_level &= numbers <= 0
    below = ranking.share_below(levels, surveyed, progress)
    return _Ranked(levels, is_level, is_known, below, ranking.first_levels(below, counts[1:] / counts[0]))


def _evidence(run: Run[ZoningSettings], ranked: _Ranked, progress: Progress) -> ZoneEvidence:
    class_of = (LOWEST + (np.arange(ranking.LEVELS)[:, None] >= ranked.firsts).sum(axis=1)).astype(np.uint8)
    classes, guessed, reach = (np.empty(run.grid.shape, kind) for kind in (np.uint8, bool, np.uint8))

    def fill(block: Block) -> None:
        own, grades = class_of.take(ranked.levels[block]), read_codes(run.path("reach"), block)
        own[ranked.is_level[block]], own[~ranked.is_known[block]] = LOWEST, NOT_ASSESSED
        own[off_dem := grades == EMPTY], grades[off_dem] = EMPTY, 0
        classes[block], reach[block] = own, grades
        guessed[block] = read_codes(run.path("susceptibility", OUTSIDE_FILE), block) == 1

    list(in_threads(fill, run.grid.blocks(*BLOCK), progress))
    return ZoneEvidence(classes, ranked.is_level, guessed, reach)
