"""Neither the order of rows nor what else the DEM covers may change a source."""

import numpy as np
import pandas as pd
import pytest
import shapely

from engine.grid import Grid
from engine.separation.split import separate
from engine.separation.study import run_study
from engine.terrain.dem_reader import DemReader, batches
from tests.engine.separation.shapes import inventory, part

GRID = Grid(350_011.3, 3_830_007.9, 12.3, 160, 160)
X, Y = GRID.centres(*np.indices(GRID.shape)) - np.reshape([GRID.left, GRID.bounds[1]], (2, 1, 1))
HILLS = (300 + 0.5 * Y + 25 * np.sin(X / 110) + 10 * np.cos(Y / 170)).astype("float32")
SEEDS = range(3)


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """A few dozen landslides then fill several batches and tiles, and are too many to use them all."""
    monkeypatch.setattr("engine.terrain.dem_reader.BATCH_SIZE", 7)
    monkeypatch.setattr("engine.terrain.dem_reader.TILE", 64)
    monkeypatch.setattr("engine.separation.examples.MOST_TO_LEARN", 12)
    monkeypatch.setattr("engine.separation.study.BAND_LANDSLIDES", 12)
    monkeypatch.setattr("engine.separation.study.LANDSLIDE_CELLS", (20, 40))


def dem(fill=None):
    """The hills alone, or with ground of this height on every side."""
    if fill is None:
        return DemReader(GRID, HILLS.__getitem__)
    heights = np.pad(HILLS, ((37, 90), (101, 5)), constant_values=fill)
    grid = Grid(GRID.left - 101 * GRID.cell, GRID.top + 37 * GRID.cell, GRID.cell, *heights.shape[::-1])
    return DemReader(grid, heights.__getitem__)


def landslides(random):
    """Outlines, and mapped sources of most. Some are in pieces, and one lies in two outlines of one size."""
    corner = np.array([GRID.left, GRID.bounds[1]])
    crowns = corner + random.uniform((200, 600), (1700, 1800), (40, 2))
    bends = crowns + random.uniform((-40, -150), (40, -60), (40, 2))
    toes = bends + random.uniform((-60, -200), (60, -40), (40, 2))
    outlines = shapely.buffer(
        shapely.linestrings(np.stack([crowns, bends, toes], 1)), random.uniform(8, 30, 40)
    )
    heads = shapely.intersection(
        outlines, shapely.buffer(shapely.points(crowns), random.uniform(90, 140, 40))
    )
    pieces = [
        heads[n] & shapely.Point(crowns[n] - (0, down)).buffer(30) for n in range(5) for down in (0, 25, 50)
    ]
    x, y = corner.round() + np.array([900, 150])
    twins = shapely.box(x, y, x + 40, y + 120), shapely.box(x + 10, y, x + 50, y + 120)
    return np.array([*outlines, *twins]), np.array(
        [*pieces, *heads[5:30], shapely.box(x + 12, y + 90, x + 38, y + 118)]
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("with_examples", [False, True])
def test_the_order_of_rows_changes_no_source(seed, with_examples):
    random = np.random.default_rng(seed)
    outlines, mapped = landslides(random)
    mapped = mapped if with_examples else mapped[:0]
    first = separate(inventory(*outlines), dem(), mapped)
    assert first.fit.uses_learned == with_examples
    for order in (np.arange(len(outlines))[::-1], random.permutation(len(outlines))):
        second = separate(inventory(*outlines[order]), dem(), random.permutation(mapped))
        assert shapely.equals_exact(part(first, "source")[order], part(second, "source")).all()
        assert (first.fit.model.weights == second.fit.model.weights).all()
        assert [order[id_ - 1] + 1 for id_ in second.to_check] == first.to_check


@pytest.mark.parametrize("seed", SEEDS)
def test_sea_or_a_plain_beside_the_hills_changes_no_source(seed):
    outlines, mapped = landslides(np.random.default_rng(seed))
    first = separate(inventory(*outlines), dem(), mapped)
    for fill in (np.nan, 0, 300):
        second = separate(inventory(*outlines), dem(fill), mapped)
        assert shapely.hausdorff_distance(part(first, "source"), part(second, "source")).max() < 1e-3
        pd.testing.assert_frame_equal(first.landslides, second.landslides)


def test_the_order_of_rows_changes_no_batch():
    # A batch fixes the corner of its window, and with it how the heights are rounded.
    random = np.random.default_rng(0)
    left, top = GRID.left + random.uniform(0, 1500, 60), GRID.top - random.choice([100, 200], 60)
    outlines, order = shapely.box(left, top - 50, left + 20, top), random.permutation(60)
    shuffled = [order[batch].tolist() for batch in batches(outlines[order], GRID)]
    assert shuffled == [batch.tolist() for batch in batches(outlines, GRID)]


def test_the_published_study_depends_on_neither():
    random = np.random.default_rng(0)
    outlines = landslides(random)[0][:40]
    left, bottom, right, top = shapely.bounds(outlines).T
    sources = shapely.box(left, (bottom + top) / 2, right, top)

    def scores(order, ground):
        return run_study(inventory(*outlines[order]), sources[order], ground, methods=("forest",)).scores

    first = scores(np.arange(40), dem())
    pd.testing.assert_frame_equal(first, scores(random.permutation(40), dem()))
    pd.testing.assert_frame_equal(first, scores(np.arange(40), dem(0)), atol=1e-3)
