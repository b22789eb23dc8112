"""A way across level ground: towards its outlets and away from its banks (Garbrecht and Martz).

Distances are measured nearly as the crow flies. Counted in cells, they would draw flow into straight
streaks along rows and diagonals.
"""

import numpy as np

from engine.kernels import kernel
from engine.progress import Progress
from engine.terrain.frame import CHUNK, full, spans

_OFF_FLAT = -1e6
_LEAST_DROP = 0.05
_ROOT_2 = 2**0.5


def drain_flats(
    z: np.ndarray, steps: np.ndarray, flats: np.ndarray, receivers: np.ndarray, progress: Progress
) -> np.ndarray:
    """Set the `receivers` of the cells listed in `flats`, and return the made-up relief they run down."""
    is_flat = np.zeros(len(z), np.bool_)
    is_flat[flats] = True
    on_bank = np.zeros(len(flats), np.bool_)
    for first, last in progress.part(0, 0.2).each(spans(0, len(flats))):
        _find_rims(z, steps, is_flat, flats[first:last], receivers, on_bank[first:last])
    outlets = flats[receivers[flats] > 0]
    # One grid holds both distances in turn, and then the relief.
    relief = full(len(z), 0, np.float32, progress)
    order = _distances(outlets, is_flat, steps, relief, progress.part(0.2, 0.5))
    from_outlet, relief[order], is_flat[order] = relief[order], 0, True
    _distances(flats[on_bank], is_flat, steps, relief, progress.part(0.5, 0.8))
    from_bank = relief[order]
    del is_flat
    relief.fill(_OFF_FLAT)
    for first, last in progress.part(0.8, 0.9).each(spans(0, len(order))):
        _shape_relief(order[first:last], steps, from_outlet[first:last], from_bank[first:last], relief)
    for first, last in progress.part(0.9, 1).each(spans(0, len(flats))):
        _point_down_relief(flats[first:last], steps, relief, receivers)
    return relief


def _distances(
    seeds: np.ndarray, waiting: np.ndarray, steps: np.ndarray, distance: np.ndarray, progress: Progress
) -> np.ndarray:
    """Set the `distance` through `waiting` cells, from 1 at the seeds. Returns the order of arrival."""
    queue = np.empty(np.count_nonzero(waiting), np.int32)
    queue[: len(seeds)], distance[seeds], waiting[seeds] = seeds, 1, False
    head, tail = 0, len(seeds)
    while head < tail:
        progress.update(head / len(queue))
        head, tail = _advance_front(queue, head, tail, steps, waiting, distance)
    return queue[:tail]


@kernel
def _find_rims(
    z: np.ndarray,
    steps: np.ndarray,
    is_flat: np.ndarray,
    cells: np.ndarray,
    receivers: np.ndarray,
    on_bank: np.ndarray,
) -> None:
    for i in range(len(cells)):
        here = cells[i]
        exits, bank = 0, False
        for k in range(8):
            there = np.uint64(here + steps[k])
            exits |= ((z[there] == z[here]) & (not is_flat[there])) << k
            bank |= z[there] > z[here]
        receivers[here], on_bank[i] = exits, bank


@kernel
def _advance_front(
    queue: np.ndarray, head: int, tail: int, steps: np.ndarray, waiting: np.ndarray, distance: np.ndarray
) -> tuple[int, int]:
    stop = head + CHUNK
    while head < min(tail, stop):
        here = queue[head]
        head += 1
        for k in range(8):
            there = np.uint64(here + steps[k])
            if waiting[there]:
                waiting[there] = False
                queue[tail] = there
                tail += 1
        if distance[here] > 0:
            continue
        nearest = np.inf
        for k in range(1, 8, 2):
            corner = distance[here + steps[k]]
            if corner > 0:
                nearest = min(nearest, corner + _ROOT_2)
        for k in range(0, 8, 2):
            side = distance[here + steps[k]]
            if side > 0:
                # A straight front that passed a corner before this side arrives at a slant, and sooner.
                lead = 0.0
                for corner in (distance[here + steps[k + 1]], distance[here + steps[(k + 7) & 7]]):
                    if corner > 0:
                        lead = max(lead, min(side - corner, 1 / _ROOT_2))
                nearest = min(nearest, side + np.sqrt(1 - lead * lead))
        distance[here] = nearest
    return head, tail


@kernel
def _shape_relief(
    order: np.ndarray, steps: np.ndarray, from_outlet: np.ndarray, from_bank: np.ndarray, relief: np.ndarray
) -> None:
    for index, here in enumerate(order):
        height = 2 * from_outlet[index] - from_bank[index]
        if from_outlet[index] > 1:
            # Staying above a cell that already drains rules out new pits.
            lowest = np.inf
            for k in range(8):
                other = relief[here + steps[k]]
                lowest = min(lowest, other if other > _OFF_FLAT else np.inf)
            height = max(height, lowest + _LEAST_DROP)
        relief[here] = height


@kernel
def _point_down_relief(
    cells: np.ndarray, steps: np.ndarray, relief: np.ndarray, receivers: np.ndarray
) -> None:
    for here in cells:
        if receivers[here] == 0:
            lower = 0
            for k in range(8):
                other = relief[here + steps[k]]
                lower |= ((other > _OFF_FLAT) & (other < relief[here])) << k
            receivers[here] = lower
