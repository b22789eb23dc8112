"""Counting a forest's votes for many cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from engine.forest.bins import plain
from engine.forest.layout import CODES, FIRST_NODE
from engine.forest.trees import Trees
from engine.parallel import in_threads, thread_count
from engine.progress import Progress

ORDER_FROM = 1 << 14
"""With fewer cells than this, every block is too mixed for whole subtrees to be skipped."""
NODES_TO_ORDER = 12_000
"""For each factor. A smaller forest skips less work than it takes to gather cells out of their order."""
SLAB = 1 << 21
"""The most cells that are ordered together. More would make blocks more alike, but miss the cache."""
NODES_A_TASK = 1 << 16
STEPS_A_TASK = 1 << 23


@dataclass(frozen=True)
class _Circuit:
    rows: np.ndarray
    """For each factor: its first row in the table of tests, its pages of 256 rows, and if it holds classes."""
    steps: np.ndarray
    ends: np.ndarray
    skips: bool


_latest: WeakKeyDictionary[Trees, _Circuit] = WeakKeyDictionary()


def count(
    forest: Trees, codes: np.ndarray, groups: np.ndarray, threads: int | None, progress: Progress
) -> np.ndarray:
    """The votes of successive groups of trees, of the sizes `groups`, as (groups, cells)."""
    from engine.forest.kernels.circuit import BLOCK

    cells = codes.shape[1]
    counts = np.empty((len(groups), cells), np.int32)
    if not cells:
        return counts
    threads = threads or thread_count()
    ordered = cells >= ORDER_FROM and len(forest.nodes) >= NODES_TO_ORDER * len(codes)
    categorical = forest.bins.categorical
    # A map asks the same of a forest for block after block, so pages that this block does not need may stay.
    pages = np.where(categorical, codes.max(axis=1) // 8 + 1, 1 + (codes.min(axis=1) == 0)).astype(np.int64)
    circuit = _latest.get(forest)
    if not (circuit and circuit.skips == ordered and (pages <= circuit.rows[:, 1]).all()):
        circuit = _build(forest, pages, ordered, threads, progress.quiet())
        if cells >= ORDER_FROM:
            _latest[forest] = circuit
    # A factor's spread counts in shares of its range, so that a few classes weigh as much as 255 bins.
    weights = forest.importance**1.5 / (1 + np.isfinite(forest.bins.edges).sum(axis=1))
    stride = BLOCK * min(max(STEPS_A_TASK // len(circuit.steps), 1), 8)
    limits = np.linspace(0, cells, 1 - -cells // SLAB).astype(int)
    for start, stop in pairwise(limits):
        share = progress.part(start / cells, stop / cells)
        order = np.arange(start, stop, dtype=np.uint32)
        if ordered:
            _put_like_beside_like(codes, order, weights, threads, share.quiet())
        chunks = [order[first : first + stride] for first in range(0, len(order), stride)]
        list(in_threads(partial(_run, circuit, codes, groups, counts), chunks, share, threads))
    return counts


def _build(forest: Trees, pages: np.ndarray, ordered: bool, threads: int, progress: Progress) -> _Circuit:
    from engine.forest.kernels.circuit import REGISTERS, WORTH_SKIPPING, build_circuit

    categorical = forest.bins.categorical
    rows = np.stack([REGISTERS + CODES * (np.cumsum(pages) - pages), pages, categorical], axis=1)
    nodes, sets, sizes = map(plain, (forest.nodes, forest.sets, forest.sizes))
    roots, room = np.cumsum(np.append(0, sizes)), FIRST_NODE + int(sizes.max())
    skip_from = WORTH_SKIPPING if ordered else room
    batch = max(1, NODES_A_TASK // room)

    def build(first: int) -> tuple[np.ndarray, np.ndarray]:
        trees = sizes[first : first + batch]
        own = nodes[roots[first] : roots[first + len(trees)]]
        unions = min(len(sets), len(own)) * int(pages[categorical].max(initial=0))
        steps, ends = np.empty(3 * (len(own) + unions) + 1, np.int64), np.empty(len(trees), np.int64)
        scratch = (np.arange(room), np.zeros(room, np.int64), np.empty((room, 4), np.int64))
        build_circuit(own, sets, trees, rows, skip_from, scratch, steps, ends)
        return steps[: ends[-1]].copy(), np.diff(ends, prepend=0)

    steps, lengths = zip(*in_threads(build, range(0, len(sizes), batch), progress, threads), strict=True)
    return _Circuit(rows, np.concatenate(steps), np.cumsum(np.concatenate(lengths)), ordered)


def _run(
    circuit: _Circuit, codes: np.ndarray, groups: np.ndarray, counts: np.ndarray, cells: np.ndarray
) -> None:
    from engine.forest.kernels.circuit import WORDS, count_votes

    table = np.empty(int(circuit.rows[-1, 0] + CODES * circuit.rows[-1, 1]) * WORDS + 8, np.int64)
    table = table[-table.ctypes.data % 64 // 8 :]  # rows that start on a cache line load faster
    count_votes(codes, cells, circuit.rows, circuit.steps, circuit.ends, groups, table, counts)


def _put_like_beside_like(
    codes: np.ndarray, order: np.ndarray, weights: np.ndarray, threads: int, progress: Progress
) -> None:
    """Halve the cells again and again, as in a k-d tree, so that each block reaches few subtrees."""
    from engine.forest.kernels.circuit import BLOCK

    shares = list(_halves(codes, order, weights, len(order) // threads + BLOCK))
    list(in_threads(lambda cells: list(_halves(codes, cells, weights, BLOCK)), shares, progress, threads))


def _halves(codes: np.ndarray, cells: np.ndarray, weights: np.ndarray, largest: int) -> Iterator[np.ndarray]:
    from engine.forest.kernels.cells import halve
    from engine.forest.kernels.circuit import BLOCK

    waiting = [cells]
    while waiting:
        cells = waiting.pop()
        if len(cells) <= largest:
            yield cells
        else:
            middle = -(-len(cells) // (2 * BLOCK)) * BLOCK
            halve(codes, cells, weights, middle)
            waiting += [cells[middle:], cells[:middle]]
