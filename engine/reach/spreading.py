"""Debris runs downhill with three budgets, and stops when any is spent.

`head` is its height above a line that falls from the source at the reach angle. `leeway` is how far it may
still stray from the steepest way down: one cell at the source, and more with every metre travelled. `run`
is the way that it has left. Where flows meet, a cell keeps the larger of each, so every cell is visited once
however many sources there are.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numba import uint64

from engine.kernels import inner, kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.reach.rule import GRADES, Rule
from engine.terrain.flow import LOWEST_BIT, drain
from engine.terrain.frame import CHUNK, Rows, neighbour_steps, spans
from engine.terrain.paths import END

# Head is stored this much higher, so that 0 can mean that no debris has come.
_AT_REST = 1.0
# One cell, and enough over that rounding never forbids the step.
_FIRST_LEEWAY = 1.001
_LENGTHS = np.array([1, 2**0.5] * 4)
_SINES = np.sin(np.radians([0, 45, 90, 90, 90, 90, 90, 45]))
_CELL = 0xFFFFFFFF
# Above its direction, a cell's entry in `steepest` has a bit for each rule of which it is a source.
_DIRECTION, _SOURCE = 15, 16
_STARTED, _WAITING, _TAKEN = range(3)
FIRST_SLOTS = 1024


class Hillsides:
    """A DEM made ready for any number of runs, one at a time and until one is cancelled.

    Cells go by the numbers of `number`. Only those that debris is about to pass have budgets, each in a slot.
    """

    def __init__(self, read_dem: Callable[[], np.ndarray], cell: float, progress: Progress = SILENT) -> None:
        """Nobody else should hold the heights, since routing needs their room."""

        def heights() -> np.ndarray:
            self.valid: np.ndarray = ~np.isnan(dem := read_dem())
            return dem

        drainage = drain(heights(), progress, counts=False)
        self.cell, self.heights = cell, drainage.surface.ravel()
        self._shape = drainage.surface.shape
        self._turn, self._steepest = drainage.turn.ravel(), drainage.steepest.ravel()
        self._steps = neighbour_steps(self._shape[1])
        self._budgets = np.zeros((FIRST_SLOTS, len(GRADES), 3), np.float32)
        self._slots, self._front = np.arange(FIRST_SLOTS), np.empty(FIRST_SLOTS, np.int64)
        self._passed = np.empty(CHUNK, np.int32), np.empty(CHUNK, np.uint8)

    def number(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Numbers for those of the cells that have a height."""
        inside = (rows >= 0) & (rows < self.valid.shape[0]) & (columns >= 0) & (columns < self.valid.shape[1])
        inside[inside] = self.valid[rows[inside], columns[inside]]
        return (rows[inside] + 1) * self._shape[1] + columns[inside] + 1

    def places(self, cells: np.ndarray) -> np.ndarray:
        """Metres south and east of the corner."""
        return self.cell * np.column_stack(np.divmod(cells, self._shape[1]))

    def farthest(self, source: np.ndarray, cells: np.ndarray) -> float:
        """Metres, in a straight line, from the top of `source` to the farthest of `cells`."""
        return self.cell * _farthest(self.heights, self._shape[1], source, cells.astype(np.int64))

    def reach(self, sources: np.ndarray, rule: Rule, progress: Progress = SILENT) -> np.ndarray:
        """The cells that debris from `sources` passes, the sources among them."""
        self._steepest[sources] |= _SOURCE
        starts = self._turn[sources].astype(np.int64) << 32 | sources
        return np.concatenate([cells.copy() for cells, _ in self._follow(starts, [rule], progress)])

    def graded(self, sources: Rows, rule: Rule, progress: Progress = SILENT) -> np.ndarray:
        """The highest grade at which debris reaches each cell, or 0. `sources` are the highest that each cell gives."""
        marks = self._steepest.reshape(self._shape)[1:-1, 1:-1]

        def mark(span: tuple[int, int]) -> None:
            highest = sources(rows := slice(*span)) * self.valid[rows]
            for bit, grade in enumerate(GRADES):
                marks[rows] |= (highest >= grade) * np.uint8(_SOURCE << bit)

        list(in_threads(mark, spans(0, len(marks), 256), progress.quiet()))
        starts = np.empty(np.count_nonzero(self._steepest >= _SOURCE), np.int64)
        _list_starts(self._steepest, self._turn, starts)
        grades = np.zeros(self._shape, np.uint8)
        for cells, last_rule in self._follow(starts, [rule.at_grade(grade) for grade in GRADES], progress):
            grades.ravel()[cells] = last_rule + GRADES[0]
        found = grades[1:-1, 1:-1]
        return np.multiply(found, self.valid, out=found)

    def _follow(
        self, starts: np.ndarray, rules: Sequence[Rule], progress: Progress
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Chunks of the cells that debris passes, and for each the last of the `rules` by which it does."""
        starts.sort()
        terms = np.array(
            [
                (
                    math.tan(math.radians(angle)) * self.cell,
                    math.tan(math.radians(spread)),
                    (length or np.inf) / self.cell,
                )
                for angle, spread, length in rules
            ]
        )
        ground, state = (self.heights, self._turn, self._steepest, self._steps), np.zeros(3, np.int64)
        while True:
            progress.update(state[_STARTED] / (len(starts) or 1))
            if state[_TAKEN] + 8 >= (size := len(self._slots)):
                self._budgets = np.concatenate([self._budgets, np.zeros_like(self._budgets)])
                self._slots, self._front = np.r_[self._slots, size : 2 * size], np.tile(self._front, 2)
            count = _descend(
                *ground, terms, starts, self._budgets, self._slots, self._front, state, *self._passed
            )
            yield self._passed[0][:count], self._passed[1][:count]
            if state[_STARTED] == len(starts) and not state[_WAITING]:
                return


@kernel
def _farthest(z: np.ndarray, width: int, source: np.ndarray, cells: np.ndarray) -> float:
    row, column = divmod(source[z[source].argmax()], width)
    most = 0
    for cell in cells:
        most = max(most, (cell // width - row) ** 2 + (cell % width - column) ** 2)
    return math.sqrt(most)


@kernel
def _list_starts(steepest: np.ndarray, turn: np.ndarray, starts: np.ndarray) -> None:
    count = 0
    for cell in range(len(steepest)):
        if steepest[cell] >= _SOURCE:
            starts[count] = np.int64(turn[cell]) << 32 | cell
            count += 1


@inner
def _push(heap: np.ndarray, size: int, key: int) -> None:
    while size and heap[uint64((size - 1) >> 1)] > key:
        heap[uint64(size)] = heap[uint64((size - 1) >> 1)]
        size = (size - 1) >> 1
    heap[uint64(size)] = key


@inner
def _drop_first(heap: np.ndarray, size: int) -> None:
    """`size` is what the heap will hold afterwards."""
    gap = 0
    while 2 * gap + 1 < size:
        child = 2 * gap + 1
        child += heap[uint64(child + 1)] < heap[uint64(child)]
        if child == size:
            break
        heap[uint64(gap)], gap = heap[uint64(child)], child
    _push(heap, gap, heap[uint64(size)])


@kernel
def _descend(
    z: np.ndarray,
    turn: np.ndarray,
    steepest: np.ndarray,
    steps: np.ndarray,
    rules: np.ndarray,
    starts: np.ndarray,
    budgets: np.ndarray,
    slots: np.ndarray,
    front: np.ndarray,
    state: np.ndarray,
    passed: np.ndarray,
    last_rule: np.ndarray,
) -> int:
    """Visit a chunk of cells in the order of their turns. `starts` and the heap `front` hold turn << 32 | cell.

    While a cell has a slot, its `turn` is the complement of that slot's number. The free `slots` come last.
    """
    started, waiting, taken = state[_STARTED], state[_WAITING], state[_TAKEN]
    own, count = np.empty((len(rules), 3), np.float32), 0
    while count < len(passed) and taken + 8 < len(slots):
        if started < len(starts) and (waiting == 0 or starts[started] < front[0]):
            key = starts[started]
            started += 1
        elif waiting:
            key, waiting = front[0], waiting - 1
            _drop_first(front, waiting)
        else:
            break
        here = uint64(key & _CELL)
        down, sources, slot = np.int64(steepest[here] & _DIRECTION), steepest[here], ~np.int64(turn[here])
        steepest[here], turn[here] = down, key >> 32
        for rule in range(len(rules)):
            head = leeway = run = 0.0
            if sources & _SOURCE << rule:
                head, leeway, run = _AT_REST, _FIRST_LEEWAY, rules[rule, 2]
            if slot >= 0:
                came = budgets[uint64(slot), rule]
                head, leeway, run = max(head, came[0]), max(leeway, came[1]), max(run, came[2])
                came[0] = came[1] = came[2] = 0
            own[rule, 0], own[rule, 1], own[rule, 2] = head, leeway, run
            last_rule[count] = rule if head else last_rule[count]
        if slot >= 0:
            taken -= 1
            slots[uint64(taken)] = slot
        passed[count] = here
        count += 1
        if down == END:
            continue
        fall, lower = (z[here] - z[uint64(np.int64(here) + steps[down])]) / _LENGTHS[down], 0
        for k in range(8):
            lower |= (z[uint64(np.int64(here) + steps[k])] <= z[here]) << k
        while lower:
            k, lower = LOWEST_BIT[uint64(lower)], lower & lower - 1
            there = uint64(np.int64(here) + steps[k])
            drop = z[here] - z[there]
            if drop == 0 and (fall != 0 or 0 <= turn[there] < turn[here]):
                continue
            aside = (
                np.sqrt(max(1 - (drop / _LENGTHS[k] / fall) ** 2, 0.0)) if fall else _SINES[(k - down) & 7]
            )
            for rule in range(len(rules)):
                head = own[rule, 0] + drop - rules[rule, 0] * _LENGTHS[k]
                leeway = own[rule, 1] + (rules[rule, 1] - (aside if k != down else 0.0)) * _LENGTHS[k]
                run = own[rule, 2] - _LENGTHS[k]
                if not ((own[rule, 0] > 0) & (head >= _AT_REST) & (leeway >= 0) & (run >= 0)):
                    continue
                if turn[there] >= 0:
                    if steepest[there] < _SOURCE:
                        _push(front, waiting, np.int64(turn[there]) << 32 | np.int64(there))
                        waiting += 1
                    turn[there] = ~slots[uint64(taken)]
                    taken += 1
                kept = budgets[uint64(~np.int64(turn[there])), rule]
                kept[0], kept[1], kept[2] = max(kept[0], head), max(kept[1], leeway), max(kept[2], run)
    state[_STARTED], state[_WAITING], state[_TAKEN] = started, waiting, taken
    return count
