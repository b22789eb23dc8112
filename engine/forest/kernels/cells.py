"""Loops over cells that come before the vote: coding them, and putting like beside like."""

# Numba unifies the integer types that mypy keeps apart.
# mypy: disable-error-code="assignment, return-value"

import numpy as np
from numba import uint64

from engine.forest.kernels.simd import SIMD_WIDTH, count_below, load
from engine.forest.layout import CODES
from engine.kernels import kernel

SAMPLE = 256


@kernel
def find_codes(values: np.ndarray, edges: np.ndarray, categorical: bool, codes: np.ndarray) -> None:
    """Two comparisons find each code: with the last edge of every sixteen, and then within those sixteen."""
    ends = np.full(SIMD_WIDTH, np.inf, np.float32)
    for group in range(SIMD_WIDTH - 1):
        ends[group] = edges[SIMD_WIDTH * group + SIMD_WIDTH - 1]
    groups = load(ends, 0)
    for cell in range(uint64(len(values))):
        first = uint64(SIMD_WIDTH) * count_below(groups, values[cell])
        codes[cell] = first + count_below(load(edges, first), values[cell])  # The last edge is infinite.
    for cell in range(uint64(len(values) if categorical else 0)):
        known = (edges[codes[cell]] == values[cell]) & (values[cell] < np.inf)
        codes[cell] = min(codes[cell] + 1, CODES - 1) * known
    for cell in range(uint64(0 if categorical else len(values))):
        code = np.uint8(min(codes[cell], np.uint8(CODES - 2)) + 1)
        codes[cell] = code if values[cell] == values[cell] else np.uint8(0)


@kernel
def halve(codes: np.ndarray, cells: np.ndarray, weights: np.ndarray, first_half: int) -> None:
    """Reorder `cells` so that those with the lowest codes of one factor fill the first half.

    The factor is the one whose spread among these cells, times its weight, is the greatest.
    """
    chosen, widest = 0, -1.0
    sample = range(0, len(cells), 1 + len(cells) // SAMPLE)
    for factor in range(len(codes)):
        count = total = squares = 0
        for item in sample:
            code = np.int64(codes[factor, cells[uint64(item)]])
            count, total, squares = count + 1, total + code, squares + code * code
        spread = (count * squares - total * total) * weights[factor] ** 2
        if spread > widest:
            chosen, widest = factor, spread

    keys, histogram = np.empty(len(cells), np.uint8), np.zeros((CODES, 4), np.int64)
    for item in range(uint64(len(cells))):
        keys[item] = code = codes[chosen, cells[item]]
        histogram[code, item & uint64(3)] += 1
    median, ties = 0, first_half
    for key in range(CODES):
        count = histogram[key, 0] + histogram[key, 1] + histogram[key, 2] + histogram[key, 3]
        median = key
        if count >= ties:
            break
        ties -= count
    later, left, right = np.empty(len(cells) - first_half + 1, np.uint32), 0, 0
    for item in range(uint64(len(cells))):
        goes_left = keys[item] < median + (ties > 0)
        ties -= keys[item] == median
        cells[uint64(left)] = later[uint64(right)] = cells[item]
        left, right = left + goes_left, right + 1 - goes_left
    for item in range(right):
        cells[uint64(first_half + item)] = later[item]
