"""Small synthetic ground, landslides and samples."""

import numpy as np
import shapely

from engine.grid import Grid
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.study_area import Landslides, StudyArea, stable_cells

GRID = Grid(500_000, 4_003_000, 10, 300, 300)


def box(x, y, width, height=None):
    """In metres from the grid's lower left corner."""
    left, bottom = GRID.bounds[:2]
    return shapely.box(left + x, bottom + y, left + x + width, bottom + y + (height or width))


def scattered(count, seed=0, sizes=(3, 90), reach=2900):
    random = np.random.default_rng(seed)
    return [box(*random.uniform(0, reach, 2), *random.uniform(*sizes, 2)) for _ in range(count)]


def placed(outlines, usable=None, targets=None):
    """On ground that rises to the north."""
    outlines = np.array(outlines)
    usable = np.ones(GRID.shape, bool) if usable is None else usable
    ground = StudyArea(GRID, usable, stable_cells(usable, GRID, outlines), lambda x, y: y)
    targets = outlines if targets is None else np.array(targets)
    return Landslides.on(usable, GRID, (np.arange(len(outlines)) + 1, outlines, targets)), ground


def table(points=600, noise=2, seed=0, signal=2.0, folds=5):
    """Landslides follow the measure 'steep' and the class 2 of 'rock'; the other factors mean nothing."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(3 + noise, points))
    values[1], values[2] = random.integers(1, 5, points), random.uniform(0, 360, points)
    values[2, ::17] = np.nan
    odds = signal * (values[0] + 1.5 * (values[1] == 2) - 0.4)
    slid = random.random(points) < 1 / (1 + np.exp(-odds))
    x, y = random.uniform(0, 1000, (2, points))
    factors = (
        Factor("steep"),
        Factor("rock", kind="classes", classes=tuple((code, f"unit {code}") for code in range(1, 5))),
        Factor("facing", "°", "direction"),
        *(Factor(f"noise {n}") for n in range(noise)),
    )
    where = Points(x, y, np.where(slid, np.arange(points), STABLE), (x * folds // 1000).astype(int))
    return Samples(where, values.astype(np.float32), factors)
