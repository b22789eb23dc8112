"""Trees as circuits that vote for a whole block of cells at once, one bit a cell.

The circuit works on a table whose rows hold a bit for each cell of the block: first some registers, then,
for each test that a node can make, which cells pass it. Its only instruction is

    table[out] = table[yes] where table[test], else table[no]

A node is one instruction, after those of its children. Before a large subtree, one more works out which
cells reach it, and skips the subtree if none does.
"""

# Numba unifies the integer types that mypy keeps apart.
# mypy: disable-error-code="assignment, return-value"

from typing import Any

import numpy as np
from numba import uint64

from engine.forest.kernels.simd import (
    SIMD_WIDTH,
    any_bits,
    copies,
    element_indices,
    load,
    prefetch,
    store,
    where,
)
from engine.forest.layout import CODES, FACTOR, FIRST_NODE, LEFT, NO, RIGHT, SET_BYTES, TEST, YES
from engine.kernels import inner, kernel

WORDS = 64
BLOCK = 64 * WORDS

# Registers. NO and YES are rows 0 and 1: all zeros and all ones.
UNION = 2
RESULT = 3  # and those after it, as a stack: larger subtrees go first, so it stays shallow
REACHED = 40  # and those after it, one for each level of the tree
DIGITS = 184  # one for each binary digit of a code
COUNTS, CARRIES = 192, 224  # one of each for each binary digit of the count of votes
REGISTERS = 256

EACH_BYTE = 0x0101010101010101
AHEAD = 6
"""Instructions. The table is larger than the nearest caches, so each test is fetched this early."""
WORTH_SKIPPING = 16
LONGEST_SKIP = (1 << 15) - 1


@inner
def _instruction(out: int, test: int, yes: int, no: int) -> int:
    return out | (yes << 8) | (no << 16) | (test << 24)


@inner
def _test_row(
    node: np.ndarray, rows: np.ndarray, sets: np.ndarray, circuit: np.ndarray, length: int
) -> tuple[int, int]:
    """The row of the cells that go left, and the new length of the circuit, which may have to work it out."""
    factor, test = uint64(node[FACTOR]), np.int64(node[TEST])
    first, pages, categorical = rows[factor, 0], rows[factor, 1], rows[factor, 2]
    if not categorical:
        # With no value missing, one page serves for both kinds of test.
        return first + (test if pages == 2 else min(test % CODES + test // CODES, CODES - 1)), length
    row, union, end = NO, NO, length
    for page in range(min(pages, SET_BYTES)):
        if sets[test, page]:
            row = first + page * CODES + sets[test, page]
            circuit[end] = _instruction(UNION, row, YES, union)
            union, end = UNION, end + 1
    return (UNION, end) if end > length + 1 else (row, length)


@kernel
def build_circuit(
    nodes: np.ndarray,
    sets: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    skip_from: int,
    scratch: tuple[np.ndarray, ...],
    circuit: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Write the trees' instructions to `circuit`, and where each tree's end to `ends`."""
    stands_for, weight, stack = scratch
    root = length = 0
    for tree in range(len(sizes)):
        # A subtree whose leaves all vote alike stands for that vote.
        for number in range(sizes[tree] - 1, -1, -1):
            left = stands_for[uint64(nodes[root + number, LEFT])]
            right = stands_for[uint64(nodes[root + number, RIGHT])]
            stands_for[FIRST_NODE + number] = left if left == right else FIRST_NODE + number
            weight[FIRST_NODE + number] = weight[uint64(left)] + weight[uint64(right)] + 1
        top = stands_for[FIRST_NODE]
        circuit[length] = _instruction(RESULT, YES, min(top, YES), NO)
        length += top < FIRST_NODE
        depth = 0 if top >= FIRST_NODE else -1
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = top, RESULT, 0, -1
        while depth >= 0:
            frame = stack[uint64(depth)]
            node, out, stage, guard = (
                nodes[uint64(root + frame[0] - FIRST_NODE)],
                frame[1],
                frame[2],
                frame[3],
            )
            left, right = stands_for[uint64(node[LEFT])], stands_for[uint64(node[RIGHT])]
            left_first = weight[uint64(left)] >= weight[uint64(right)]
            goes_left = left_first == (stage == 0)
            child = left if goes_left else right
            if stage < 2 and child >= FIRST_NODE:
                frame[2], guard = stage + 1, -1
                if weight[uint64(child)] >= skip_from and REACHED + depth < DIGITS:
                    row, guard = _test_row(node, rows, sets, circuit, length)
                    here = REACHED + depth - 1 if depth else YES
                    yes, no = (here, NO) if goes_left else (NO, here)
                    circuit[guard] = _instruction(REACHED + depth, row, yes, no)
                    length = guard + 1
                depth += 1
                stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = (
                    child,
                    out + stage,
                    0,
                    guard,
                )
                continue
            row, length = _test_row(node, rows, sets, circuit, length)
            yes = left if left < FIRST_NODE else out + 1 - left_first
            no = right if right < FIRST_NODE else out + left_first
            circuit[length] = _instruction(out, row, yes, no)
            if guard >= 0 and length - guard <= LONGEST_SKIP:
                circuit[guard] |= (length - guard) << 48
            length += 1
            depth -= 1
        root += sizes[tree]
        ends[tree] = length


@inner
def _unite(table: np.ndarray, out: int, one: int, other: int) -> None:
    for word in range(0, WORDS, SIMD_WIDTH):
        store(table, out * WORDS + word, load(table, one * WORDS + word) | load(table, other * WORDS + word))


@inner
def _split_bits(table: np.ndarray, words: np.ndarray) -> None:
    """Eight rows of codes, a byte each, become a row for each binary digit. A set bit stands for a zero."""
    for word in range(0, WORDS, SIMD_WIDTH):
        for digit in range(8):
            bits = copies(0)
            for row in range(8):
                bits = bits | (((load(words, row * WORDS + word) >> digit) & EACH_BYTE) << row)
            store(table, (DIGITS + digit) * WORDS + word, bits ^ -1)


@inner
def _fill_limits(table: np.ndarray, first: int, pages: int) -> None:
    """The cells up to each code, worked out for ever more of its binary digits."""
    for word in range(0, WORDS, SIMD_WIDTH):
        store(table, first * WORDS + word, -1)
    for digit in range(8):
        for row in range(first, first + (1 << digit)):
            for word in range(0, WORDS, SIMD_WIDTH):
                zero, lower = load(table, (DIGITS + digit) * WORDS + word), load(table, row * WORDS + word)
                store(table, row * WORDS + word, zero & lower)
                store(table, (row + (1 << digit)) * WORDS + word, zero | lower)
    for code in range(CODES if pages == 2 else 0):
        for word in range(0, WORDS, SIMD_WIDTH):
            known = load(table, (first + min(code + 1, CODES - 1)) * WORDS + word)
            missing = load(table, (first if code < CODES - 1 else NO) * WORDS + word)
            store(table, (first + CODES + code) * WORDS + word, known ^ missing)


@inner
def _fill_classes(table: np.ndarray, first: int, page: int) -> None:
    """A page holds every subset of eight classes."""
    _unite(table, first, NO, NO)
    for member in range(8):
        own = 1 << member
        for word in range(0, WORDS, SIMD_WIDTH):
            equal = copies(-1)
            for digit in range(8):
                is_one = ((8 * page + member) >> digit) & 1
                equal = equal & (load(table, (DIGITS + digit) * WORDS + word) ^ -is_one)
            store(table, (first + own) * WORDS + word, equal)
        for others in range(1, own):
            _unite(table, first + own + others, first + own, first + others)


@inner
def _fill_tests(
    table: np.ndarray,
    codes: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    gathered: np.ndarray,
    words: np.ndarray,
) -> None:
    """`words` is `gathered`, eight bytes at a time."""
    for factor in range(len(rows)):
        first, pages, categorical, own = rows[factor, 0], rows[factor, 1], rows[factor, 2], codes[factor]
        if not pages:
            continue
        for cell in range(uint64(len(cells))):
            gathered[cell] = own[cells[cell]]
        _split_bits(table, words)
        if not categorical:
            _fill_limits(table, first, pages)
        for page in range(pages if categorical else 0):
            _fill_classes(table, first + page * CODES, page)


@inner
def _select(table: np.ndarray, instruction: int) -> Any:
    out, test = (instruction & 255) * WORDS, ((instruction >> 24) & 0xFFFFFF) * WORDS
    yes, no = ((instruction >> 8) & 255) * WORDS, ((instruction >> 16) & 255) * WORDS
    found = copies(0)
    for word in range(0, WORDS, SIMD_WIDTH):
        otherwise = load(table, no + word)
        result = otherwise ^ (load(table, test + word) & (otherwise ^ load(table, yes + word)))
        store(table, out + word, result)
        found = found | result
    return found


@inner
def _run(table: np.ndarray, circuit: np.ndarray, step: int, end: int) -> None:
    while step < end:
        # A loop of its own keeps these from waiting on a test that only the others need.
        while step < end and not circuit[uint64(step)] >> 48:
            coming = ((circuit[uint64(min(step + AHEAD, len(circuit) - 1))] >> 24) & 0xFFFFFF) * WORDS
            for word in range(0, WORDS, 8):
                prefetch(table, coming + word)
            _select(table, circuit[uint64(step)])
            step += 1
        if step < end:
            instruction = circuit[uint64(step)]
            step += 1 if any_bits(_select(table, instruction)) else 1 + (instruction >> 48)


@inner
def _add_vote(table: np.ndarray, earlier: int) -> None:
    """Carry-save addition: a vote waits at each binary digit until a second one comes to be added with it."""
    for word in range(0, WORDS, SIMD_WIDTH):
        vote, digit = load(table, RESULT * WORDS + word), 0
        while (earlier >> digit) & 1:
            count = load(table, (COUNTS + digit) * WORDS + word)
            carry = load(table, (CARRIES + digit) * WORDS + word)
            store(table, (COUNTS + digit) * WORDS + word, count ^ carry ^ vote)
            vote = (count & carry) | (vote & (count ^ carry))
            digit += 1
        store(table, (CARRIES + digit) * WORDS + word, vote)


@inner
def _two_words(table: np.ndarray, word: int) -> Any:
    return where(element_indices() <= 7, copies(table[uint64(word)]), table[uint64(word + 1)])


@inner
def _take_counts(table: np.ndarray, trees: int, cells: np.ndarray, counts: np.ndarray) -> None:
    for first in range(0, len(cells), SIMD_WIDTH):
        # As `_split_bits` laid them out, these cells have the same bit in each byte of two words.
        word, bits = first // 8 % WORDS, ((element_indices() & 7) << 3) + first // (8 * WORDS)
        votes, digit = copies(0), 0
        while trees >> digit:
            count = (_two_words(table, (COUNTS + digit) * WORDS + word) >> bits) & 1
            carry = (_two_words(table, (CARRIES + digit) * WORDS + word) >> bits) & ((trees >> digit) & 1)
            votes = votes + ((count + carry) << digit)
            digit += 1
        store(table, UNION * WORDS, votes)
        for element in range(min(SIMD_WIDTH, len(cells) - first)):
            counts[cells[uint64(first + element)]] = table[UNION * WORDS + element]
    for word in range(COUNTS * WORDS, CARRIES * WORDS):
        table[word] = 0


@kernel
def count_votes(
    codes: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    circuit: np.ndarray,
    ends: np.ndarray,
    groups: np.ndarray,
    table: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Write the votes for `cells` to `counts`, a row for each of the `groups` of trees."""
    for word in range(WORDS):
        table[NO * WORDS + word], table[YES * WORDS + word] = 0, -1
    for word in range(COUNTS * WORDS, CARRIES * WORDS):
        table[word] = 0
    gathered = np.zeros(BLOCK, np.uint8)
    words = gathered.view(np.int64)
    for first in range(0, len(cells), BLOCK):
        block = cells[first : first + BLOCK]
        _fill_tests(table, codes, block, rows, gathered, words)
        tree = step = 0
        for group in range(len(groups)):
            for earlier in range(groups[group]):
                _run(table, circuit, step, ends[tree])
                _add_vote(table, earlier)
                step = ends[tree]
                tree += 1
            _take_counts(table, groups[group], block, counts[group])
