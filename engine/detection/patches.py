"""Connected patches of cells over a threshold, and their outlines to a fraction of a cell."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.detection.change import VegetationChange
from engine.detection.pixels import CLOUD, EMPTY, WATER
from engine.kernels import kernel
from engine.progress import SILENT, Progress

SAMPLES = 32
# States of a cell. Below `_FRESH` it is outside, and holds the flags that masked it.
_FRESH, _SEEN, _TRACED = 16, 17, 18
_CELLS, _EDGES, _CLOUD_EDGES, _WATER_EDGES = range(4)


@dataclass(frozen=True)
class Patches:
    outlines: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    """`SAMPLES` cells spread through each patch."""
    beside_cloud: np.ndarray
    """The share of the outline that borders cloud."""
    waterside: np.ndarray
    """Sides of cells that border water, for each cell: 1 for a strip along a bank."""


def find_patches(
    change: VegetationChange, level: int, masks: int, least_cells: int, progress: Progress = SILENT
) -> Patches:
    """Patches of `least_cells` or more with a loss of `level` or more and no flag of `masks`.

    Holes under that size are closed.
    """
    grid = change.grid
    state = np.empty((grid.height + 2, grid.width + 2), "uint8")
    state[[0, -1]] = state[:, [0, -1]] = EMPTY
    _mark(change.loss, change.flags, level, masks | EMPTY, state)

    def scan(strip: slice) -> tuple[np.ndarray, np.ndarray]:
        facts, points, rings = _scan(state, change.loss, level, least_cells, strip.start, strip.stop)
        places = np.column_stack(grid.centres(*points.reshape(-1, 2).T))
        return facts.reshape(-1, 4 + SAMPLES), _polygons(places, *rings.reshape(-1, 2).T)

    found = [scan(strip) for strip, _ in progress.each(grid.blocks(256))]
    facts, outlines = (np.concatenate(parts) for parts in zip(*found, strict=True))
    rows, columns = np.divmod(facts[:, 4:], grid.width + 2)
    return Patches(
        outlines,
        rows - 1,
        columns - 1,
        facts[:, _CLOUD_EDGES] / facts[:, _EDGES],
        facts[:, _WATER_EDGES] / facts[:, _CELLS],
    )


def _polygons(points: np.ndarray, lengths: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Polygons from closed rings, each outer one followed by its holes, with the corners rounded."""
    if not lengths.size:
        return np.empty(0, object)
    ends = np.cumsum(lengths)
    starts = ends - lengths
    rounded = np.empty_like(points)
    rounded[1:-1] = (points[:-2] + 4 * points[1:-1] + points[2:]) / 6
    rounded[starts] = rounded[ends - 1] = (points[ends - 2] + 4 * points[starts] + points[starts + 1]) / 6
    offsets = np.append(0, ends), np.append(np.flatnonzero(outer), len(outer))
    polygons = shapely.from_ragged_array(shapely.GeometryType.POLYGON, rounded, offsets)
    # Rounding can cross the sides of a narrow neck; as traced, they never touch.
    if (crossed := ~shapely.is_valid(polygons)).any():
        polygons[crossed] = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets)[crossed]
    return polygons


@kernel
def _mark(loss: np.ndarray, flags: np.ndarray, level: int, masks: int, state: np.ndarray) -> None:
    for row in range(loss.shape[0]):
        losses, marks, states = loss[row], flags[row], state[row + 1, 1:]
        for i in range(losses.size):
            masked = marks[i] & masks
            states[i] = _FRESH if (losses[i] >= level) & (masked == 0) else masked


@kernel
def _scan(
    state: np.ndarray, loss: np.ndarray, level: int, least_cells: int, first: int, last: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The patches that begin in rows `first` to `last`: facts, points, and rings (length, outer)."""
    width, flat = state.shape[1], state.ravel()
    facts, rings, members, points = [0][:0], [0][:0], [0][:0], [0.0][:0]
    for seed in range((first + 1) * width, (last + 1) * width):
        if flat[np.uint64(seed)] != _FRESH:
            continue
        _flood(flat, width, seed, members)
        if len(members) < least_cells:
            continue
        edges = np.zeros(4, np.int64)
        edges[_CELLS] = len(members)
        # Every ring passes some cell's west side, and the outer ring that of the seed.
        for cell in members:
            if flat[cell] != _TRACED and flat[cell - 1] < _FRESH:
                start = len(points)
                enclosed = _trace(flat, loss, level, cell, points, edges)
                if cell == seed or enclosed >= least_cells:
                    rings.append((len(points) - start) // 2)
                    rings.append(int(cell == seed))
                else:
                    del points[start:]
        for count in edges:
            facts.append(int(count))
        for sample in range(SAMPLES):
            facts.append(members[(2 * sample + 1) * len(members) // (2 * SAMPLES)])
    return np.array(facts), np.array(points), np.array(rings)


@kernel
def _flood(flat: np.ndarray, width: int, seed: int, members: list[int]) -> None:
    members.clear()
    members.append(seed)
    flat[seed] = _SEEN
    done = 0
    while done < len(members):
        for middle in (members[done] - width, members[done], members[done] + width):
            for cell in range(middle - 1, middle + 2):
                if flat[cell] == _FRESH:
                    flat[cell] = _SEEN
                    members.append(cell)
        done += 1


@kernel
def _trace(
    flat: np.ndarray, loss: np.ndarray, level: int, start: int, points: list[float], edges: np.ndarray
) -> int:
    """Walk one ring from the west side of `start`, facing outwards. Returns the cells that it encloses."""
    width = loss.shape[1] + 2
    row, column, down, right = start // width, start % width, 0, -1
    first, enclosed = len(points), 0
    while True:
        cell = row * width + column
        beyond = flat[cell + down * width + right]
        edges[_EDGES] += 1
        edges[_CLOUD_EDGES] += beyond & CLOUD > 0
        edges[_WATER_EDGES] += beyond & WATER > 0
        enclosed += right * column + (right > 0)
        if right < 0:
            flat[cell] = _TRACED
        reach = 0.5
        if beyond == 0:
            inner, outer = float(loss[row - 1, column - 1]), float(loss[row - 1 + down, column - 1 + right])
            reach = min(max((inner - level + 0.5) / (inner - outer), 0.1), 0.9)
        points.append(row - 1 + reach * down)
        points.append(column - 1 + reach * right)

        on_down, on_right = right, -down
        if flat[cell + (down + on_down) * width + right + on_right] >= _FRESH:
            row, column, down, right = row + down + on_down, column + right + on_right, -on_down, -on_right
        elif flat[cell + on_down * width + on_right] >= _FRESH:
            row, column = row + on_down, column + on_right
        else:
            down, right = on_down, on_right
        if row * width + column == start and right < 0:
            points.append(points[first])
            points.append(points[first + 1])
            return abs(enclosed)
