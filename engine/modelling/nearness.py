"""Is any reference point within reach of a cell? The search behind the area of applicability.

A point is a column: `measures` coordinates, then pairs of a class and its squared length. Two different
one-hot classes are as far apart as the sum of those lengths.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numba import uint64

from engine.kernels import inner, kernel

LEAF_SIZE = 32
"""Reference points in a leaf of the k-d tree, which are measured against one cell all at once."""


@dataclass(frozen=True, eq=False)
class Tree:
    measures: int
    leaves: np.ndarray
    """As (leaves, rows, points). They number a power of two; points repeat to fill them."""
    split_rows: np.ndarray
    split_values: np.ndarray

    @classmethod
    def build(cls, points: np.ndarray, measures: int) -> Tree:
        size = max(LEAF_SIZE, 1 << (points.shape[1] - 1).bit_length())
        nodes = points[None, :, np.arange(size) % points.shape[1]]
        # The root is node 1, and node n has the children 2n and 2n + 1.
        rows, values = [np.zeros(1, np.int64)], [np.zeros(1, np.float32)]
        while nodes.shape[2] > LEAF_SIZE:
            each, widest = np.arange(len(nodes)), nodes[:, : max(measures, 1)].var(axis=2).argmax(axis=1)
            order = np.argsort(nodes[each, widest], axis=1, kind="stable")
            lower, upper = np.split(np.take_along_axis(nodes, order[:, None, :], axis=2), 2, axis=2)
            rows.append(widest)
            values.append(upper[each, widest, 0])
            nodes = np.stack([lower, upper], axis=1).reshape(2 * len(nodes), len(points), -1)
        return cls(measures, np.ascontiguousarray(nodes), np.concatenate(rows), np.concatenate(values))

    def mark_beyond(self, cells: np.ndarray, limit: float, outside: np.ndarray) -> None:
        """Mark in `outside` the cells with no point within the squared distance `limit`."""
        if cells.shape != (self.leaves.shape[1], len(outside)):
            raise ValueError(f"Cells of the shape {cells.shape} do not fit the reference points.")
        lows, highs = (np.ascontiguousarray(end(self.leaves, axis=2).T) for end in (np.min, np.max))
        splits = self.split_rows, self.split_values
        _mark_beyond(cells, self.measures, self.leaves, splits, lows, highs, np.float32(limit), outside)


@kernel
def _mark_beyond(
    cells: np.ndarray,
    measures: int,
    leaves: np.ndarray,
    splits: tuple[np.ndarray, np.ndarray],
    lows: np.ndarray,
    highs: np.ndarray,
    reach: float,
    outside: np.ndarray,
) -> None:
    """One near point settles a cell, and the leaf that the cell falls in nearly always holds one."""
    (split_rows, split_values), count = splits, uint64(len(leaves))
    homes, distances = np.ones(cells.shape[1], np.uint64), np.empty(LEAF_SIZE, np.float32)
    gaps = np.empty(count, np.float32)
    while len(homes) and homes[0] < count:
        for cell in range(uint64(len(homes))):
            node = homes[cell]
            homes[cell] = node + node + uint64(cells[uint64(split_rows[node]), cell] >= split_values[node])
    for cell in range(uint64(len(homes))):
        home = homes[cell] - count
        if outside[cell] or _any_within(cells, cell, measures, leaves, home, reach, distances):
            continue
        # No point of a leaf is nearer than its bounding box.
        gaps[:] = 0
        for row in range(uint64(measures)):
            value = cells[row, cell]
            for leaf in range(count):
                gap = max(max(lows[row, leaf] - value, value - highs[row, leaf]), np.float32(0))
                gaps[leaf] += gap * gap
        outside[cell] = True
        for step in range(uint64(1), count):
            leaf = home ^ step
            if gaps[leaf] <= reach and _any_within(cells, cell, measures, leaves, leaf, reach, distances):
                outside[cell] = False
                break


@inner
def _any_within(
    cells: np.ndarray,
    cell: int,
    measures: int,
    leaves: np.ndarray,
    leaf: int,
    reach: float,
    distances: np.ndarray,
) -> bool:
    leaf_size = uint64(len(distances))
    for point in range(leaf_size):
        distances[point] = 0
    for row in range(uint64(measures)):
        value = cells[row, cell]
        for point in range(leaf_size):
            difference = leaves[leaf, row, point] - value
            distances[point] += difference * difference
    for row in range(measures, len(cells), 2):
        code, length = cells[row, cell], cells[row + 1, cell]
        for point in range(leaf_size):
            apart = leaves[leaf, row + 1, point] + length
            distances[point] += apart if leaves[leaf, row, point] != code else np.float32(0)
    near = False
    for point in range(leaf_size):
        near |= distances[point] <= reach
    return near
