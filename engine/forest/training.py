"""Fitting a forest to coded points."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from engine.errors import InputError, LimitError
from engine.forest.bins import Bins
from engine.forest.forest import Forest
from engine.forest.layout import CODES, FACTOR, MAX_POINTS, NODE_COLUMNS, SET_BYTES
from engine.parallel import in_threads, thread_count
from engine.progress import SILENT, Progress
from engine.text import tr

POINTS_A_TASK = 200_000
"""Points times trees: long enough to hide the call, short enough to share out evenly and to cancel."""

GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Growth:
    trees: int = 500
    mtry: int | None = None
    """Factors tried at each split; None for the square root of their number."""
    min_leaf: int = 1
    class_weight: tuple[float, float] = (1.0, 1.0)
    """Of a stable point and of a landslide point: their odds in the bootstrap, or without one their weights."""
    random_splits: bool = False
    bootstrap: bool = True

    def __post_init__(self) -> None:
        if min(self.trees, self.min_leaf, 1 if self.mtry is None else self.mtry) < 1:
            raise ValueError("The numbers of trees, of factors tried and of points in a leaf start at 1.")
        if not all(0 <= weight < math.inf for weight in self.class_weight) or not any(self.class_weight):
            raise ValueError(f"Class weights must be positive, not {self.class_weight}.")


def grow(
    bins: Bins,
    codes: np.ndarray,
    labels: np.ndarray,
    growth: Growth = Growth(),
    rows: np.ndarray | None = None,
    columns: np.ndarray | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Forest:
    """Fit to the points `rows` and the factors `columns` of a (factors, points) table of codes.

    Each tree depends only on the seed and on its own number, so a forest's first trees are the
    smaller forest of the same seed, on any number of threads.
    """
    from engine.forest.kernels.growing import grow_trees

    codes, labels = bins.checked(codes), np.asarray(labels).astype(bool)
    if labels.shape != codes.shape[1:]:
        raise ValueError(f"There are {codes.shape[1]} points but labels of the shape {labels.shape}.")
    used = np.arange(len(bins))[slice(None) if columns is None else list(columns)]
    order, stable, chance = _by_class(labels if rows is None else labels[rows], growth)
    codes = codes[used].take(order if rows is None else np.arange(len(labels))[rows][order], axis=1)
    _check_size(codes)
    factors, points = codes.shape
    mtry = min(growth.mtry or math.isqrt(factors), factors)
    settings = (
        int(mtry),
        min(int(growth.min_leaf), points),
        bool(growth.random_splits),
        bool(growth.bootstrap),
    )
    weights = np.array((1, 1) if growth.bootstrap else _weights(growth), np.float32)
    levels, categorical = codes.max(axis=1).astype(np.int64) + 1, bins.categorical[used]
    seeds = _tree_seeds(seed, growth.trees)
    # Bars spread evenly over 0 to 1 make the share of votes follow the mean of the leaves' own shares.
    bars = (0.5 + GOLDEN * np.arange(growth.trees)) % 1
    threads = threads or thread_count()
    rounds = -(-growth.trees * points // (POINTS_A_TASK * threads))
    batch = -(-growth.trees // (rounds * threads))

    def grow_batch(first: int) -> Forest:
        part = slice(first, first + batch)
        trees = len(seeds[part])
        nodes = np.empty((trees * points, NODE_COLUMNS), np.int32)
        sets = np.empty((trees * points if categorical.any() else 1, SET_BYTES), np.uint8)
        sizes, gains = np.empty(trees, np.int64), np.zeros((trees, factors))
        set_count = grow_trees(
            *(codes, stable, chance, levels, categorical, settings, weights, seeds[part], bars[part]),
            *(_scratch(factors, points), nodes, sets, sizes, gains),
        )
        nodes = nodes[: sizes.sum()].copy()
        if columns is not None:
            nodes[:, FACTOR] = used[nodes[:, FACTOR]]
        all_gains = np.zeros((trees, len(bins)), np.float32)
        all_gains[:, used] = gains
        return Forest(bins, nodes, sets[:set_count].copy(), sizes, all_gains)

    return Forest.joined(list(in_threads(grow_batch, range(0, growth.trees, batch), progress, threads)))


def out_of_bag(
    forest: Forest,
    codes: np.ndarray,
    labels: np.ndarray,
    growth: Growth,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Each training point's share of votes among the trees that did not draw it; NaN where all did."""
    from engine.forest.kernels.growing import draw_points

    if not growth.bootstrap:
        raise ValueError("Without a bootstrap no point is out of the bag.")
    points, seeds, batch = len(labels), _tree_seeds(seed, len(forest)), 32

    order, stable, chance = _by_class(np.asarray(labels).astype(bool), growth)
    codes = codes.take(order, axis=1)

    def count(first: int) -> np.ndarray:
        trees = forest.part(first, first + batch)
        draws = np.empty((len(trees), points), np.int32)
        for tree_seed, row in zip(seeds[first:], draws, strict=False):
            draw_points(tree_seed, stable, chance, row)
        votes = trees.counts(codes, range(1, len(trees) + 1), threads=1)
        return np.stack([np.sum(votes, axis=0, where=draws == 0), np.sum(draws == 0, axis=0)])

    votes, voters = np.add.reduce(list(in_threads(count, range(0, len(forest), batch), progress, threads)))
    return np.divide(votes, voters, out=np.full(points, np.nan), where=voters > 0)[np.argsort(order)]


def warm_up() -> None:
    """Compile every kernel of the forest, or load it from the cache."""
    from engine.forest.kernels.cells import halve

    stack = np.linspace(0, 1, 16, dtype=np.float32)[None]
    bins = Bins.learn(stack)
    codes = bins.apply(stack)
    grow(bins, codes, stack[0] > 0.5, Growth(trees=1)).votes(codes, threads=1)
    halve(codes, np.arange(16, dtype=np.uint32), np.ones(1), 8)


def _weights(growth: Growth) -> np.ndarray:
    return np.maximum(np.divide(growth.class_weight, max(growth.class_weight)), 1e-7)


def _by_class(labels: np.ndarray, growth: Growth) -> tuple[np.ndarray, int, float]:
    """The order that puts stable points first, their number, and the chance that a draw is one of them."""
    counts = np.bincount(labels, minlength=2)
    odds = counts * _weights(growth)
    return np.argsort(labels, kind="stable"), int(counts[0]), float(odds[0] / (odds.sum() or 1))


def _check_size(codes: np.ndarray) -> None:
    if not codes.size:
        raise InputError(tr("A random forest needs at least one point and one factor."))
    if codes.shape[1] > MAX_POINTS:
        raise LimitError(
            tr(
                "A random forest can use at most {most:,} points, and there are {given:,}.",
                most=MAX_POINTS,
                given=codes.shape[1],
            ),
            tr("Take fewer points from each landslide."),
        )


def _tree_seeds(seed: int, trees: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(1 << 62, size=trees)


def _scratch(factors: int, points: int) -> tuple[np.ndarray, ...]:
    room = max(points, CODES) + 32
    # Rows 0 and 1 order a continuous factor's codes, missing values first or last; the rest order classes.
    ranks = np.zeros((2 + factors, CODES), np.int64)
    ranks[0], ranks[1] = np.arange(CODES), np.roll(np.arange(CODES), 1)
    return (
        np.empty(points, np.int32),  # draws
        np.zeros(points + room, np.int64),  # entries
        np.empty((points + 2, 3), np.int64),  # stack
        np.zeros(4 * CODES, np.int64),  # histogram
        np.zeros(room, np.int64),  # keys
        np.empty(room, np.int64),  # tallies
        np.zeros(room, np.uint8),  # picked
        ranks,
        np.empty(factors, np.int64),  # order
        np.zeros(factors, bool),  # missing
    )
