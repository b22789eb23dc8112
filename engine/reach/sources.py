"""The cells that debris starts from."""

import numpy as np
import shapely

from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.rasterise import covered
from engine.reach.rule import HIGH
from engine.terrain.frame import Rows

SAMPLE_CELLS = 4_000_000


def at_every_grade(cells: np.ndarray) -> Rows:
    """The marked cells, as sources whose debris can give any grade."""
    return lambda rows: cells[rows] * np.uint8(HIGH)


def most_susceptible(susceptibility: np.ndarray, share: float) -> tuple[np.ndarray, float]:
    """About the top `share` of the cells that have a value, and their least. Cells that tie are taken together."""
    sample = susceptibility.ravel()[:: susceptibility.size // SAMPLE_CELLS + 1]
    sample = sample[~np.isnan(sample)]
    least = np.quantile(sample, 1 - share, method="higher")
    if least == sample.min() < sample.max():
        least = sample[sample > least].min()
    return susceptibility >= least, float(least)


def cells_under(shapes: np.ndarray, grid: Grid, progress: Progress = SILENT) -> np.ndarray:
    """A mask in which every shape on the grid has a cell, however small it is."""
    cells = covered(shapes, grid, all_touched=False, progress=progress)
    rows, columns = grid.cells(*shapely.get_coordinates(shapely.point_on_surface(shapes)).T)
    inside = grid.holds(rows, columns)
    cells[rows[inside], columns[inside]] = True
    return cells
