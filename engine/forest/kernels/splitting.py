"""The search for a node's best split, sixteen candidates at a time.

A candidate is one integer that sorts by its gain and carries its own description, so the best of them all
is just their maximum. Bits 32 up hold the gain; 18 to 31 the factor's turn, counted down so that the
first drawn wins a tie; 17 whether missing values go left; and the rest the highest key that goes left.
"""

# Numba unifies the integer types that mypy keeps apart.
# mypy: disable-error-code="assignment, return-value"

from typing import Any

import numpy as np
from numba import uint64

from engine.forest.kernels.simd import (
    SIMD_WIDTH,
    as_floats,
    copies,
    copies_of_last,
    element_indices,
    float_bits,
    highest_byte,
    load,
    lowest_byte,
    running_sum,
    store,
    total_of,
    where,
    with_element,
)
from engine.forest.layout import CODES, MAX_POINTS, TALLY_BITS
from engine.kernels import inner

TURN_SHIFT = 18
MISSING_LEFT = 1 << 17
TOP_KEY = (1 << 16) - 1
POINT_SHIFT = 2 * TALLY_BITS
ONE_POINT = 1 << POINT_SHIFT
STEP = 0x1E3779B97F4A7C15

Rule = tuple[int, int, np.float32, np.float32]
"""The node's tally, the least points in a leaf, and the weights of stable and of landslide points."""


@inner
def random_below(state: int, limit: int) -> int:
    """A number below `limit` from the SplitMix64 hash of a counter. Add STEP to `state` for the next."""
    bits = uint64(state)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return np.int64(((bits >> uint64(32)) * uint64(limit)) >> uint64(32))


@inner
def point_of(entry: int) -> int:
    """An entry is one point's tally, with the point's number in place of the count of points."""
    return uint64(entry) >> uint64(POINT_SHIFT)


@inner
def tally_of(entry: int) -> int:
    return (entry & (ONE_POINT - 1)) | ONE_POINT


@inner
def keep_better(best: Any, left: Any, description: Any, rule: Rule) -> Any:
    """Score the splits that put the tallies `left` on the left, by their fall in Gini impurity."""
    total, min_leaf, stable_weight, slide_weight = rule
    slides, draws = (total >> TALLY_BITS) & MAX_POINTS, total & MAX_POINTS
    all_slides, all_stable = np.float32(slides), np.float32(draws - slides)
    left_slides = as_floats((left >> TALLY_BITS) & MAX_POINTS)
    left_stable = as_floats(left & MAX_POINTS) - left_slides
    imbalance = left_slides * all_stable - left_stable * all_slides
    left_weight = left_slides * slide_weight + left_stable * stable_weight
    minus_right = (left_slides - all_slides) * slide_weight + (left_stable - all_stable) * stable_weight
    gain = imbalance * imbalance / (left_weight * minus_right)
    candidate = ((float_bits(gain) & 0x7FFFFFFF) << 32) | description
    points = left >> POINT_SHIFT
    allowed = (points >= min_leaf) & (points <= (total >> POINT_SHIFT) - min_leaf)
    return where(allowed & (candidate >= best), candidate, best)


@inner
def try_histogram(best: Any, histogram: np.ndarray, shift: int, levels: int, tag: int, rule: Rule) -> Any:
    before = copies(0)
    for first in range(0, levels, SIMD_WIDTH):
        sums = running_sum(load(histogram, first + shift))
        best = keep_better(best, before + sums, element_indices() + (tag + first), rule)
        before = before + copies_of_last(sums)
    return best


@inner
def try_each_key(best: Any, keys: np.ndarray, tallies: np.ndarray, count: int, tag: int, rule: Rule) -> Any:
    """Compare all keys with all: for a few, that beats sorting them or visiting 256 bins.

    Stale keys past `count` do no harm, since each splits as some true key does.
    """
    for first in range(0, count, SIMD_WIDTH):
        cuts, left = load(keys, first), copies(0)
        for item in range(uint64(count)):
            left = where(cuts >= keys[item], left + tallies[item], left)
        best = keep_better(best, left, cuts + tag, rule)
    return best


@inner
def try_classes(
    best: Any,
    column: np.ndarray,
    entries: np.ndarray,
    levels: int,
    ranks: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
    chance: int,
    tag: int,
    rule: Rule,
) -> Any:
    """Order the node's classes by their share of landslides: the best of all subsets is a cut in that order.

    With a `chance`, the order and the cut are random. Either way the order is left in `ranks`.
    """
    histogram, keys, tallies = scratch
    count = 0
    # Neighbours are often of one class. Taking turns among four tallies, they need not wait for each other.
    for item in range(uint64(len(entries))):
        place = column[point_of(entries[item])] * uint64(4) + (item & uint64(3))
        histogram[place] += tally_of(entries[item])
    for code in range(levels):
        tally = 0
        for way in range(4):
            tally += histogram[uint64(4 * code + way)]
            histogram[uint64(4 * code + way)] = 0
        keys[uint64(count)], tallies[uint64(count)] = code, tally
        count += tally != 0
    low, high = TOP_KEY, 0
    for item in range(uint64(count)):
        code, tally = uint64(keys[item]), tallies[item]
        if chance:
            key = random_below(chance + np.int64(code), TOP_KEY)
        else:
            key = int(((tally >> TALLY_BITS) & MAX_POINTS) * TOP_KEY / (tally & MAX_POINTS))
        ranks[code], keys[item] = key, key
        low, high = min(low, key), max(high, key)
    if not chance:
        return try_each_key(best, keys, tallies, count, tag, rule)
    cut, left = low + random_below(chance - 1, high - low), 0
    for item in range(uint64(count)):
        left += tallies[item] * (keys[item] <= cut)
    return keep_better(best, copies(left), copies(tag + cut), rule)


@inner
def try_many_values(
    best: Any,
    column: np.ndarray,
    entries: np.ndarray,
    histogram: np.ndarray,
    levels: int,
    tag: int,
    rule: Rule,
) -> tuple[Any, bool]:
    """Also says whether any value is missing, as do the two below."""
    for item in range(uint64(len(entries))):
        histogram[column[point_of(entries[item])]] += tally_of(entries[item])
    missing = histogram[0] != 0
    for shift in range(1 + missing):
        best = try_histogram(best, histogram, shift, levels, tag + MISSING_LEFT * (1 - shift), rule)
    for first in range(0, levels, SIMD_WIDTH):
        store(histogram, first, 0)
    return best, missing


@inner
def try_few_values(
    best: Any,
    column: np.ndarray,
    entries: np.ndarray,
    keys: np.ndarray,
    tallies: np.ndarray,
    tag: int,
    rule: Rule,
) -> tuple[Any, bool]:
    count, missing = len(entries), False
    for item in range(uint64(count)):
        code = column[point_of(entries[item])]
        keys[item], tallies[item] = code, tally_of(entries[item])
        missing |= code == 0
    for shift in range(1 + missing):
        if shift:
            for item in range(uint64(count)):
                keys[item] = (keys[item] - 1) & (CODES - 1)
        best = try_each_key(best, keys, tallies, count, tag + MISSING_LEFT * (1 - shift), rule)
    return best, missing


@inner
def try_random_cut(
    best: Any,
    column: np.ndarray,
    entries: np.ndarray,
    start: int,
    picked: np.ndarray,
    chance: int,
    tag: int,
    rule: Rule,
) -> tuple[Any, bool]:
    """The node's entries begin at `start`. They are read in whole vectors, and so up to fifteen past their end."""
    last, zeros = (rule[0] >> POINT_SHIFT) - 1, load(picked, 0) & 0
    lows, highs, shifted_highs = zeros - 1, zeros, zeros
    filler = column[point_of(entries[uint64(start)])]
    for first in range(0, last + 1, SIMD_WIDTH):
        codes = zeros
        for element in range(SIMD_WIDTH):
            codes = with_element(codes, element, column[point_of(entries[uint64(start + first + element)])])
        store(picked, first, codes)
        codes = where(element_indices() <= last - first, codes, filler)
        shifted = codes - 1
        lows, highs = where(lows <= shifted, lows, shifted), where(highs >= codes, highs, codes)
        shifted_highs = where(shifted_highs >= shifted, shifted_highs, shifted)
    low, high, missing = lowest_byte(lows), highest_byte(highs), highest_byte(shifted_highs) == CODES - 1
    shift = random_below(chance - 1, 1 + missing)
    cut = low + 1 - shift + random_below(chance, max(high - low - 1 + missing, 0))
    left = copies(0)
    for first in range(0, last + 1, SIMD_WIDTH):
        goes_left = (load(picked, first) - shift <= min(cut, CODES - 1)) & (element_indices() <= last - first)
        left = left + where(goes_left, tally_of(load(entries, start + first)), 0)
    description = tag + MISSING_LEFT * (1 - shift) + cut
    return keep_better(best, copies(total_of(left)), copies(description), rule), missing
