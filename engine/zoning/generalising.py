"""Put classes, debris and doubt together, and leave no patch too small for the scale."""

from typing import NamedTuple

import numpy as np

from engine.grid import Block, Grid
from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.reach.rule import HIGH, LOW
from engine.zoning.rules import EMPTY, LOWEST, MOST_CLASSES, NOT_ASSESSED, Reason, debris_zone

_UNSEEN, _OPEN, _SMALL, _LARGE = 0, 1, 2, 3


class ZoneEvidence(NamedTuple):
    classes: np.ndarray
    """By the susceptibility alone; `NOT_ASSESSED` where the map has no value, and `EMPTY` off the DEM."""
    level: np.ndarray
    guessed: np.ndarray
    reach: np.ndarray
    """The grade of the reach, or 0."""


class Zones(NamedTuple):
    zones: np.ndarray
    reasons: np.ndarray
    floor: np.ndarray
    """The zone that debris alone gives."""


def generalised(
    evidence: ZoneEvidence,
    count: int,
    smallest: int,
    *,
    doubts_all: bool = False,
    progress: Progress = SILENT,
) -> Zones:
    """A guess cannot clear ground, so it is not assessed in place of the lowest of the `count` classes.

    With `doubts_all`, it is so in place of all but the highest. No ground that debris reaches is ever lower than
    `debris_zone`, and a narrow path of the high reach stays in the highest class.
    """
    classes, debris = evidence.classes, np.uint8(debris_zone(count))
    reached, path = in_threads(
        lambda least: _bridged(evidence.reach, least, classes), (LOW, HIGH), progress.part(0, 0.2)
    )
    blocks = Grid(0, 0, 1, *classes.shape[::-1]).blocks(64)

    def floor_and_doubt(block: Block) -> tuple[np.ndarray, np.ndarray]:
        doubted = evidence.guessed[block] & (classes[block] < (count if doubts_all else LOWEST + 1))
        return np.maximum(reached[block] * debris, path[block] * np.uint8(count)), doubted

    framed = np.full(np.add(classes.shape, 2), EMPTY, np.uint8)
    zones = framed[1:-1, 1:-1]

    def combine(block: Block) -> None:
        floor, doubted = floor_and_doubt(block)
        zones[block] = np.maximum(classes[block] * ~doubted, floor)

    list(in_threads(combine, blocks, progress.part(0.2, 0.4)))
    _merge_small_patches(
        framed.ravel(), np.zeros(framed.size, np.uint8), reached, int(debris), path, smallest
    )
    reasons, floors = np.full(zones.shape, Reason.SUSCEPTIBILITY, np.uint8), np.empty_like(classes)

    def explain(block: Block) -> None:
        (floor, doubted), zone, own, reason = (
            floor_and_doubt(block),
            zones[block],
            classes[block],
            reasons[block],
        )
        reason[evidence.level[block]] = Reason.LEVEL
        reason[zone != own] = Reason.SURROUNDINGS
        reason[reached[block] & (zone <= floor) & ((zone > own) | doubted)] = Reason.DEBRIS
        reason[zone == NOT_ASSESSED] = Reason.UNFAMILIAR
        reason[own == EMPTY] = EMPTY
        floors[block] = np.minimum(floor, zone)

    list(in_threads(explain, blocks, progress.part(0.7, 1)))
    return Zones(zones, reasons, floors)


def _bridged(reach: np.ndarray, least: int, classes: np.ndarray) -> np.ndarray:
    """The ground of at `least` this grade, with a cell added wherever two meet only at a corner.

    So a diagonal path is one patch.
    """
    bridged = np.empty(reach.shape, bool)
    for top in range(0, len(reach), 64):  # small steps stay in the cache
        cells, own = reach[max(top - 1, 0) : top + 64] >= least, np.s_[top : top + 64]
        north_west, north_east = cells[:-1, :-1], cells[:-1, 1:]
        south_west, south_east = cells[1:, :-1], cells[1:, 1:]
        falling, rising = north_west & south_east & ~north_east, north_east & south_west & ~north_west
        south_west |= falling
        south_east |= rising
        bridged[own] = cells[min(top, 1) :] & (classes[own] != EMPTY)
    return bridged


@kernel
def _merge_small_patches(
    zones: np.ndarray, state: np.ndarray, reached: np.ndarray, debris: int, path: np.ndarray, smallest: int
) -> None:
    """Each patch under `smallest` cells joins the neighbour with which it shares most border. `zones` are framed.

    No `reached` cell falls below `debris`. A patch with cells of a `path` stays if it is as long as a full one is wide.
    """
    width, members = reached.shape[1] + 2, np.empty(smallest + 4, np.int64)
    border = np.zeros(MOST_CLASSES + 1, np.int64)
    for seed in range(width, zones.size):
        if zones[seed] == zones[seed - 1] and state[seed - 1] == _LARGE:
            state[seed] = _LARGE
        while zones[seed] != EMPTY and state[seed] == _UNSEEN:
            zone, members[0], state[seed], count, done, is_large = zones[seed], seed, _OPEN, 1, 0, False
            border[:] = 0
            # The search ends as soon as the patch is known to be large enough.
            while done < count and not is_large:
                for step in (-width, -1, 1, width):
                    cell = members[done] + step
                    if zones[cell] != zone:
                        if zones[cell] != EMPTY:
                            border[zones[cell]] += 1
                    elif state[cell] == _LARGE:
                        is_large = True
                    elif state[cell] != _OPEN:
                        members[count], state[cell] = cell, _OPEN
                        count += 1
                done += 1
                is_large |= count >= smallest
            best = zone
            if not is_large:
                patch = members[:count]
                rows, columns = patch // width, patch % width
                length = max(rows.max() - rows.min(), columns.max() - columns.min()) + 1
                unframed = (rows - 1) * (width - 2) + columns - 1
                lowest = LOWEST if zone > LOWEST else NOT_ASSESSED
                if reached.ravel()[unframed].any():
                    lowest = debris
                if path.ravel()[unframed].any() and length * length >= smallest:
                    lowest = zone
                for other in range(lowest, len(border)):
                    if border[other] and border[other] >= border[best]:
                        best = other
            for index in range(count):
                zones[members[index]] = best
                state[members[index]] = _LARGE if is_large else _SMALL if best == zone else _UNSEEN
