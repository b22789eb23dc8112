"""A fine mesh of cells over one outline, and the operations that stay inside it.

A mesh is a list of cells with a table of each one's four neighbours (-1 where there is none), so that
nothing spreads across the ground between two arms of a landslide.
"""

import math

import numpy as np

from engine.kernels import kernel

WEST, EAST, NORTH, SOUTH = range(4)
_CELL = (1 << 20) - 1


@kernel
def connected_cells(cover: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, columns and neighbours of the covered cells, with a bridge to each detached piece."""
    height, width = cover.shape
    least = 1e-6 * cover.max()
    index = np.full(height * width, -1, np.int32)
    flat = cover.ravel()
    covered = np.flatnonzero(flat > least)
    gap = np.full(len(covered), np.inf)
    nearest = np.zeros(len(covered), np.int64)
    cells = [covered[0]]
    index[covered[0]] = 0
    steps = (-1, 1, -width, width)
    grown = measured = 0
    while True:
        while grown < len(cells):
            for step in steps:
                beside = cells[grown] + step
                if index[beside] < 0 and flat[beside] > least:
                    index[beside] = len(cells)
                    cells.append(beside)
            grown += 1
        closest = -1
        for other in range(len(covered)):
            if index[covered[other]] >= 0:
                continue
            row, column = divmod(covered[other], width)
            for joined in range(measured, len(cells)):
                distance = (cells[joined] // width - row) ** 2 + (cells[joined] % width - column) ** 2
                if distance < gap[other]:
                    gap[other], nearest[other] = distance, cells[joined]
            if closest < 0 or gap[other] < gap[closest]:
                closest = other
        if closest < 0:
            break
        measured = len(cells)
        at, goal = nearest[closest], covered[closest]
        while at != goal:
            down, across = goal // width - at // width, goal % width - at % width
            at += np.sign(down) * width if abs(down) > abs(across) else np.sign(across)
            if index[at] < 0:
                index[at] = len(cells)
                cells.append(at)
    rows, columns = np.empty(len(cells), np.int64), np.empty(len(cells), np.int64)
    neighbours = np.empty((len(cells), 4), np.int32)
    for number, cell in enumerate(cells):
        rows[number], columns[number] = divmod(cell, width)
        for side in range(4):
            neighbours[number, side] = index[cell + steps[side]]
    return rows, columns, neighbours


@kernel
def fill_gaps(values: np.ndarray, neighbours: np.ndarray) -> None:
    """Give each cell without a value that of the nearest cell with one."""
    known = list(np.flatnonzero(~np.isnan(values)))
    done = 0
    while done < len(known):
        for beside in neighbours[known[done]]:
            if beside >= 0 and math.isnan(values[beside]):
                values[beside] = values[known[done]]
                known.append(np.int64(beside))
        done += 1


@kernel
def smooth(values: np.ndarray, neighbours: np.ndarray, passes: int) -> np.ndarray:
    values, spare = values.copy(), values.copy()
    for _ in range(passes):
        for cell in range(len(values)):
            total = values[cell]
            for side in range(4):
                beside = neighbours[cell, side]
                total += values[beside if beside >= 0 else cell]
            spare[cell] = 0.2 * total
        values, spare = spare, values
    return values


@kernel
def steepness(values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """The greatest change of `values` over one cell."""
    result = np.empty(len(values))
    for cell in range(len(values)):
        squares = 0.0
        for side in (WEST, NORTH):
            before, after = neighbours[cell, side], neighbours[cell, side + 1]
            change = values[after if after >= 0 else cell] - values[before if before >= 0 else cell]
            squares += (change / 2 if before >= 0 and after >= 0 else change) ** 2
        result[cell] = math.sqrt(squares)
    return result


@kernel
def distance_from(starts: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Cells to walk from the nearest of `starts` without leaving the mesh, by fast marching."""
    # The extra last entry stays infinite, and is what a missing neighbour (-1) reads.
    settled = np.full(len(neighbours) + 1, np.inf)
    offered = np.full(len(neighbours), np.inf)
    # The front is short, so a plain search beats a heap. A key is a distance with its cell in the last digits.
    front, place, waiting = (
        np.empty(len(neighbours), np.int64),
        np.empty(len(neighbours), np.int64),
        len(starts),
    )
    for index, cell in enumerate(starts):
        offered[cell], front[index], place[cell] = 0, cell, index
    while waiting:
        least = front[0]
        for index in range(waiting):
            least = min(least, front[index])
        cell, waiting = least & _CELL, waiting - 1
        settled[cell] = offered[cell]
        front[place[cell]], place[front[waiting] & _CELL] = front[waiting], place[cell]
        for side in range(4):
            beside = neighbours[cell, side]
            if beside < 0 or settled[beside] < np.inf:
                continue
            across = min(settled[neighbours[beside, WEST]], settled[neighbours[beside, EAST]])
            down = min(settled[neighbours[beside, NORTH]], settled[neighbours[beside, SOUTH]])
            apart = abs(across - down)
            offer = min(across, down) + 1 if apart >= 1 else (across + down + math.sqrt(2 - apart**2)) / 2
            if offer < offered[beside]:
                if offered[beside] == np.inf:
                    place[beside], waiting = waiting, waiting + 1
                offered[beside] = offer
                front[place[beside]] = np.float64(offer).view(np.int64) & ~_CELL | beside
    return settled[:-1]


@kernel
def as_raster(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, height: int, width: int, outside: float
) -> np.ndarray:
    """Lay the values out and carry them one cell further, so that contours close outside the outline."""
    raster, count = np.zeros((height, width)), np.zeros((height, width), np.int8)
    for cell in range(len(values)):
        for row in range(rows[cell] - 1, rows[cell] + 2):
            for column in range(columns[cell] - 1, columns[cell] + 2):
                raster[row, column] += values[cell]
                count[row, column] += 1
    for row in range(height):
        for column in range(width):
            raster[row, column] = raster[row, column] / count[row, column] if count[row, column] else outside
    for cell in range(len(values)):
        raster[rows[cell], columns[cell]] = values[cell]
    return raster
