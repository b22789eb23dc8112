from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from engine.progress import SILENT, Progress
from engine.terrain.distance import distance_to
from engine.terrain.fill import fill
from engine.terrain.flow import drain, drainage_level
from engine.terrain.frame import framed, neighbour_steps
from engine.terrain.paths import END
from engine.terrain.voids import bridge_voids

EIGHT = np.ones((3, 3), bool)


def fill_depressions(dem):
    fill(grid := framed(dem), SILENT)
    return np.where(np.isnan(dem), np.nan, grid[1:-1, 1:-1])


@st.composite
def rough_ground(draw):
    """Stepped heights with many pits and flats, and sometimes a bite out of one edge."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    noise = random.normal(size=(draw(st.integers(1, 60)), draw(st.integers(1, 60))))
    dem = np.round(
        ndimage.gaussian_filter(noise, draw(st.sampled_from([0, 1, 4]))) * draw(st.integers(1, 40))
    )
    dem += draw(st.sampled_from([0, 0.5]))
    dem[: draw(st.integers(0, len(dem) - 1)), 3:9] = np.nan
    return dem.astype(np.float32)


def rim(dem):
    return ~np.isnan(dem) & ndimage.binary_dilation(np.isnan(dem), EIGHT, border_value=True)


@given(rough_ground())
def test_filling_equals_draining_a_flood_cell_by_cell(dem):
    water, before = np.where(rim(dem), dem, np.inf), None
    while not np.array_equal(water, before):
        before, water = water, np.minimum(water, np.maximum(dem, ndimage.minimum_filter(water, 3)))
        water[np.isnan(dem)] = np.inf
    np.testing.assert_array_equal(fill_depressions(dem), np.where(np.isnan(dem), np.nan, water))


@given(rough_ground())
@example(np.round(np.random.default_rng(0).normal(size=(1100, 1000))).astype(np.float32))
@settings(max_examples=80)
def test_all_water_leaves_at_the_rim(dem):
    drainage, valid = drain(dem), ~np.isnan(dem)
    mouths = valid & (drainage.steepest[1:-1, 1:-1] == END)
    assert not (mouths & ~rim(dem)).any()
    assert drainage.cells[mouths].sum() == pytest.approx(valid.sum(), rel=1e-4)
    assert drainage.channel_cells[mouths].sum() == valid.sum()


@pytest.mark.parametrize("threads", ["1", "3"])
def test_strips_change_no_catchment_and_keep_water_running_to_later_turns(threads, monkeypatch):
    dem = np.random.default_rng(1).normal(size=(61, 40)).cumsum(axis=0).round().astype(np.float32)
    whole = drain(dem)
    monkeypatch.setenv("SCARPLINE_THREADS", threads)
    monkeypatch.setattr("engine.terrain.flow.STRIP_ROWS", 10)
    found = drain(dem, in_strips=True)
    np.testing.assert_allclose(found.cells, whole.cells, rtol=1e-5)
    np.testing.assert_array_equal(found.channel_cells, whole.channel_cells)
    (cells,), turn = np.nonzero(found.steepest.ravel() < 8), found.turn.ravel()
    assert (turn[cells + neighbour_steps(42)[found.steepest.flat[cells]]] > turn[cells]).all()
    assert len(np.unique(turn)) == turn.size


def test_catchments_follow_freemans_formula():
    rows, columns = np.mgrid[:25, :30]
    dem = (3 * rows + np.abs(columns - 12) + np.random.default_rng(1).random(rows.shape)).astype(np.float32)
    z, expected = np.pad(dem, 1, constant_values=np.inf), np.ones((27, 32))
    for index in np.argsort(-dem, axis=None):
        row, column = divmod(index, 30)
        around = np.s_[row : row + 3, column : column + 3]
        length = np.array([np.hypot(*step) or 1 for step in product((-1, 0, 1), repeat=2)]).reshape(3, 3)
        weights = (np.maximum(dem[row, column] - z[around], 0) / length) ** 1.1
        expected[around] += expected[row + 1, column + 1] * weights / (weights.sum() or 1)
    np.testing.assert_allclose(drain(dem).cells, expected[1:-1, 1:-1], rtol=2e-3)


@pytest.mark.parametrize("bearing", [0, 20, 45, 110])
def test_terraces_of_whole_metres_drain_without_streaks(bearing):
    rows, columns = np.mgrid[:200, :200]
    plane = 0.13 * (rows * np.cos(np.radians(bearing)) + columns * np.sin(np.radians(bearing)))
    ratio = (drain(np.round(plane)).cells / drain(plane).cells)[50:150, 50:150]
    assert 0.6 < np.percentile(ratio, 1) < np.percentile(ratio, 99) < 1.5


@pytest.mark.parametrize("obstacle", ["void", "lake", "pit"])
def test_a_river_goes_on_past(obstacle):
    rows, columns = np.mgrid[:80, :41]
    dem = (0.2 * rows + np.abs(columns - 20)).astype(np.float32)
    expected = drain(dem).cells[5, 20]
    patch = dem[30:50, 12:29]
    patch[:] = {"void": np.nan, "lake": patch.min(), "pit": -20}[obstacle]
    assert drain(dem).cells[5, 20] == pytest.approx(expected, rel=0.02)


def test_a_void_on_a_slope_leaves_no_trace_below_it():
    rows, columns = np.mgrid[:60, :60]
    dem = (2.0 * rows + columns).astype(np.float32)
    expected = drain(dem).cells
    dem[20:35, 25:33] = np.nan
    np.testing.assert_allclose(drain(dem).cells[:20], expected[:20], rtol=1e-3)


@given(st.integers(0, 1000), st.sampled_from([0.1, 0.35, 0.5]))
def test_only_enclosed_voids_are_bridged(seed, share):
    z = framed(np.where(np.random.default_rng(seed).random((30, 20)) < share, np.nan, 7))
    expected = np.where(ndimage.binary_fill_holes(~np.isnan(z), EIGHT), 7, np.nan)
    bridge_voids(z, Progress())
    np.testing.assert_array_equal(z, expected)


def test_height_above_drainage_in_a_straight_valley():
    rows, columns = np.mgrid[:30, :21]
    dem = (0.1 * rows + 4 * np.abs(columns - 10)).astype(np.float32)
    np.testing.assert_allclose(
        dem - drainage_level(columns == 10, dem, drain(dem).steepest), 4 * np.abs(columns - 10), atol=1e-4
    )


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([0.001, 0.02, 0.5]))
def test_distances_equal_scipys(height, width, share):
    marked = np.random.default_rng(height).random((height, width)) < share
    expected = 12.5 * ndimage.distance_transform_edt(~marked) if marked.any() else np.inf
    np.testing.assert_allclose(distance_to(marked, 12.5), expected, rtol=1e-6)
