"""Nearest places and compact clusters. SciPy has both, but takes longer to load than a model's regions to make."""

import numpy as np

from engine.kernels import kernel

RUN = 16
STARTS, SETTLED = 4, 1e-5
_SPACED_BITS = np.array([int(f"{step:b}", 4) for step in range(256)], np.uint16)


def nearest(known: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of x and y in `places`, the position of the nearest of the `known` and its distance."""
    known, places = (np.array(rows, float, order="C") for rows in (known, places))
    known_order, order = (
        _in_z_order(rows) if len(known) > 4 * RUN else np.arange(len(rows)) for rows in (known, places)
    )
    known, leaves = known.take(known_order, axis=0), 1 << ((len(known) - 1) // RUN).bit_length()
    positions, squared = np.empty(len(places), np.int64), np.empty(len(places))
    _search(known, _boxes(known, leaves), places, order, positions, squared)
    return known_order[positions], np.sqrt(squared)


def k_means(places: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """The tightest centres of a few starts; fewer than `count` if there are not so many distinct places."""
    middle, count = places.mean(axis=0), min(count, len(np.unique(places @ [1, 1j])))
    starts = (random.choice(len(places), count, replace=False) for _ in range(STARTS))
    return min((_settled(places - middle, rows) for rows in starts), key=lambda found: found[0])[1] + middle


def _settled(places: np.ndarray, rows: np.ndarray) -> tuple[float, np.ndarray]:
    """Lloyd's rounds, from centres at these `rows`. Returns the mean distance to a centre, and the centres."""
    centres, spread, least_gain = places[rows], np.inf, SETTLED * np.ptp(places)
    while True:
        cluster, distances = nearest(centres, places)
        sizes = np.bincount(cluster)
        sums = np.column_stack([np.bincount(cluster, along) for along in places.T])
        centres, before, spread = sums[sizes > 0] / sizes[sizes > 0, None], spread, distances.mean()
        if abs(before - spread) <= least_gain:
            return spread, centres


def _in_z_order(places: np.ndarray) -> np.ndarray:
    """An order in which neighbours mostly follow each other."""
    shifted = [along - along.min(initial=np.inf) for along in places.T]
    scale = 255 / (max(along.max(initial=0) for along in shifted) or 1)
    across, up = (_SPACED_BITS[(along * scale).astype(np.uint8)] for along in shifted)
    return np.argsort(2 * across + up, kind="stable")


@kernel
def _boxes(known: np.ndarray, leaves: int) -> np.ndarray:
    """Box 1 holds all the `known`, and box n holds boxes 2n and 2n + 1, down to the `leaves` of one run each."""
    boxes = np.empty((2 * leaves, 4))
    for box in range(2 * leaves - 1, 0, -1):
        for axis in range(2):
            if box < leaves:
                low = min(boxes[2 * box, axis], boxes[2 * box + 1, axis])
                high = max(boxes[2 * box, 2 + axis], boxes[2 * box + 1, 2 + axis])
            else:
                low, high = np.inf, -np.inf
                for value in known[(box - leaves) * RUN : (box - leaves + 1) * RUN, axis]:
                    low, high = min(low, value), max(high, value)
            boxes[box, axis], boxes[box, 2 + axis] = low, high
    return boxes


@kernel
def _search(
    known: np.ndarray,
    boxes: np.ndarray,
    places: np.ndarray,
    order: np.ndarray,
    positions: np.ndarray,
    squared: np.ndarray,
) -> None:
    best, leaves = 0, len(boxes) // 2
    for place in order:
        x, y = places[place, 0], places[place, 1]
        # The last place's nearest already rules out most boxes.
        limit, least, box = (known[best, 0] - x) ** 2 + (known[best, 1] - y) ** 2, np.inf, 1
        while box:
            across = max(boxes[box, 0] - x, x - boxes[box, 2], 0.0)
            along = max(boxes[box, 1] - y, y - boxes[box, 3], 0.0)
            if across**2 + along**2 <= min(limit, least):
                if box < leaves:
                    box *= 2
                    continue
                for other in range((box - leaves) * RUN, min((box - leaves + 1) * RUN, len(known))):
                    gap = (known[other, 0] - x) ** 2 + (known[other, 1] - y) ** 2
                    best, least = (other, gap) if gap < least else (best, least)
            while box % 2:
                box //= 2
            box += box > 0
        positions[place], squared[place] = best, least
