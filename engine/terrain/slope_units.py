"""Slope units: hillsides between ridges and streams that each face one way.

The slopes are cut into small half-basins, and neighbours that face alike are merged. Every rule looks at two
neighbours only, so ground elsewhere in the DEM has no say.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from engine.grid import Block, Grid
from engine.kernels import kernel
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.flow import drain
from engine.terrain.frame import framed, spans
from engine.terrain.half_basins import StreamCells, half_basins
from engine.terrain.surface import derivatives

SMALLEST_AREA, SMALLEST_CELLS = 20_000.0, 20
"""By default no unit has fewer m² or cells."""
HOLE = 0.5
"""Of that default. Smaller level ground that the slopes enclose belongs to them."""
PLAIN_SLOPE, PLAIN_TILT = 10.0, 2.0
"""In degrees. A unit whose cells, and which as a whole, slope less is a plain with a pit in it or rough with noise."""
RIVER_BORDER = 0.05
"""What a border along a river counts for, so that even banks that face alike stay apart."""
SIZE_COST = 0.04
"""The circular variance that a merger is charged in any case, which limits the units of an even slope."""

# In areas of the smallest unit:
STREAM, RIVER = 0.5, 25.0
"""The catchments at which they start."""
FRAGMENT = 0.1
"""A smaller patch is no half-basin, but what the cells left of one."""

# In sides of a square of that area:
HIGHEST_COST = 0.11
"""Of a merger, as in `_costs`."""
LEAST_WIDTH = 0.5
"""Twice a unit's area over its borders with others. A narrower one is a sliver."""


@dataclass(frozen=True)
class Totals:
    """Sums over the cells of each unit. Entry 0 is the ground without one."""

    cells: np.ndarray
    facing_cells: np.ndarray
    """Those that have an aspect."""
    facing: np.ndarray
    """Aspects as unit vectors: north + 1j * east, with the top of the grid for north."""
    slope: np.ndarray

    @classmethod
    def of(cls, units: np.ndarray, dem: np.ndarray, cell: float, progress: Progress = SILENT) -> Totals:
        def measure(block: Block) -> tuple[np.ndarray, ...]:
            found = derivatives(framed(dem, block), cell)
            return tuple(values[1:-1, 1:-1] for values in (found.northness, found.eastness, found.slope))

        blocks, sums = _blocks(dem), np.zeros((units.max() + 1, 5))
        for block, found in zip(blocks, in_threads(measure, blocks, progress), strict=True):
            _add_cells(units[block], *found, sums)
        return cls(sums[:, 0], sums[:, 1], sums[:, 2] + 1j * sums[:, 3], sums[:, 4])

    def merged(self, into: np.ndarray) -> Totals:
        def summed(values: np.ndarray) -> np.ndarray:
            return np.bincount(into, values)

        facing = summed(self.facing.real) + 1j * summed(self.facing.imag)
        return Totals(summed(self.cells), summed(self.facing_cells), facing, summed(self.slope))

    @property
    def mean_slopes(self) -> np.ndarray:
        """In degrees, of each unit from 1 on."""
        return self.slope[1:] / self.cells[1:]

    @property
    def circular_variances(self) -> np.ndarray:
        """Of the aspect in each unit from 1 on: 0 where all cells face one way, 1 where no way prevails."""
        return np.maximum(1 - np.abs(self.facing[1:]) / np.maximum(self.facing_cells[1:], 1), 0)

    @property
    def circular_variance(self) -> float:
        """The units' mean, weighted by area."""
        return float(np.average(self.circular_variances, weights=self.cells[1:]))


def smallest_area_for(cell: float, wanted: float | None = None) -> float:
    """In m². Coarse cells raise it, since a few cells show no hillside."""
    return max(wanted or SMALLEST_AREA, SMALLEST_CELLS * cell**2)


def slope_units(
    dem: np.ndarray, cell: float, can_fail: np.ndarray, smallest_area: float, progress: Progress = SILENT
) -> tuple[np.ndarray, Totals]:
    """Each cell's unit, from 1 in the order of their first cells, or 0. A unit's cells join by their sides."""
    smallest = smallest_area / cell**2
    slopes = _tidied(can_fail, dem, HOLE * smallest_area_for(cell) / cell**2, progress.part(0, 0.1))
    drainage = drain(dem, progress.part(0.1, 0.5))
    streams, rivers = (
        StreamCells.of(drainage, slopes, STREAM * smallest),
        drainage.channel_cells >= RIVER * smallest,
    )
    del drainage
    patches = half_basins(streams, slopes, progress.part(0.5, 0.7))
    totals = Totals.of(patches, dem, cell, progress.part(0.7, 0.75))
    borders = _borders(patches, rivers, len(totals.cells), progress.part(0.75, 0.8))
    unit_of = _merge(totals, borders, smallest, progress.part(0.8, 1))
    merged = totals.merged(unit_of)
    tilts = merged.mean_slopes * (1 - merged.circular_variances)
    is_plain = (merged.mean_slopes < PLAIN_SLOPE) & (tilts < PLAIN_TILT)
    kept = np.append(False, (merged.cells[1:] >= smallest) & ~is_plain)
    unit_of = (np.cumsum(kept) * kept).astype(np.int32)[unit_of]
    for block in progress.quiet().each(_blocks(dem)):
        patches[block] = unit_of[patches[block]]
    return patches, totals.merged(unit_of)


def _blocks(dem: np.ndarray) -> list[Block]:
    return list(Grid(0, 0, 1, dem.shape[1], dem.shape[0]).blocks(256, 1024))


def _tidied(can_fail: np.ndarray, dem: np.ndarray, hole_cells: float, progress: Progress) -> np.ndarray:
    """Without water, which can stand above lower ground too, and without threads and pinholes."""
    level = np.empty(dem.shape, bool)
    for block in progress.part(0, 0.3).each(_blocks(dem)):
        heights = framed(dem, block)
        sides = heights[:-2, 1:-1], heights[2:, 1:-1], heights[1:-1, :-2], heights[1:-1, 2:]
        level[block] = np.all([side == dem[block] for side in sides], axis=0)
    # Heights in whole metres leave level treads on a gentle slope, which are no water.
    slopes = np.pad(can_fail & ~_large_patches(level, hole_cells), 1)
    progress.update(0.6)
    squares = slopes[:-1, :-1] & slopes[1:, :-1] & slopes[:-1, 1:] & slopes[1:, 1:]
    slopes = squares[:-1, :-1] | squares[1:, :-1] | squares[:-1, 1:] | squares[1:, 1:]
    return ~_large_patches(~slopes, hole_cells) & ~np.isnan(dem)


def _large_patches(marked: np.ndarray, least_cells: float) -> np.ndarray:
    patches = ndimage.label(marked)[0]
    return (np.bincount(patches[marked], minlength=1) >= least_cells)[patches]


def _borders(patches: np.ndarray, rivers: np.ndarray, count: int, progress: Progress) -> sparse.coo_array:
    """The length, in cells, of the border between each two patches."""
    found = []
    for top, bottom in progress.each(spans(0, len(patches), 256)):
        for one, two in (
            (np.s_[top:bottom, :-1], np.s_[top:bottom, 1:]),
            (np.s_[max(top - 1, 0) : bottom - 1], np.s_[max(top, 1) : bottom]),
        ):
            meet = (patches[one] != patches[two]) & (patches[one] > 0) & (patches[two] > 0)
            lengths = np.where((rivers[one] | rivers[two])[meet], RIVER_BORDER, 1)
            pairs = _summed(patches[one][meet], patches[two][meet], lengths, count)
            found.append((pairs.row, pairs.col, pairs.data))
    ones, twos, lengths = map(np.concatenate, zip(*found, strict=True))
    return _summed(ones, twos, lengths, count)


def _summed(one: np.ndarray, two: np.ndarray, lengths: np.ndarray, count: int) -> sparse.coo_array:
    """Each pair of neighbours once."""
    apart = one != two
    pairs = np.minimum(one, two)[apart], np.maximum(one, two)[apart]
    return sparse.csr_array((lengths[apart], pairs), (count, count)).tocoo()


def _merge(totals: Totals, borders: sparse.coo_array, smallest: float, progress: Progress) -> np.ndarray:
    """The unit of each patch. Fragments join a neighbour first, then like joins like, and then scraps and slivers."""
    unit_of = np.arange(len(totals.cells))
    side = smallest**0.5
    stages = (FRAGMENT * smallest, 0, 0), (0, 0, HIGHEST_COST * side), (smallest, LEAST_WIDTH * side, 0)
    for least_cells, least_width, highest_cost in progress.each(stages):
        while True:
            progress.check()
            one, two, count = borders.row, borders.col, len(totals.cells)
            costs = _costs(totals, borders)
            best = _cheapest(one, two, costs, count)
            for_one, for_two = (best[unit] == np.arange(len(costs)) for unit in (one, two))
            around = np.bincount(one, borders.data, count) + np.bincount(two, borders.data, count)
            is_small = (totals.cells < least_cells) | (2 * totals.cells < least_width * around)
            joins = (
                for_one & is_small[one] | for_two & is_small[two] | for_one & for_two & (costs < highest_cost)
            )
            if not joins.any():
                break
            links = sparse.coo_array((joins[joins], (one[joins], two[joins])), (count, count))
            count, into = connected_components(links, directed=False)
            totals, unit_of = totals.merged(into), into[unit_of]
            borders = _summed(into[one], into[two], borders.data, count)
    return unit_of


def _costs(totals: Totals, borders: sparse.coo_array) -> np.ndarray:
    """The area times circular variance that a merger adds, for each cell of border that it removes."""
    one, two, aligned = borders.row, borders.col, np.abs(totals.facing)
    added = aligned[one] + aligned[two] - np.abs(totals.facing[one] + totals.facing[two])
    return (added + SIZE_COST / (1 / totals.cells[one] + 1 / totals.cells[two])) / borders.data


@kernel
def _cheapest(one: np.ndarray, two: np.ndarray, costs: np.ndarray, count: int) -> np.ndarray:
    """For each unit, the first of its borders that costs least."""
    best = np.full(count, -1)
    for border in range(len(costs)):
        for unit in (one[border], two[border]):
            if best[unit] < 0 or costs[border] < costs[best[unit]]:
                best[unit] = border
    return best


@kernel
def _add_cells(
    units: np.ndarray, north: np.ndarray, east: np.ndarray, slope: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(units.shape[0]):
        for column in range(units.shape[1]):
            unit = units[row, column]
            if unit:
                sums[unit, 0] += 1
                sums[unit, 1] += slope[row, column] > 0
                sums[unit, 2] += north[row, column]
                sums[unit, 3] += east[row, column]
                sums[unit, 4] += slope[row, column]
