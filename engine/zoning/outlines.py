"""Smooth outlines that still tile the area.

A corner between cells never leaves the square between their centres. So outlines cannot cross, and every cell's
centre stays in its own polygon. Where three zones meet, and along the edge of the DEM, corners stay put. Both
neighbours compute their common border alike, to the last bit.
"""

from itertools import pairwise

import numpy as np

from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.zoning.rules import EMPTY

CORNERS_AT_ONCE = 200_000
ROUNDS, LEEWAY = 12, 0.45
"""The leeway is in cells."""
STRAIGHT, THINNINGS = 0.012, 4
"""A vertex this near the line between its neighbours is dropped. All rounds together stay within the leeway left."""


def smooth_outlines(
    zones: np.ndarray, corners: np.ndarray, ring_starts: np.ndarray, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """From closed rings of (row, column) corners to such rings of fractions, each with their offsets."""
    framed, starts = np.pad(zones, 1, constant_values=EMPTY), ring_starts.astype(np.int64)
    firsts = np.unique(np.searchsorted(starts[:-1], range(0, len(corners), CORNERS_AT_ONCE), "right") - 1)

    def smooth(rings: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        own = starts[rings[0] : rings[1] + 1]
        places, offsets = _smooth(framed, corners[own[0] : own[-1]].astype(np.int64), own - own[0])
        return places.copy(), np.diff(offsets)

    places, counts = zip(
        *in_threads(smooth, list(pairwise([*firsts, len(starts) - 1])), progress), strict=True
    )
    return np.concatenate(places), np.append(0, np.cumsum(np.concatenate(counts)))


@kernel
def _smooth(zones: np.ndarray, corners: np.ndarray, ring_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = np.abs(corners[1:] - corners[:-1]).sum(axis=1)
    steps[ring_starts[1:-1] - 1] = 0
    found, offsets = np.empty((steps.sum() + len(ring_starts), 2)), np.zeros(len(ring_starts), np.int64)
    for ring in range(len(ring_starts) - 1):
        first, last = ring_starts[ring], ring_starts[ring + 1] - 1
        count = steps[first:last].sum()
        home, free, at = np.empty((count, 2), np.int64), np.empty(count, np.bool_), 0
        for corner in range(first, last):
            down, across = np.sign(corners[corner + 1] - corners[corner])
            for step in range(steps[corner]):
                row, column = corners[corner, 0] + step * down, corners[corner, 1] + step * across
                a, b, c, d = (
                    zones[row, column],
                    zones[row, column + 1],
                    zones[row + 1, column + 1],
                    zones[row + 1, column],
                )
                borders = int(a != b) + int(b != c) + int(c != d) + int(d != a)
                home[at, 0], home[at, 1], free[at] = row, column, borders == 2 and max(a, b, c, d) != EMPTY
                at += 1
        places = _relaxed(home, free)
        kept = _thinned(places, home, free)
        start = offsets[ring]
        found[start : start + len(kept)] = places[kept]
        found[start + len(kept)] = found[start]
        offsets[ring + 1] = start + len(kept) + 1
    return found[: offsets[-1]], offsets


@kernel
def _relaxed(home: np.ndarray, free: np.ndarray) -> np.ndarray:
    count, shift = len(home), np.zeros(home.shape)
    # A ring around a cell or two would shrink to nothing.
    leeway = LEEWAY if count > 8 or not free.all() else 0.15
    for _ in range(ROUNDS):
        before = shift.copy()
        for at in range(count):
            back, on = at - 1, at + 1 if at + 1 < count else 0
            for axis in range(2 if free[at] else 0):
                pull = (home[back, axis] + home[on, axis] - 2 * home[at, axis]) + (
                    before[back, axis] + before[on, axis]
                )
                shift[at, axis] = min(max(0.4 * before[at, axis] + 0.3 * pull, -leeway), leeway)
    return home + shift


@kernel
def _thinned(places: np.ndarray, home: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Which vertices to keep. The choice is the same in either direction, and wherever the ring starts."""
    kept = np.arange(len(places))
    for round_ in range(THINNINGS):
        count, stays = len(kept), np.ones(len(kept), np.bool_)
        turn = ((home[kept, 0] * 7919 + home[kept, 1] * 104_729 + round_) * 2_654_435_761) >> 7 & 0xFFFF
        for at in range(count):
            back, on = (at - 1) % count, (at + 1) % count
            if free[kept[at]] and turn[at] > turn[back] and turn[at] > turn[on]:
                here, one, other = places[kept[at]], places[kept[back]], places[kept[on]]
                twice_area = (one[0] - here[0]) * (other[1] - here[1]) - (other[0] - here[0]) * (
                    one[1] - here[1]
                )
                stays[at] = abs(twice_area) > STRAIGHT * np.hypot(one[0] - other[0], one[1] - other[1])
        kept = kept[stays]
    return kept
