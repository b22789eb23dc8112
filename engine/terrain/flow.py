"""Where water goes: over the filled DEM, shared among all lower neighbours (Freeman)."""

from dataclasses import dataclass

import numpy as np

from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.fill import fill
from engine.terrain.flats import drain_flats
from engine.terrain.frame import CHUNK, full, inner_spans, neighbour_steps, spans, whole_framed
from engine.terrain.paths import END, copy_from_ends
from engine.terrain.terraces import without_terraces

EXPONENT = 1.1
STRIP_ROWS = 850
_DONE = 255

# A power is looked up by the leading bits of a float32: within 0.03%, at a fraction of the cost.
_DROPPED_BITS = 12
_MANTISSAS = 1 << (23 - _DROPPED_BITS)
_MANTISSA_POWERS = (1 + (np.arange(_MANTISSAS) + 0.5) / _MANTISSAS) ** EXPONENT
_OCTAVE_POWERS = 2.0 ** (EXPONENT * (np.arange(256) - 127))
_PER_LENGTH = np.array([1, 0.5**0.5] * 4, np.float32)
LOWEST_BIT = np.array([max((bits & -bits).bit_length() - 1, 0) for bits in range(256)], np.uint8)


@dataclass(frozen=True)
class Drainage:
    """Values at the DEM's empty cells mean nothing."""

    cells: np.ndarray
    """The number of cells that drain through each cell, itself included."""
    channel_cells: np.ndarray
    """The same if all water took the steepest way, which keeps streams one cell wide and unbroken."""
    steepest: np.ndarray
    """That way, as in `paths`, on the framed grid."""
    surface: np.ndarray
    """The filled heights, on the framed grid."""
    turn: np.ndarray
    """Numbers the cells of the framed grid so that water only ever runs to a higher number."""


def drain(
    dem: np.ndarray, progress: Progress = SILENT, *, counts: bool = True, in_strips: bool = False
) -> Drainage:
    """Without `counts`, the two numbers of cells are left out, and with them half of the memory.

    Work `in_strips` runs on all threads. Only the turns then depend on where the strips lie.
    """
    grid = whole_framed(without_terraces(dem, progress.part(0, 0.05)), np.nan, progress)
    del dem  # the caller may have let go of it, to make room
    fill(grid, progress.part(0.05, 0.3))
    z, steps, runs = grid.ravel(), neighbour_steps(grid.shape[1]), inner_spans(grid)
    # Bit k of a cell's receivers is set where it sheds water to neighbour k.
    receivers = np.zeros(grid.size, np.uint8)

    def find_flats(run: tuple[int, int]) -> np.ndarray:
        inland = np.ones(run[1] - run[0], np.bool_)
        _find_receivers(z, steps, run[0], receivers[slice(*run)], inland)
        return (run[0] + np.flatnonzero(inland & (receivers[slice(*run)] == 0))).astype(np.int32)

    flats = np.concatenate(list(in_threads(find_flats, runs, progress.part(0.3, 0.35))))
    relief = drain_flats(z, steps, flats, receivers, progress.part(0.35, 0.5))
    del flats
    donors = np.zeros(grid.size, np.uint8)

    def count_donors(run: tuple[int, int]) -> None:
        for k, step in enumerate(steps):
            first, last = max(run[0], step), min(run[1], grid.size + step)
            donors[first:last] += (receivers[first - step : last - step] & (1 << k)) > 0

    list(in_threads(count_donors, spans(0, grid.size), progress.part(0.5, 0.52)))
    totals = full((grid.size * counts, 2), 1, np.float32, progress)

    def accumulate(run: tuple[int, int], first_turn: int) -> None:
        stack, state = np.empty(run[1] - run[0] + 1, np.int32), (run[0], 0, first_turn)
        while state[0] < run[1] or state[1]:
            progress.check()
            state = _accumulate(z, relief, steps, receivers, donors, totals, stack, *run, *state)

    # Strips that lie two rows apart shed water to no common cell. What that holds up is done afterwards.
    gap = grid.shape[1] + 1
    strips = [
        (a + gap, b - gap) for a, b in spans(0, grid.size, STRIP_ROWS * grid.shape[1]) if b - a > 2 * gap
    ]
    if in_strips and len(strips) > 1:
        list(in_threads(lambda strip: accumulate(strip, strip[0]), strips, progress.part(0.52, 0.9)))
    accumulate((0, grid.size), grid.size)
    inner = totals.reshape(-1, grid.shape[1], 2)[1:-1, 1:-1]
    return Drainage(
        inner[..., 0],
        inner[..., 1],
        receivers.reshape(grid.shape),
        grid,
        relief.view(np.int32).reshape(grid.shape),
    )


def drainage_level(
    streams: np.ndarray, dem: np.ndarray, steepest: np.ndarray, progress: Progress = SILENT
) -> np.ndarray:
    """The height of the first stream cell on the steepest way down, or of where that leaves the DEM.

    Uses up `steepest`.
    """
    steepest[1:-1, 1:-1][streams] = END
    level = whole_framed(dem, 0, progress)
    copy_from_ends(steepest, level, progress)
    return level[1:-1, 1:-1]


@kernel
def _find_receivers(
    z: np.ndarray, steps: np.ndarray, first: int, receivers: np.ndarray, inland: np.ndarray
) -> None:
    centre = z[first:]
    for k in range(8):
        other, bit = z[first + steps[k] :], np.uint8(1 << k)
        for i in range(len(receivers)):
            receivers[i] |= bit if other[i] < centre[i] else np.uint8(0)
            inland[i] &= (other[i] == other[i]) & (centre[i] == centre[i])


@kernel
def _accumulate(
    z: np.ndarray,
    relief: np.ndarray,
    steps: np.ndarray,
    receivers: np.ndarray,
    donors: np.ndarray,
    totals: np.ndarray,
    stack: np.ndarray,
    first: int,
    last: int,
    scanned: int,
    depth: int,
    done: int,
) -> tuple[int, int, int]:
    """Pass on the water of a chunk of the cells from `first` to `last`, each once its donors are done.

    A finished cell's entry in `receivers` becomes its steepest direction, and that in `relief` its turn.
    """
    weights, targets = np.empty(8), np.empty(8, np.uint64)
    turns = relief.view(np.int32)
    for turn in range(done, done + CHUNK):
        if depth:
            depth -= 1
            here = np.int64(stack[depth])
        else:
            while scanned < last and donors[scanned]:
                scanned += 1
            if scanned == last:
                break
            here = np.int64(scanned)
            scanned += 1
        at = np.uint64(here)
        remaining, count, total, steepest = np.int64(receivers[at]), 0, 0.0, np.int64(END)
        while remaining:
            k = LOWEST_BIT[np.uint64(remaining)]
            remaining &= remaining - 1
            there = np.uint64(here + steps[k])
            drop = z[at] - z[there]
            if drop == 0:
                drop = relief[at] - relief[there]
            bits = np.int64(np.float32(drop * _PER_LENGTH[k]).view(np.uint32))
            weight = (
                _OCTAVE_POWERS[np.uint64(bits >> 23)]
                * _MANTISSA_POWERS[np.uint64(bits >> _DROPPED_BITS & _MANTISSAS - 1)]
            )
            steepest = max(steepest, (bits + 1) << 4 | k)
            weights[count], targets[count] = weight, there
            total += weight
            count += 1
        receivers[at], turns[at], donors[at] = steepest & 15, turn, _DONE
        if count and len(totals):
            totals[np.uint64(here + steps[steepest & 15]), 1] += totals[at, 1]
            share = totals[at, 0] / total
            for i in range(count):
                totals[targets[i], 0] += share * weights[i]
        for i in range(count):
            there = targets[i]
            donors[there] -= 1
            # Cells ahead are left to the scan, which meets them in the order of memory.
            stack[depth] = there
            depth += (donors[there] == 0) & (first <= np.int64(there)) & (np.int64(there) < scanned)
    return scanned, depth, done + CHUNK
