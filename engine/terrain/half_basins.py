"""The two banks and the head of each stream link, as connected patches of cells."""

from typing import NamedTuple

import numpy as np

from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import Progress
from engine.terrain.flow import Drainage
from engine.terrain.frame import inner_spans, neighbour_steps
from engine.terrain.paths import END, copy_from_ends
from engine.terrain.runs import patch_runs

_HEAD, _RIGHT, _LEFT = range(3)
_FIRST_LINK = END + 2
"""Lower codes are for ground that drains to no stream, by the direction in which its water leaves the slopes."""

RUNS_AT_ONCE = 20_000


class StreamCells(NamedTuple):
    """All that half-basins need of a drainage, which is several times larger."""

    steepest: np.ndarray
    cells: np.ndarray
    """On the framed grid, upstream first."""

    @classmethod
    def of(cls, drainage: Drainage, slopes: np.ndarray, least_cells: float) -> "StreamCells":
        cells = np.flatnonzero(np.pad(slopes & (drainage.channel_cells >= least_cells), 1))
        return cls(drainage.steepest, cells[np.argsort(drainage.turn.ravel()[cells])])


def half_basins(streams: StreamCells, slopes: np.ndarray, progress: Progress) -> np.ndarray:
    """Numbered from 1 in the order of their first cells, and 0 off the `slopes`.

    Water is followed only as far as the foot of the slopes, since its way over level ground is a guess.
    """
    shape = streams.steepest.shape
    steps, runs = neighbour_steps(shape[1]), inner_spans(streams.steepest)
    codes = _coded(streams, slopes, steps, runs, progress.part(0, 0.4))
    for share in (0.4, 0.6):
        codes = _smoothed(codes, steps, runs, progress.part(share, share + 0.2))
    ends, numbers = patch_runs(codes, codes > 0, shape[1])
    # Gaps and runs take turns.
    values = np.append(np.column_stack([np.zeros_like(numbers), numbers + 1]), np.int32(0))
    edges, patches = np.concatenate([[0], ends.ravel(), [codes.size]]), codes
    for first in range(0, len(values), RUNS_AT_ONCE):  # `repeat` holds the GIL.
        some = edges[first : first + RUNS_AT_ONCE + 1]
        patches[some[0] : some[-1]] = np.repeat(values[first : first + RUNS_AT_ONCE], np.diff(some))
    return patches.reshape(shape)[1:-1, 1:-1]


def _coded(
    streams: StreamCells,
    slopes: np.ndarray,
    steps: np.ndarray,
    runs: list[tuple[int, int]],
    progress: Progress,
) -> np.ndarray:
    """The bank or head of a link that each cell drains to."""
    on_slopes, steepest, direction = (
        np.pad(slopes, 1).ravel(),
        streams.steepest.ravel(),
        streams.steepest.copy(),
    )
    is_stream, codes = np.zeros_like(on_slopes), np.zeros(direction.size, np.int32)
    is_stream[streams.cells] = True
    inflow = _code_links(streams.cells, is_stream, direction.ravel(), steps, codes)
    for run in progress.part(0, 0.5).each(runs):
        _code_banks(on_slopes, is_stream, steepest, inflow, steps, codes, direction.ravel(), *run)
    copy_from_ends(direction, codes, progress.part(0.5, 1))
    return codes


def _smoothed(
    codes: np.ndarray, steps: np.ndarray, runs: list[tuple[int, int]], progress: Progress
) -> np.ndarray:
    """Without the threads, one cell wide, that single flow paths leave."""
    smooth = codes.copy()
    list(in_threads(lambda run: _take_majority(codes, steps, smooth, *run), runs, progress))
    return smooth


@kernel
def _code_links(
    cells: np.ndarray, streams: np.ndarray, direction: np.ndarray, steps: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    """Code the stream `cells`, which come upstream first. Return the direction from which each is fed, or END."""
    inflow, code = np.full(len(codes), END, np.uint8), _FIRST_LINK
    for here in cells:
        if codes[here] == 0:
            codes[here] = code
            code += 3
        below = here + steps[direction[here] % END]
        if direction[here] < END and streams[below]:
            # Below a confluence a new link begins.
            codes[below] = codes[here] if inflow[below] == END else 0
            inflow[below] = (direction[here] + 4) % 8
    return inflow


@kernel
def _code_banks(
    slopes: np.ndarray,
    streams: np.ndarray,
    steepest: np.ndarray,
    inflow: np.ndarray,
    steps: np.ndarray,
    codes: np.ndarray,
    direction: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Code the last cell of each path down a hillside, and end the path there."""
    for here in range(first, last):
        way = np.int64(steepest[here])
        if slopes[here] and not streams[here]:
            below = here + steps[way % END]
            if way == END or not slopes[below]:
                codes[here] = 1 + way
            elif not streams[below]:
                continue
            elif inflow[below] == END:
                codes[here] = codes[below] + _HEAD
            else:
                upstream = np.int64(inflow[below])
                downstream = np.int64(steepest[below]) if steepest[below] < END else upstream + 4
                is_right = (way + 4 - downstream) % 8 < (upstream - downstream) % 8
                codes[here] = codes[below] + (_RIGHT if is_right else _LEFT)
        direction[here] = END


@kernel
def _take_majority(codes: np.ndarray, steps: np.ndarray, smooth: np.ndarray, first: int, last: int) -> None:
    around = np.empty(8, np.int32)
    for here in range(first, last):
        own, most = codes[here], 1
        for k in range(8):
            around[k] = codes[np.uint64(here + steps[k])]
            most += around[k] == own
        if own == 0 or most > 4:
            continue
        for code in around:
            votes = 0
            for other in around:
                votes += other == code
            if code and votes > most:
                smooth[here], most = code, votes
