"""Lay two maps over each other, block by block."""

from __future__ import annotations

import json
from collections.abc import Sequence

import numpy as np

from engine.errors import InputError
from engine.figures.palette import SKY, VERMILION
from engine.grid import Block
from engine.io.raster import read_raster
from engine.io.raster_writer import RasterWriter
from engine.maps.publish import BLOCK, EMPTY
from engine.modelling.agreement import STEPS, HighGround, cross_table, ranks_of, step_of
from engine.modelling.zone_rules import first_high_zone
from engine.parallel import in_threads
from engine.project import Category, Item, Layer, Project, Style
from engine.steps.compare_maps.scoring import score_both
from engine.steps.compare_maps.settings import CURVES_FILE, CompareMapsSettings
from engine.text import tr
from engine.text.phrases import comparison as words
from engine.text.phrases.maps import LEVEL
from engine.workflow.kinds import COMPARISON, MAP
from engine.workflow.kinds.comparison import DIFFERENCE_FILE, HIGH_FILE, ComparisonRecord, Side
from engine.workflow.kinds.maps import LANDSLIDES_FILE, VALUES_FILE, ZONES_FILE
from engine.workflow.step import Run

FIRST_ONLY, SECOND_ONLY, BOTH = 1, 2, 3
BOTH_COLOUR = "#4a4f57"
WIDEST = 50
"""The difference in rank that takes the strongest colour."""


class Pair:
    """Both maps in one block."""

    def __init__(self, project: Project, maps: Sequence[Item], block: Block) -> None:
        values, self.zones = (
            [read_raster(project.path(item, file), block) for item in maps]
            for file in (VALUES_FILE, ZONES_FILE)
        )
        first, second = (~np.isnan(own) for own in values)
        self.covered, self.shared = first | second, first & second
        self.slopes = self.shared & ((self.zones[0] > 0) | (self.zones[1] > 0))
        self.steps = [step_of(own[self.slopes]) for own in values]


def compare_maps(run: Run[CompareMapsSettings]) -> None:
    project, grid, progress = run.project, run.grid, run.progress
    maps = run.item("first"), run.item("second")
    first, second = (
        Side(
            map=item.name, zones=(LEVEL, *(zone.label for zone in own.zones)), guessed_share=own.outside_share
        )
        for item, own in zip(maps, map(MAP.read, maps), strict=True)
    )
    shape, blocks = (len(first.zones), len(second.zones)), grid.blocks(*BLOCK)
    shared = np.empty(grid.shape, bool)

    def count(block: Block) -> tuple[np.ndarray, np.ndarray, int]:
        pair = Pair(project, maps, block)
        shared[block], counted = pair.shared, pair.shared.copy()
        for item in maps:
            counted[read_raster(project.path(item, LANDSLIDES_FILE), block) > 0] = False
        return (
            np.array([np.bincount(steps, minlength=STEPS) for steps in pair.steps]),
            cross_table(pair.zones[0][counted], pair.zones[1][counted], shape),
            int(np.count_nonzero(pair.covered)),
        )

    counts, table, covered = np.zeros((2, STEPS)), np.zeros(shape), 0
    for found in in_threads(count, blocks, progress.part(0, 0.15, tr("Comparing every cell"))):
        counts, table, covered = counts + found[0], table + found[1], covered + found[2]
    if not counts.any():
        raise InputError(
            tr("'{first}' and '{second}' have no slopes in common.", first=first.map, second=second.map),
            tr("Choose maps whose factors cover the same area."),
            field="second",
        )
    result = run.result(COMPARISON.name)
    ranks, starts = [100 * ranks_of(row) for row in counts], [first_high_zone(size - 1) for size in shape]

    def differ(block: Block) -> tuple[np.ndarray, np.ndarray, float]:
        pair = Pair(project, maps, block)
        change = np.full(pair.shared.shape, np.nan, np.float32)
        change[pair.slopes] = moves = (ranks[1][pair.steps[1]] - ranks[0][pair.steps[0]]).astype(np.float32)
        first, second = (
            (zones >= start).view(np.uint8) for zones, start in zip(pair.zones, starts, strict=True)
        )
        high = np.where(pair.shared, FIRST_ONLY * first + SECOND_ONLY * second, np.uint8(EMPTY))
        return change, high, float(np.abs(moves).sum(dtype=float))

    writing, moved = progress.part(0.15, 0.4, tr("Comparing every cell")), 0.0
    with (
        RasterWriter(result.path(DIFFERENCE_FILE), grid, overviews=True, progress=writing) as differences,
        RasterWriter(result.path(HIGH_FILE), grid, "uint8", overviews=True, progress=writing) as highs,
    ):
        for block, (change, high, moves) in zip(blocks, in_threads(differ, blocks, writing), strict=True):
            differences.write(change, block)
            highs.write(high, block)
            moved += moves

    scores, curves = score_both(run, maps, shared, progress.part(0.4, 1, tr("Scoring")))
    result.path(CURVES_FILE).write_text(json.dumps(curves), "utf-8")
    result.layers, ground = _layers(first.map, second.map), HighGround.of(table)
    result.record = ComparisonRecord(
        first=first,
        second=second,
        cross_table_km2=(table * grid.cell**2 / 1e6).tolist(),
        high_in_both=ground.both,
        high_in_first_only=ground.first_only,
        high_in_second_only=ground.second_only,
        mean_rank_change=moved / counts[0].sum(),
        shared_part=np.count_nonzero(shared) / covered,
        scores=scores,
    )


def _layers(first: str, second: str) -> list[Layer]:
    classes = (
        Category(value=BOTH, label=words.HIGH_IN_BOTH, colour=BOTH_COLOUR),
        Category(value=FIRST_ONLY, label=words.HIGH_ONLY_IN(name=first), colour=SKY),
        Category(value=SECOND_ONLY, label=words.HIGH_ONLY_IN(name=second), colour=VERMILION),
    )
    return [
        Layer(file=HIGH_FILE, style=Style(kind="classes", classes=classes), opacity=0.85),
        Layer(
            file=DIFFERENCE_FILE,
            title=words.RANK_DIFFERENCE(first=first, second=second),
            style=Style(
                kind="ramp", ramp="RdBu_r", low=-WIDEST, high=WIDEST, ends=(words.LOWER, words.HIGHER)
            ),
            opacity=0.85,
        ),
    ]
