"""Is any reference point within reach of a cell? The search behind the area of applicability.

A point is a column: `measures` coordinates, then pairs of a class and its squared length. Two different
one-hot classes are as far apart as the sum of those lengths.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import uint64

from engine.forest.kernels.simd import SIMD_WIDTH, count_below, load, where
from engine.kernels import inner, kernel

LEAF_SIZE = 2 * SIMD_WIDTH
"""Reference points in a leaf of the k-d tree, which are measured against one cell all at once."""


@dataclass(frozen=True, eq=False)
class Tree:
    measures: int
    leaves: np.ndarray
    """As (leaves, rows, points). Points repeat to fill them."""
    nodes: np.ndarray
    """For each: the row that it splits, and its two children. The leaves come first, and are their own children."""
    split_values: np.ndarray
    depth: int
    boxes: np.ndarray
    """The least and greatest of each leaf, as (2, rows, leaves)."""

    @classmethod
    def build(cls, points: np.ndarray, measures: int) -> Tree:
        leaves: list[np.ndarray] = []
        splits: list[tuple[int, int, int, float]] = []

        def grown(own: np.ndarray) -> tuple[int, int]:
            """The number of a leaf, or of a split counted from the end, and its depth."""
            if own.shape[1] <= LEAF_SIZE:
                leaves.append(own[:, np.arange(LEAF_SIZE) % own.shape[1]])
                return len(leaves) - 1, 0
            row, order, first_upper = _split(own, measures)
            (lower, one), (upper, other) = (grown(own[:, part]) for part in np.split(order, [first_upper]))
            splits.append((row, lower, upper, own[row, order[first_upper]]))
            return -len(splits), 1 + max(one, other)

        depth = grown(points)[1]
        table = np.array([(0, leaf, leaf, 0) for leaf in range(len(leaves))] + splits[::-1], float)
        nodes, stacked = table[:, :3].astype(np.int64), np.ascontiguousarray(leaves, np.float32)
        nodes[:, 1:] %= len(nodes)
        boxes = np.ascontiguousarray([stacked.min(axis=2).T, stacked.max(axis=2).T])
        return cls(measures, stacked, nodes.astype(np.uint32), table[:, 3].astype(np.float32), depth, boxes)

    def mark_beyond(self, cells: np.ndarray, limit: float, outside: np.ndarray) -> None:
        """Mark in `outside` the cells with no point within the squared distance `limit`."""
        if cells.shape != (self.leaves.shape[1], len(outside)):
            raise ValueError(f"Cells of the shape {cells.shape} do not fit the reference points.")
        homes = np.full(len(outside), len(self.leaves) if self.depth else 0, np.uint32)
        _descend(cells, self.nodes, self.split_values, self.depth, homes)
        # On the other rows, nearly every box would hold the cell.
        split_rows = np.flatnonzero(np.bincount(self.nodes[len(self.leaves) :, 0]))
        beyond = np.nextafter(np.float32(limit), np.float32(np.inf))
        _mark_beyond(cells, self.measures, self.leaves, homes, self.boxes, split_rows, beyond, outside)


def nearest_distances(cells: np.ndarray, points: np.ndarray, measures: int) -> np.ndarray:
    """Squared, from each cell to the nearest of some thousand points."""
    found, rows = np.empty(cells.shape[1], np.float32), np.r_[:measures, measures : len(cells) : 2]
    # A box around a single point is that point.
    _least_gaps(cells, measures, np.stack([points, points]), rows, found)
    return found


def _split(points: np.ndarray, measures: int) -> tuple[int, np.ndarray, int]:
    """The row that parts the points most, their order on it, and how many go below. A class stays together."""
    count, codes, lengths = points.shape[1], points[measures::2], points[measures + 1 :: 2]
    spreads = np.full(len(points), -1.0)
    spreads[:measures] = points[:measures].var(axis=1)
    spreads[measures::2] = ((codes != np.sort(codes)[:, count // 2, None]) * lengths).mean(axis=1)
    row = int(spreads.argmax())
    order, middle = np.argsort(points[row], kind="stable"), -(-count // (2 * LEAF_SIZE)) * LEAF_SIZE
    if row >= measures and len(changes := np.flatnonzero(np.diff(points[row, order])) + 1):
        middle = int(changes[np.abs(changes - count / 2).argmin()])
    return row, order, middle


@kernel
def _descend(cells: np.ndarray, nodes: np.ndarray, values: np.ndarray, depth: int, homes: np.ndarray) -> None:
    for _ in range(depth):
        for cell in range(uint64(len(homes))):
            node = homes[cell]
            homes[cell] = nodes[node, uint64(1) + uint64(cells[nodes[node, 0], cell] >= values[node])]


@kernel
def _mark_beyond(
    cells: np.ndarray,
    measures: int,
    leaves: np.ndarray,
    homes: np.ndarray,
    boxes: np.ndarray,
    box_rows: np.ndarray,
    beyond: np.float32,
    outside: np.ndarray,
) -> None:
    """One near point settles a cell, and the leaf that the cell falls in nearly always holds one."""
    unsettled, left = np.empty(len(homes) + 1, np.uint64), 0
    # Without a branch, the processor measures several cells at a time.
    for cell in range(uint64(len(homes))):
        unsettled[left] = cell
        left += not (outside[cell] | _any_within(cells, cell, measures, leaves, homes[cell], beyond))
    gaps, near = np.empty(len(leaves), np.float32), np.empty(len(leaves) + 1, np.uint32)
    for cell in unsettled[:left]:
        _measure_boxes(cells[:, cell], measures, boxes, box_rows, gaps)
        gaps[homes[cell]], count = np.inf, uint64(0)
        for leaf in range(uint64(len(gaps))):
            near[count] = leaf
            count += uint64(gaps[leaf] < beyond)
        outside[cell] = True
        for index in range(count):
            if _any_within(cells, cell, measures, leaves, near[index], beyond):
                outside[cell] = False
                break


@kernel
def _least_gaps(
    cells: np.ndarray, measures: int, boxes: np.ndarray, rows: np.ndarray, found: np.ndarray
) -> None:
    gaps = np.empty(boxes.shape[2], np.float32)
    for cell in range(len(found)):
        _measure_boxes(cells[:, cell], measures, boxes, rows, gaps)
        least = np.float32(np.inf)
        for gap in gaps:
            least = gap if gap < least else least
        found[cell] = least


@inner
def _measure_boxes(
    cell: np.ndarray, measures: int, boxes: np.ndarray, rows: np.ndarray, gaps: np.ndarray
) -> None:
    """No point of a leaf is nearer than its bounding box, on any of its `rows`."""
    zero = np.float32(0)
    for leaf in range(len(gaps)):
        gaps[leaf] = zero
    for row in rows:
        value, lows, highs = cell[row], boxes[0, row], boxes[1, row]
        if row < measures:
            for leaf in range(len(gaps)):
                nearest = lows[leaf] if lows[leaf] > value else value
                gap = value - (highs[leaf] if highs[leaf] < nearest else nearest)
                gaps[leaf] += gap * gap
        else:
            length, shortest = cell[row + 1], boxes[0, row + 1]
            for leaf in range(len(gaps)):
                apart = shortest[leaf] + length
                gaps[leaf] += apart if (value < lows[leaf]) | (value > highs[leaf]) else zero


@inner
def _any_within(
    cells: np.ndarray, cell: int, measures: int, leaves: np.ndarray, leaf: int, beyond: np.float32
) -> bool:
    first = np.int64(leaf) * len(cells) * LEAF_SIZE
    one = other = load(leaves, first) * 0
    for row in range(measures):
        value, at = cells[uint64(row), cell], first + row * LEAF_SIZE
        near, far = load(leaves, at) - value, load(leaves, at + SIMD_WIDTH) - value
        one, other = one + near * near, other + far * far
    for row in range(measures, len(cells), 2):
        code, length, at = cells[uint64(row), cell], cells[uint64(row + 1), cell], first + row * LEAF_SIZE
        one = one + _apart(leaves, at, code, length)
        other = other + _apart(leaves, at + SIMD_WIDTH, code, length)
    return count_below(one, beyond) + count_below(other, beyond) > 0


@inner
def _apart(leaves: np.ndarray, at: int, code: np.float32, length: np.float32) -> Any:
    return where(load(leaves, at) != code, load(leaves, at + LEAF_SIZE) + length, 0)
