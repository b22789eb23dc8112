"""Four ways to cut a map into zones. All work on histograms of its values, so any size of map is quick."""

import numpy as np

LEVELS = 1000
EDGES = (np.arange(LEVELS + 1) / LEVELS).astype(np.float32)
LANDSLIDE_SHARES = (0.01, 0.04, 0.15, 0.30, 0.50)
"""Of the landslide area, from the lowest zone to the highest."""


def histogram(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    level = np.minimum(values * np.float32(LEVELS), LEVELS - 1).astype(np.intp)
    # Rounding must not put a value on the other side of an edge than `zone_of` does.
    level -= values < EDGES[level]
    level += values >= EDGES[level + 1]
    return np.bincount(np.minimum(level, LEVELS - 1), weights, LEVELS)


def find_breaks(zoning: str, count: int, cells: np.ndarray, landslide_area: np.ndarray) -> np.ndarray:
    """The `count - 1` values at which a higher zone begins, from histograms of cells and of landslide area."""
    even = np.arange(1, count) / count
    if zoning == "natural-breaks":
        return EDGES[_natural(cells, count)]
    if zoning == "quantile":
        return EDGES[_at_shares(cells, even)]
    if zoning == "landslide-share":
        return EDGES[_at_shares(landslide_area, np.cumsum(LANDSLIDE_SHARES)[:-1])]
    return nearest_edges(even)


def expected_shares(count: int) -> np.ndarray:
    """Of new landslides, above the start of each zone but the lowest. Five zones hold 4, 12, 20, 28 and 36%."""
    return 1 - (np.arange(1, count) / count) ** 2


def nearest_edges(values: np.ndarray) -> np.ndarray:
    return EDGES[np.round(values * LEVELS).astype(int)]


def zone_of(values: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    """From 1 upwards."""
    zones = np.ones(values.shape, np.uint8)
    for limit in breaks:
        zones += values >= limit
    return zones


def by_zone(counts: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    """A histogram summed over each zone."""
    return np.bincount(zone_of(EDGES[:-1], breaks) - 1, counts, len(breaks) + 1)


def _at_shares(counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    below = np.append(0, np.cumsum(counts)[:-1]) / counts.sum()
    return np.abs(below - shares[:, None]).argmin(axis=1)


def _natural(counts: np.ndarray, zones: int) -> np.ndarray:
    """Fisher's exact solution for the least variance within zones."""
    levels = EDGES[:-1].astype(float)
    weight, total, square = (np.append(0, np.cumsum(counts * levels**power)) for power in range(3))
    held = weight[None, :] - weight[:, None]
    with np.errstate(invalid="ignore", divide="ignore"):
        cost = square[None, :] - square[:, None] - (total[None, :] - total[:, None]) ** 2 / held
    cost[held <= 0] = 0
    cost[np.tril_indices(LEVELS + 1)] = np.inf
    best, starts = cost[0], []
    for _ in range(zones - 1):
        joined = best[:, None] + cost
        best = joined.min(axis=0)
        starts.append(joined.argmin(axis=0))
    ends = [LEVELS]
    for start in reversed(starts):
        ends.append(start[ends[-1]])
    return np.array(ends[:0:-1])
