"""Mountains in balance with their rivers.

Every cell stands above the cell it drains to by a slope that falls with catchment area (Flint's law). Solving
that, draining the new surface and solving again grows branching valleys; each finer grid adds tributaries.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.example.fields import noise, ramp
from engine.grid import Grid

ROCKS = ("Alluvium", "Mudstone", "Sandstone", "Schist", "Granite")
_STEEPNESS = np.array([0.6, 0.76, 1.0, 0.92, 1.1])
_NEIGHBOURS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]
_HALVINGS = 4
_OUTLET_HEIGHT = 340


@dataclass(frozen=True)
class Landscape:
    grid: Grid
    elevation: np.ndarray
    slope: np.ndarray
    """Degrees."""
    catchment: np.ndarray
    """Square metres."""
    above_river: np.ndarray
    """Metres above the river that the cell drains to."""
    rock: np.ndarray
    """Indexes `ROCKS`."""


def make_landscape(random: np.random.Generator, grid: Grid) -> Landscape:
    step = 2**_HALVINGS
    shape = ((grid.height // step + 1) * step + 1, (grid.width // step + 1) * step + 1)
    rock = _bedrock(random, shape)
    steepness = ndimage.gaussian_filter(_STEEPNESS[rock], 6) * np.exp(
        0.13 * noise(random, shape, 120, 2.5) + 0.12 * noise(random, shape, 12), dtype=float
    )
    height, receiver, catchment = _erode(random, steepness, grid.cell)

    rivers = catchment > min(1.2e6, grid.size * grid.cell**2 / 8)
    river_of = _ends(np.where(rivers.ravel(), np.arange(rivers.size), receiver))
    above = height - height.ravel()[river_of].reshape(shape)
    fill = ndimage.gaussian_filter(
        np.minimum(9 * (catchment.ravel()[river_of] / 1e6) ** 0.5, 34).reshape(shape), 5
    )
    valley_floor = 0.9 * np.minimum(above, fill)
    rock[ndimage.gaussian_filter(above - valley_floor, 1.5) < 5] = 0
    height = ndimage.gaussian_filter(height - valley_floor, 1.1, mode="nearest")

    # Bending the whole country hides the eight directions in which water crosses a grid.
    bent = np.indices(grid.shape) + step // 2 + [3.2 * noise(random, grid.shape, 28, 3.2) for _ in range(2)]

    def bend(field: np.ndarray, order: int) -> np.ndarray:
        return ndimage.map_coordinates(field, bent, order=order, mode="mirror")

    elevation = _OUTLET_HEIGHT + bend(height, 2)
    above_river = bend(above - valley_floor, 1)
    elevation += 0.45 * noise(random, grid.shape, 4, 2.2) * ramp(above_river, 0, 25)
    slope = np.degrees(np.arctan(np.hypot(*np.gradient(elevation, grid.cell))))
    return Landscape(grid, elevation.astype("float32"), slope, bend(catchment, 0), above_river, bend(rock, 0))


def _bedrock(random: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Folded beds that strike north-east, and a granite that cuts them."""
    south, east = np.indices(shape) / np.array(shape)[:, None, None]
    across = 0.55 * south + 0.45 * east + 0.035 * noise(random, shape, shape[1] / 5, 2.6)
    rock = np.array([3, 2, 1, 2, 3, 1, 2])[np.digitize(across, [0.24, 0.35, 0.47, 0.56, 0.7, 0.83])]
    rock[np.hypot(south - 0.12, east - 0.78) + 0.03 * noise(random, shape, shape[1] / 8, 2.6) < 0.22] = 4
    return rock


def _erode(
    random: np.random.Generator, steepness: np.ndarray, cell: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Heights, the flat index of the cell that each drains to, and catchment areas."""
    rows, columns = np.indices(steepness[:: 2**_HALVINGS, :: 2**_HALVINGS].shape)
    height = np.hypot(rows - round(0.62 * rows.max()), columns)
    for halvings in range(_HALVINGS, -1, -1):
        local, spacing = steepness[:: 2**halvings, :: 2**halvings], cell * 2**halvings
        if halvings > 2:
            # Chance obstacles make the main rivers wind.
            local = local * np.exp(0.35 * (halvings - 2) * noise(random, local.shape, 4), dtype=float)
        for _ in range((2, 5, 8, 12, 30)[halvings]):
            receiver, run = _drain(random, height)
            catchment = _accumulate(receiver).reshape(height.shape) * spacing**2
            slope = local * 0.66 * (1 + catchment / 60_000) ** -0.72
            height = _sum_downstream(receiver, (slope * run * spacing).ravel()).reshape(height.shape)
        if halvings:
            height = _refine(height, receiver)
    return height, receiver, catchment


def _drain(random: np.random.Generator, height: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A lower neighbour for every cell but the outlet, steeper ones more often, and the distance to it."""
    height = height.astype("float32")
    rows, columns = height.shape
    padded = np.pad(height, 1, constant_values=np.inf)
    best, shift, run = np.zeros_like(height), np.zeros(height.shape, int), np.zeros_like(height)
    for row, column in _NEIGHBOURS:
        distance = float(np.hypot(row, column))
        fall = (height - padded[1 + row : 1 + row + rows, 1 + column : 1 + column + columns]) / distance
        fall *= 1 + 0.8 * random.random(height.shape, dtype="float32")
        steeper = fall > best
        best = np.maximum(best, fall)
        shift, run = np.where(steeper, row * columns + column, shift), np.where(steeper, distance, run)
    return np.arange(height.size) + shift.ravel(), run


def _ends(receiver: np.ndarray) -> np.ndarray:
    while not np.array_equal(further := receiver[receiver], receiver):
        receiver = further
    return receiver


def _accumulate(receiver: np.ndarray) -> np.ndarray:
    """Cells upstream of each. Every pass reaches twice as far, so a dozen do without a compiled loop."""
    beyond = receiver.size
    reach = np.append(np.where(receiver == np.arange(beyond), beyond, receiver), beyond)
    cells = np.ones(beyond + 1)
    while reach.min() < beyond:
        cells += np.bincount(reach, cells, beyond + 1)
        reach = reach[reach]
    return cells[:-1]


def _sum_downstream(receiver: np.ndarray, rise: np.ndarray) -> np.ndarray:
    while (further := rise[receiver]).any():
        rise, receiver = rise + further, receiver[receiver]
    return rise


def _refine(height: np.ndarray, receiver: np.ndarray) -> np.ndarray:
    """Put a cell between each two, with no dam across a valley and no new pit."""
    shape = (2 * height.shape[0] - 1, 2 * height.shape[1] - 1)
    fine = ndimage.map_coordinates(height, np.indices(shape) / 2, order=1)
    rows, columns = np.divmod(np.arange(height.size), height.shape[1])
    flat = height.ravel()
    np.minimum.at(fine, (rows + rows[receiver], columns + columns[receiver]), (flat + flat[receiver]) / 2)
    return fine
