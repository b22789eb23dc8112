"""The ground under each outline, sampled on a lattice of its own, so that one below a cell has values too.

Places and areas are in the DEM's cells, counted from its top left corner.
"""

import math

import numpy as np

from engine.kernels import kernel
from engine.terrain.paths import root
from engine.terrain.subcell import coverage, interpolate

FEWEST_NODES, MOST_NODES, LARGEST_FRAME = 25, 20_000, 250_000
ON_DEM, TOP, BOTTOM, SLOPE, STEEPEST, ASPECT, LENGTH, DIVERGENCE = range(8)
FACTS = 8
ROW, COLUMN, CELLS, HEIGHT, EAST, NORTH = range(6)
"""Of a node: its place in the lattice, the area it stands for, and the fall per metre to the east and north."""

LEAST_SIDE_SHARE = 0.15
LEAST_SIDE_CELLS = 4.0
LEAST_RIDGE_METRES = 5.0
"""Each side of a ridge is this large, and falls this far from the pass between the two."""


@kernel
def survey_outlines(
    xy: np.ndarray,
    ring_starts: np.ndarray,
    first_rings: np.ndarray,
    areas: np.ndarray,
    dem: np.ndarray,
    cell: float,
    find_ridges: bool,
) -> np.ndarray:
    facts = np.full((len(areas), FACTS), np.nan)
    for index in range(len(areas)):
        starts = ring_starts[first_rings[index] : first_rings[index + 1] + 1]
        corners, found = xy[starts[0] : starts[-1]], facts[index]
        nodes, on_dem, _, _, spacing = lay_lattice(corners, starts - starts[0], areas[index], dem, cell)
        found[ON_DEM] = on_dem
        if not len(nodes):
            continue
        top, bottom = -np.inf, np.inf
        for height in interpolate(dem, corners[:, 0].copy(), corners[:, 1].copy()):
            if not math.isnan(height):
                top, bottom = max(top, height), min(bottom, height)
        cells = slopes = steepest = east = north = 0.0
        for node in nodes:
            # The middle of a node on the rim may lie outside.
            if node[CELLS] > 0.999 * spacing**2 or top < bottom:
                top, bottom = max(top, node[HEIGHT]), min(bottom, node[HEIGHT])
            slope = math.degrees(math.atan(math.sqrt(node[EAST] ** 2 + node[NORTH] ** 2)))
            cells, slopes, steepest = cells + node[CELLS], slopes + node[CELLS] * slope, max(steepest, slope)
            east, north = east + node[CELLS] * node[EAST], north + node[CELLS] * node[NORTH]
        found[TOP], found[BOTTOM], found[SLOPE], found[STEEPEST] = top, bottom, slopes / cells, steepest
        fall = math.hypot(east, north)
        if fall > 1e-9 * cells:
            first, last = np.inf, -np.inf
            for corner in corners:
                along = (corner[0] * east - corner[1] * north) / fall
                first, last = min(first, along), max(last, along)
            found[ASPECT], found[LENGTH] = math.degrees(math.atan2(east, north)) % 360, (last - first) * cell
        if find_ridges and cells >= 2 * LEAST_SIDE_CELLS:
            found[DIVERGENCE] = two_sides(nodes)[0]
    return facts


@kernel
def lay_lattice(
    corners: np.ndarray, ring_starts: np.ndarray, area: float, dem: np.ndarray, cell: float
) -> tuple[np.ndarray, float, float, float, float]:
    """The nodes that have heights, their share of the outline, and the lattice's left, top and spacing."""
    left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
    for corner in corners:
        left, right = min(left, corner[0]), max(right, corner[0])
        top, bottom = min(top, corner[1]), max(bottom, corner[1])
    spacing = max(
        min(1.0, math.sqrt(area / FEWEST_NODES)),
        math.sqrt(area / MOST_NODES),
        max(right - left, bottom - top) / math.sqrt(LARGEST_FRAME),
    )
    left, top, placed = left - spacing, top - spacing, np.empty_like(corners)
    for index, corner in enumerate(corners):
        placed[index, 0], placed[index, 1] = (corner[0] - left) / spacing, (corner[1] - top) / spacing
    cover = coverage(
        placed, ring_starts, int((bottom - top) / spacing) + 2, int((right - left) / spacing) + 3
    )
    least, whole, known, count = 1e-9 * min(1.0, area / spacing**2), 0.0, 0.0, 0
    nodes = np.empty((cover.size, 6))
    # Each node, and the places a cell to its west, east, north and south.
    x, y = np.empty(5 * cover.size), np.empty(5 * cover.size)
    for row in range(cover.shape[0]):
        for column in range(cover.shape[1]):
            share, across, down = (
                cover[row, column],
                left + (column + 0.5) * spacing,
                top + (row + 0.5) * spacing,
            )
            if share <= least:
                continue
            whole += share
            inside = 0 <= down < dem.shape[0] and 0 <= across < dem.shape[1]
            if inside and not math.isnan(dem[int(down), int(across)]):
                nodes[count, ROW], nodes[count, COLUMN], nodes[count, CELLS] = row, column, share * spacing**2
                for place, (east, south) in enumerate(((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))):
                    x[5 * count + place], y[5 * count + place] = across + east, down + south
                known, count = known + share, count + 1
    z = interpolate(dem, x[: 5 * count], y[: 5 * count])
    for node in range(count):
        at = 5 * node
        nodes[node, HEIGHT] = z[at]
        nodes[node, EAST] = _fall(z[at + 1], z[at], z[at + 2]) / cell
        nodes[node, NORTH] = _fall(z[at + 4], z[at], z[at + 3]) / cell
    return nodes[:count], known / whole if count else 0.0, left, top, spacing


@kernel
def _fall(behind: float, here: float, ahead: float) -> float:
    if math.isnan(behind):
        return 0.0 if math.isnan(ahead) else here - ahead
    return behind - here if math.isnan(ahead) else (behind - ahead) / 2


@kernel
def two_sides(nodes: np.ndarray) -> tuple[float, np.ndarray]:
    """The widest angle at which two parts drain away from each other, and which nodes go with the first."""
    basin = _basins(nodes)
    sums, cells = np.zeros_like(nodes), 0.0
    for index, node in enumerate(nodes):
        cells += node[CELLS]
        sums[basin[index], CELLS] += node[CELLS]
        for value in (ROW, COLUMN, EAST, NORTH):
            sums[basin[index], value] += node[CELLS] * node[value]
    least = max(LEAST_SIDE_CELLS, LEAST_SIDE_SHARE * cells)
    large = [own for own in range(len(nodes)) if sums[own, CELLS] >= least]
    widest = first = second = 0.0
    for a in large:
        for b in large:
            one, other = math.atan2(sums[a, EAST], sums[a, NORTH]), math.atan2(sums[b, EAST], sums[b, NORTH])
            east = sums[a, COLUMN] / sums[a, CELLS] - sums[b, COLUMN] / sums[b, CELLS]
            north = sums[b, ROW] / sums[b, CELLS] - sums[a, ROW] / sums[a, CELLS]
            parting = (math.sin(one) - math.sin(other)) * east + (math.cos(one) - math.cos(other)) * north
            angle = math.degrees(math.acos(math.cos(one - other)))
            if parting > 0 and angle > widest:
                widest, first, second = angle, one, other
    side = np.zeros(len(nodes))
    if widest:
        for index, own in enumerate(basin):
            bearing = math.atan2(sums[own, EAST], sums[own, NORTH])
            side[index] = math.cos(bearing - first) > math.cos(bearing - second)
    return widest, side


@kernel
def _basins(nodes: np.ndarray) -> np.ndarray:
    """The lowest node to which each drains without leaving the outline. Shallow hollows spill over."""
    z, width = nodes[:, HEIGHT].copy(), 0
    for column in nodes[:, COLUMN]:
        width = max(width, int(column) + 2)
    flooded = np.full((int(nodes[-1, ROW]) + 2, width), -1, np.int64)
    outlet = np.arange(len(z))
    for node in np.argsort(z):
        row, column, steepest = int(nodes[node, ROW]), int(nodes[node, COLUMN]), -1.0
        for down in range(-1, 2):
            for across in range(-1, 2):
                beside = flooded[row + down, column + across]
                if beside < 0:
                    continue
                low, high = root(outlet, beside), root(outlet, node)
                if z[low] > z[high]:
                    low, high = high, low
                if z[node] - z[high] < LEAST_RIDGE_METRES:
                    outlet[high] = low
                fall = (z[node] - z[beside]) / math.sqrt(down * down + across * across)
                if fall > steepest:
                    steepest = fall
                    outlet[node] = root(outlet, beside)
        flooded[row, column] = node
    for node in range(len(z)):
        outlet[node] = root(outlet, node)
    return outlet
