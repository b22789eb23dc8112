import numpy as np
import pytest
from scipy import ndimage, stats

from engine.io.raster import read_raster
from engine.modelling.level_ground import can_fail, falls, margin_for
from engine.progress import SILENT
from engine.terrain.flow import drain
from engine.terrain.half_basins import StreamCells, half_basins
from engine.terrain.slope_units import Totals, slope_units, smallest_area_for
from tests.real_data import data_set


def slopes_of(dem, cell):
    return can_fail(falls(np.pad(dem, margin_for(cell), constant_values=np.nan), cell), 5)


def cut(dem, cell=10.0, smallest=None):
    dem = dem.astype(np.float32)
    return slope_units(dem, cell, slopes_of(dem, cell), smallest_area_for(cell, smallest))


def rough_hills(seed, shape=(150, 170), relief=60):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 7)
    return (relief * (noise - noise.min()) / noise.std()).astype(np.float32)


def faces_are_units(units, faces):
    found = [np.unique(units[face]) for face in faces]
    return all(len(numbers) == 1 for numbers in found) and len(set(np.concatenate(found)) - {0}) == len(faces)


def test_each_face_of_a_pyramid_is_a_unit_and_the_plain_is_none():
    y, x = np.mgrid[-60:61, -60:61]
    out = np.maximum(abs(x), abs(y))
    units, totals = cut(5.0 * np.maximum(40 - out, 0))
    assert units.max() == 4
    assert faces_are_units(
        units, [(a > abs(b) + 3) & (out < 39) for a, b in ((x, y), (-x, y), (y, x), (-y, x))]
    )
    assert not units[out > 40].any()
    assert totals.circular_variance < 0.05


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_stream_parts_its_banks_whichever_way_it_runs(degrees):
    y, x = np.mgrid[-30:31, -30:31]
    turned = (x + 1j * y) * np.exp(1j * np.radians(degrees))
    inside = abs(turned) < 30
    dem = np.where(inside, 5 * abs(turned.imag) + turned.real, np.nan).astype(np.float32)
    patches = half_basins(StreamCells.of(drain(dem), inside, 60), inside, SILENT)
    middle = abs(turned) < 15
    assert faces_are_units(patches, [middle & (turned.imag > 2), middle & (turned.imag < -2)])


def test_a_river_parts_banks_that_face_nearly_alike():
    y, x = np.mgrid[0:200, -30:31]
    units, _ = cut(3.0 * (200 - y) + 1.5 * abs(x))
    assert not set(units[150:, :28].ravel()) & set(units[150:, 33:].ravel())


@pytest.mark.parametrize("seed", range(12))
def test_units_are_whole_large_enough_and_tile_the_slopes(seed):
    random, cell = np.random.default_rng(seed), (5.0, 10.0, 30.0, 90.0)[seed % 4]
    dem = rough_hills(seed, relief=4 * cell)
    lake = np.percentile(dem, 15)
    dem = np.maximum(dem + random.normal(0, cell / 50, dem.shape), lake).astype(np.float32)
    dem = dem.round() if seed % 3 == 0 else dem
    dem[rough_hills(seed + 100, relief=1) < 0.7] = np.nan
    units, totals = cut(dem, cell)
    cells = np.bincount(units.ravel())[1:]
    assert np.array_equal(cells, totals.cells[1:])
    assert cells.min() * cell**2 >= smallest_area_for(cell)
    assert all(ndimage.label(units == unit)[1] == 1 for unit in range(1, len(cells) + 1))
    assert all(ndimage.binary_erosion(units == unit).any() for unit in range(1, len(cells) + 1))
    assert not units[np.isnan(dem)].any()
    assert np.mean(units[slopes_of(dem, cell)] > 0) > 0.97
    waters = ndimage.label(ndimage.binary_erosion(dem == np.nanmin(dem)))[0]
    is_lake = np.bincount(waters.ravel()) * cell**2 >= smallest_area_for(cell) / 2
    assert not units[is_lake[waters] & (waters > 0)].any()


def test_circular_variance_is_scipys():
    dem = rough_hills(1)
    units = np.pad(cut(dem)[0][1:-1, 1:-1], 1)
    aspect = np.arctan2(*np.gradient(dem))
    expected = [stats.circvar(aspect[units == unit]) for unit in range(1, units.max() + 1)]
    totals = Totals.of(units, dem, 10.0)
    assert totals.circular_variances == pytest.approx(expected, abs=1e-4)
    assert totals.circular_variance == pytest.approx(
        np.mean(np.array(expected)[units[units > 0] - 1]), abs=1e-4
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("beside", ["sea", "plain", "nothing"])
def test_what_lies_beside_the_hills_changes_no_unit(seed, beside):
    y, x = np.mgrid[-80:81, -80:81]
    dem = rough_hills(seed, x.shape) * np.clip((65 - np.hypot(x, y)) / 30, 0, 1)
    around = {"sea": 0, "plain": np.random.default_rng(seed).uniform(-0.5, 0, (461, 861)), "nothing": np.nan}
    wider, own = np.zeros((461, 861)) + around[beside], np.s_[200:361, 700:]
    wider[own] = dem
    units = cut(wider)[0]
    assert np.array_equal(units[own], cut(dem)[0])
    assert np.count_nonzero(units) == np.count_nonzero(units[own]) > 10_000


def test_a_pit_in_a_plain_makes_no_square_unit():
    dem = np.random.default_rng(0).uniform(0, 0.3, (80, 80)).astype(np.float32)
    dem[40:42, 40:42] = -15
    assert slopes_of(dem, 10.0).sum() > 400
    assert not cut(dem)[0].any()


def test_a_steep_knoll_is_kept_though_it_faces_every_way():
    y, x = np.mgrid[-30:31, -30:31]
    units, totals = cut(6 * np.maximum(9.5 - np.hypot(x, y), 0))
    assert units.max() == units[30, 30] == 1
    assert totals.circular_variance > 0.9


def test_a_lake_behind_a_dam_has_no_unit():
    y, _ = np.mgrid[0:100, 0:60]
    dem = np.minimum(100, 100 - 5.0 * (y - 50))
    units, _ = cut(dem)
    assert slopes_of(dem.astype(np.float32), 10.0)[45].all()
    assert not units[:50].any()
    assert units[52:95].all()


def test_heights_in_whole_metres_do_not_cut_a_gentle_slope_into_steps():
    y, x = np.mgrid[0:300, 0:300]
    dem = np.maximum(0.22 * x + 0.1 * y - 20, 0).round()
    units, _ = cut(dem, 2.0)
    assert units[(dem > 10) & (x > 50) & (y > 50)].all()
    assert units.max() < 6


def test_a_larger_smallest_unit_gives_larger_units_on_the_same_ground():
    small, large = (cut(rough_hills(3), smallest=area)[0] for area in (5_000, 100_000))
    assert small.max() > 4 * large.max() > 4
    assert np.mean((small > 0) != (large > 0)) < 0.01


def test_oregons_units_face_one_way_better_than_those_of_grass_and_are_no_smaller():
    folder = data_set("usa-oregon-scottsburg")
    dem = read_raster(folder / "elev_scottsburg.tif")
    by_grass = np.nan_to_num(read_raster(folder / "slope_units_grass.tif")).astype(np.int32)
    ours, theirs = cut(dem, 20.0)[1], Totals.of(by_grass, dem, 20.0)
    assert theirs.circular_variance == pytest.approx(0.25, abs=0.005)
    assert 120 < len(ours.cells) - 1 <= np.count_nonzero(theirs.cells) == 177
    assert ours.circular_variance < 0.16
    assert ours.cells.sum() > 0.98 * theirs.cells.sum()
