"""Growing trees, depth first."""

# Numba unifies the integer types that mypy keeps apart.
# mypy: disable-error-code="assignment, return-value"

import numpy as np
from numba import uint64

from engine.forest.kernels.simd import SIMD_WIDTH, copies, element_indices, largest, load, total_of, where
from engine.forest.kernels.splitting import (
    MISSING_LEFT,
    ONE_POINT,
    POINT_SHIFT,
    STEP,
    TOP_KEY,
    TURN_SHIFT,
    Rule,
    point_of,
    random_below,
    tally_of,
    try_classes,
    try_few_values,
    try_many_values,
    try_random_cut,
)
from engine.forest.layout import (
    CODES,
    FACTOR,
    FIRST_NODE,
    LEFT,
    MAX_FACTORS,
    MAX_POINTS,
    RIGHT,
    SET_BYTES,
    TALLY_BITS,
    TEST,
)
from engine.kernels import inner, kernel, lean_kernel

FEW_POINTS = 48


@kernel
def draw_points(seed: int, stable: int, stable_chance: float, draws: np.ndarray) -> None:
    """How often the bootstrap of the tree with this seed draws each point. The `stable` ones come first."""
    for point in range(len(draws)):
        draws[point] = 0
    bar = int(stable_chance * (1 << 32))
    stable_draws = 0
    for draw in range(len(draws)):
        stable_draws += random_below(seed + 1 - draw * STEP, 1 << 32) < bar
    for draw in range(len(draws)):
        first, count = (0, stable) if draw < stable_draws else (stable, len(draws) - stable)
        draws[uint64(first + random_below(seed - draw * STEP, count))] += 1


@inner
def _weights(tally: int, rule: Rule) -> tuple[float, float]:
    """The weight of a tally's landslide points, and of all its points."""
    slides = np.float64((tally >> TALLY_BITS) & MAX_POINTS)
    return slides * rule[3], slides * rule[3] + ((tally & MAX_POINTS) - slides) * rule[2]


@inner
def _is_leaf(tally: int, min_leaf: int) -> bool:
    slides = (tally >> TALLY_BITS) & MAX_POINTS
    return (slides == 0) | (slides == tally & MAX_POINTS) | (tally >> POINT_SHIFT < 2 * min_leaf)


@inner
def _divide(
    column: np.ndarray, keys: np.ndarray, cut: int, entries: np.ndarray, target: np.ndarray
) -> tuple[int, int]:
    """Move entries to the two ends of `target`. Returns the left tally and the cut in the middle of the gap."""
    left, right = 0, len(entries) - 1
    below, above = uint64(TOP_KEY), ~uint64(TOP_KEY)
    for item in range(uint64(len(entries))):
        entry = entries[item]
        room = cut - keys[column[point_of(entry)]]
        goes_right = room >> 63
        target[uint64(left)] = target[uint64(right)] = entry
        left, right = left + 1 + goes_right, right + goes_right
        below, above = min(below, uint64(room)), max(above, uint64(room))
    tallies = copies(0)
    for first in range(0, left, SIMD_WIDTH):
        tallies = tallies + where(element_indices() <= left - 1 - first, tally_of(load(target, first)), 0)
    return total_of(tallies), cut + ((np.int64(~above) - np.int64(below)) >> 1)


@lean_kernel
def grow_trees(
    codes: np.ndarray,
    stable: int,
    stable_chance: float,
    levels: np.ndarray,
    categorical: np.ndarray,
    settings: tuple[int, int, bool, bool],
    weights: np.ndarray,
    seeds: np.ndarray,
    bars: np.ndarray,
    scratch: tuple[np.ndarray, ...],
    nodes: np.ndarray,
    sets: np.ndarray,
    sizes: np.ndarray,
    gains: np.ndarray,
) -> int:
    """Grow a tree for each seed into `nodes`, `sets`, `sizes` and `gains`; returns the number of sets.

    The first `stable` points are not landslides. A leaf votes yes where its share of landslides is
    above its tree's bar.
    """
    mtry, min_leaf, random_splits, bootstrap = settings
    draws, entries, stack, histogram, keys, tallies, picked, ranks, order, missing = scratch
    factors, points = codes.shape
    node_count = set_count = 0
    for tree in range(len(seeds)):
        state, bar, root = seeds[tree], bars[tree], node_count
        if bootstrap:
            draw_points(state, stable, stable_chance, draws)
        count = total = 0
        for point in range(points):
            drawn = np.int64(draws[point]) if bootstrap else 1
            tally = drawn | ((drawn * (point >= stable)) << TALLY_BITS)
            entries[uint64(count)] = tally | (point << POINT_SHIFT)
            count += drawn > 0
            total += tally
        for factor in range(factors):
            order[factor] = factor
        # A node's entries lie in one half of `entries`, and its children's at the same place in the other.
        stack[0, 0], stack[0, 1], stack[0, 2] = 0, total + count * ONE_POINT, -1
        waiting = 1
        while waiting:
            waiting -= 1
            start, total, slot = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
            count = total >> POINT_SHIFT
            here = entries[start : start + count]
            rule = (total, min_leaf, weights[0], weights[1])
            best, winner = copies(-1), -1
            for turn in range(factors):
                state += STEP
                pick = uint64(turn + random_below(state, factors - turn))
                factor = uint64(order[pick])
                order[pick], order[turn] = order[turn], factor
                column, tag = codes[factor], (MAX_FACTORS - 1 - turn) << TURN_SHIFT
                chance = (state + 2) * random_splits
                if categorical[factor]:
                    buffers = (histogram, keys, tallies)
                    best = try_classes(
                        best,
                        column,
                        here,
                        levels[factor],
                        ranks[factor + uint64(2)],
                        buffers,
                        chance,
                        tag,
                        rule,
                    )
                elif random_splits:
                    best, missing[factor] = try_random_cut(
                        best, column, entries, start, picked, chance, tag, rule
                    )
                elif count <= FEW_POINTS:
                    best, missing[factor] = try_few_values(best, column, here, keys, tallies, tag, rule)
                else:
                    best, missing[factor] = try_many_values(
                        best, column, here, histogram, levels[factor], tag, rule
                    )
                if turn + 1 >= mtry:
                    winner = largest(best)
                    if winner >= 0:
                        break
            slides, weight = _weights(total, rule)
            if winner < 0 and slot >= 0:
                continue
            node = nodes[uint64(node_count)]
            if slot >= 0:
                nodes[uint64(slot >> 1), uint64(LEFT + (slot & 1))] = FIRST_NODE + node_count - root
            node_count += 1
            if winner < 0:
                # A tree without a split still needs a root: both of its sides vote alike.
                node[FACTOR], node[TEST] = 0, set_count * categorical[0]
                node[LEFT] = node[RIGHT] = slides > bar * weight
                for byte in range(SET_BYTES):
                    sets[set_count, byte] = 0
                set_count += categorical[0]
                continue

            chosen = order[MAX_FACTORS - 1 - ((winner >> TURN_SHIFT) & (MAX_FACTORS - 1))]
            column, shift, cut = codes[chosen], int(winner & MISSING_LEFT == 0), winner & TOP_KEY
            if not categorical[chosen]:
                cut = min(cut, CODES - 2)  # The last key is that of missing values moved to the right.
            start += points if start < points else -points
            key_of = ranks[chosen + 2 if categorical[chosen] else shift]
            left, middle = _divide(column, key_of, cut, here, entries[start : start + count])
            right, right_start = total - left, start + (left >> POINT_SHIFT)
            left_is_larger = left & MAX_POINTS > right & MAX_POINTS
            node[FACTOR] = chosen
            # Whatever this node has not met, a class or a missing value, will follow most of the points.
            if categorical[chosen]:
                if left_is_larger:
                    left, right, start, right_start = right, left, right_start, start
                members = sets[set_count]
                for byte in range(SET_BYTES):
                    members[byte] = 0
                for entry in entries[start : start + (left >> POINT_SHIFT)]:
                    code = column[point_of(entry)]
                    members[code >> 3] |= 1 << (code & 7)
                node[TEST] = set_count
                set_count += 1
            else:
                moved = not (missing[chosen] | left_is_larger)
                node[TEST] = (cut if random_splits else middle) + shift * CODES + moved * (CODES - 1)

            gain = -slides * slides / weight
            for side, tally, first in ((1, right, right_start), (0, left, start)):
                slides, weight = _weights(tally, rule)
                gain += slides * slides / weight
                node[LEFT + side] = slides > bar * weight
                stack[waiting, 0], stack[waiting, 1] = first, tally
                stack[waiting, 2] = 2 * (node_count - 1) + side
                waiting += not _is_leaf(tally, min_leaf)
            gains[tree, chosen] += max(gain, 0.0)
        sizes[tree] = node_count - root
    return set_count
