"""Debris runs downhill with three budgets, and stops when any is spent.

`head` is its height above a line that falls from the source at the reach angle. `leeway` is how far it may
still stray from the steepest way down: one cell at the source, and more with every metre travelled. `run`
is the way that it has left. Where flows meet, a cell keeps the larger of each, so every cell is visited once
however many sources there are.
"""

import heapq
import math

import numpy as np

from engine.kernels import kernel
from engine.progress import SILENT, Progress
from engine.reach.rule import GRADES, HIGH, Rule
from engine.terrain.flow import drain
from engine.terrain.frame import CHUNK, neighbour_steps
from engine.terrain.paths import END

# Head is stored this much higher, so that 0 can mean that no debris has come.
_AT_REST = 1.0
# One cell, and enough over that rounding never forbids the step.
_FIRST_LEEWAY = 1.001
_LENGTHS = np.array([1, 2**0.5] * 4)
_SINES = np.sin(np.radians([0, 45, 90, 90, 90, 90, 90, 45]))


class Hillsides:
    """A DEM made ready for any number of runs, one at a time. Cells go by the numbers of `number`."""

    def __init__(self, dem: np.ndarray, cell: float, progress: Progress = SILENT) -> None:
        drainage = drain(dem, progress)
        self.cell, self.valid = cell, ~np.isnan(dem)
        self.heights = drainage.surface.ravel()
        self._shape = drainage.surface.shape
        self._turn, self._steepest = drainage.turn.ravel(), drainage.steepest.ravel()
        self._steps = neighbour_steps(self._shape[1])
        self._budgets = np.zeros((len(self.heights), 3), np.float32)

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
        starts = np.sort(self._turn[sources].astype(np.int64) << 32 | sources)
        loss, gain = math.tan(math.radians(rule.angle)) * self.cell, math.tan(math.radians(rule.spread))
        ground = self.heights, self._turn, self._steepest, self._steps
        front, started, passed = np.empty(0, np.int64), 0, [np.empty(0, np.int32)]
        self._budgets[sources] = _AT_REST, _FIRST_LEEWAY, (rule.length or np.inf) / self.cell
        while started < len(starts) or len(front):
            progress.update(started / len(starts))
            cells, front, started = _descend(*ground, self._budgets, starts, started, front, loss, gain)
            passed.append(cells)
        for cells in passed:
            progress.check()
            self._budgets[:, 0][cells] = 0
        return np.concatenate(passed)

    def graded(
        self, sources: np.ndarray, rule: Rule, progress: Progress = SILENT, worst: np.ndarray | None = None
    ) -> np.ndarray:
        """The highest grade at which debris from the marked cells reaches each cell, or 0.

        Where some of them are marked as the `worst`, only those give the high grade.
        """
        grades = np.zeros(self._shape, np.uint8)
        for grade in GRADES:
            starts = worst if grade == HIGH and worst is not None else sources
            numbers = np.flatnonzero(np.pad(starts & self.valid, 1))
            share = progress.part((grade - 1) / len(GRADES), grade / len(GRADES))
            grades.ravel()[self.reach(numbers, rule.at_grade(grade), share)] = grade
        return grades[1:-1, 1:-1] * self.valid


@kernel
def _farthest(z: np.ndarray, width: int, source: np.ndarray, cells: np.ndarray) -> float:
    row, column = divmod(source[z[source].argmax()], width)
    most = 0
    for cell in cells:
        most = max(most, (cell // width - row) ** 2 + (cell % width - column) ** 2)
    return math.sqrt(most)


@kernel
def _descend(
    z: np.ndarray,
    turn: np.ndarray,
    steepest: np.ndarray,
    steps: np.ndarray,
    budgets: np.ndarray,
    starts: np.ndarray,
    started: int,
    waiting: np.ndarray,
    loss: float,
    gain: float,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Visit a chunk of cells in the order of their turns. `starts` and `waiting` hold turn << 32 | cell."""
    front = [key for key in waiting]  # noqa: C416 (numba infers the type from this form)
    passed = [np.int32(0) for _ in range(0)]
    while len(passed) < CHUNK:
        if started < len(starts) and (len(front) == 0 or starts[started] < front[0]):
            here = starts[started] & 0xFFFFFFFF
            started += 1
        elif len(front):
            here = heapq.heappop(front) & 0xFFFFFFFF
        else:
            break
        passed.append(np.int32(here))
        down = np.int64(steepest[here])
        if down == END:
            continue
        fall = (z[here] - z[here + steps[down]]) / _LENGTHS[down]
        for k in range(8):
            there = here + steps[k]
            drop = z[here] - z[there]
            head = budgets[here, 0] + drop - loss * _LENGTHS[k]
            if not (
                head >= _AT_REST and (drop > 0 or (drop == 0 and fall == 0 and turn[there] > turn[here]))
            ):
                continue
            aside = (
                np.sqrt(max(1 - (drop / _LENGTHS[k] / fall) ** 2, 0.0)) if fall else _SINES[(k - down) & 7]
            )
            leeway = budgets[here, 1] + (gain - (aside if k != down else 0.0)) * _LENGTHS[k]
            run = budgets[here, 2] - _LENGTHS[k]
            if leeway < 0 or run < 0:
                continue
            if budgets[there, 0] == 0:
                heapq.heappush(front, np.int64(turn[there]) << 32 | there)
                budgets[there, 1] = budgets[there, 2] = 0
            budgets[there, 0] = max(budgets[there, 0], head)
            budgets[there, 1] = max(budgets[there, 1], leeway)
            budgets[there, 2] = max(budgets[there, 2], run)
    return np.array(passed), np.array(front), started
