"""Depression filling.

Every cell runs down to a pit or off the DEM, which cuts the grid into basins. Only the passes between
basins are sorted, never the cells, and a basin's water level is the pass that first joins it to the outside.
"""

import numpy as np

from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import Progress
from engine.terrain.frame import full, inner_spans, neighbour_steps, spans
from engine.terrain.paths import END, copy_from_ends, root
from engine.terrain.voids import bridge_voids

_PIT = END + 1
_OUTSIDE = 0
_SLOTS = 1 << 14


def fill(grid: np.ndarray, progress: Progress) -> None:
    """Raise framed heights to the lowest surface that drains everywhere, with voids bridged."""
    bridge_voids(grid, progress.part(0, 0.1))
    z, steps, runs = grid.ravel(), neighbour_steps(grid.shape[1]), inner_spans(grid)
    direction = np.full(grid.size, END, np.uint8)

    def find_pits(run: tuple[int, int]) -> np.ndarray:
        _point_down(z, steps, direction, *run)
        return run[0] + np.flatnonzero(direction[slice(*run)] == _PIT)

    pits = np.concatenate(list(in_threads(find_pits, runs, progress.part(0.1, 0.3))))
    basin = full(grid.size, _OUTSIDE, np.int32, progress)
    basin[pits] = np.arange(1, len(pits) + 1)
    copy_from_ends(direction.reshape(grid.shape), basin, progress.part(0.3, 0.6))

    def find_passes(run: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        room = 4 * (run[1] - run[0])
        pairs, heights = np.empty(room, np.int64), np.empty(room, np.float32)
        count = _find_passes(z, basin, steps, *run, np.zeros(_SLOTS, np.int64), pairs, heights)
        return pairs[:count].copy(), heights[:count].copy()

    pairs, heights = map(
        np.concatenate, zip(*in_threads(find_passes, runs, progress.part(0.6, 0.8)), strict=True)
    )
    level = _water_levels(pairs, heights, len(pits) + 1, progress.part(0.8, 0.9))

    def flood(run: tuple[int, int]) -> None:
        cells = slice(*run)
        np.maximum(z[cells], level.take(basin[cells]), out=z[cells])

    list(in_threads(flood, runs, progress.part(0.9, 1)))


def _water_levels(pairs: np.ndarray, heights: np.ndarray, basins: int, progress: Progress) -> np.ndarray:
    order = np.argsort(heights)
    level = np.full(basins, -np.inf, np.float32)
    parent, ring = np.arange(basins, dtype=np.int32), np.arange(basins, dtype=np.int32)
    for first, last in progress.each(spans(0, len(order))):
        _join_basins(pairs[order[first:last]], heights[order[first:last]], parent, ring, level)
    return level


@kernel
def _point_down(z: np.ndarray, steps: np.ndarray, direction: np.ndarray, first: int, last: int) -> None:
    lowest = np.empty(2048, np.float32)
    for start in range(first, last, 2048):
        count = min(2048, last - start)
        centre, choice = z[start:], direction[start:]
        for i in range(count):
            lowest[i], choice[i] = centre[i], _PIT
        for k in range(8):
            other = z[start + steps[k] :]
            # Level ground runs towards the start of the grid, so that a flat is not a pit in every cell.
            takes_ties = steps[k] < 0
            for i in range(count):
                lower = (other[i] < lowest[i]) | (takes_ties & (other[i] == lowest[i]))
                choice[i] = k if lower else choice[i]
                lowest[i] = other[i] if lower | (other[i] != other[i]) else lowest[i]
        for i in range(count):
            choice[i] = choice[i] if lowest[i] == lowest[i] else END


@kernel
def _find_passes(
    z: np.ndarray,
    basin: np.ndarray,
    steps: np.ndarray,
    first: int,
    last: int,
    recent: np.ndarray,
    pairs: np.ndarray,
    heights: np.ndarray,
) -> int:
    """List touching basins and the lowest crossing of each pair. A pair that left `recent` is listed anew."""
    count = 0
    for here in range(first, last):
        own = np.int64(basin[here])
        for k in range(4):
            there = np.uint64(here + steps[k])
            other = np.int64(basin[there])
            if other == own:
                continue
            pair = min(own, other) << 32 | max(own, other)
            height = max(z[here], z[there])
            slot = (min(own, other) * 40503 + max(own, other)) & (_SLOTS - 1)
            entry = recent[slot]
            if entry < count and pairs[entry] == pair:
                heights[entry] = min(heights[entry], height)
            else:
                pairs[count], heights[count], recent[slot] = pair, height, count
                count += 1
    return count


@kernel
def _join_basins(
    pairs: np.ndarray, heights: np.ndarray, parent: np.ndarray, ring: np.ndarray, level: np.ndarray
) -> None:
    """Join basins over passes in rising order. `ring` links the basins of each lake in a circle."""
    for i in range(len(pairs)):
        one, two = root(parent, pairs[i] >> 32), root(parent, pairs[i] & 0xFFFFFFFF)
        if one == two:
            continue
        kept, joined = min(one, two), max(one, two)
        parent[joined] = kept
        if kept == _OUTSIDE:
            level[joined] = heights[i]
            member = ring[joined]
            while member != joined:
                level[member] = heights[i]
                member = ring[member]
        else:
            ring[kept], ring[joined] = ring[joined], ring[kept]
