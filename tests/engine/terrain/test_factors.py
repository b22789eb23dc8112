import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pyproj import Transformer
from scipy import ndimage

from engine.errors import Cancelled
from engine.grid import Grid
from engine.progress import Progress
from engine.terrain.catalogue import FACTORS, LARGEST_RADIUS, ROUTED, SCALES, WINDOWS, window_radii
from engine.terrain.factors import derive
from engine.terrain.routing import route
from tests.engine.test_north import PLACES, grid_at


def whole(dem, cell=30.0, grid=None, side=512, **options):
    dem, grid = np.asarray(dem, np.float32), grid or Grid(0, 0, cell, *dem.shape[::-1])
    kept = {"dem": dem}
    route(lambda: dem, grid, lambda name, rows: kept.update({name: rows(slice(0, len(dem)))}), **options)
    sources = {name: values.__getitem__ for name, values in kept.items()}
    layers = {name: np.empty_like(dem) for name in FACTORS.keys() - ROUTED}
    for block in grid.blocks(side, side):
        found = derive(layers, grid, window_radii(WINDOWS, grid.cell), sources, block)
        for name, values in layers.items():
            assert found[name].dtype == np.float32
            values[block] = found[name]
    return layers | {name: kept[name] for name in ROUTED}


@pytest.fixture(scope="module")
def ground():
    """Whole metres, with a lake, a void, a missing corner and a lone cell in it."""
    noise = np.random.default_rng(3).normal(size=(70, 90))
    dem = np.maximum(np.round(2000 + 1500 * ndimage.gaussian_filter(noise, 5)), 1930).astype(np.float32)
    dem[30:34, 40:47] = dem[:15, :20] = np.nan
    dem[4, 4] = 2000
    return dem


@pytest.mark.parametrize("shape", [None, "level", "line"])
def test_the_set_of_valid_cells_does_not_change(ground, shape):
    dem = {"level": ground * 0 + 5, "line": ground[20:21]}.get(shape, ground)
    layers = whole(dem)
    assert layers.keys() == {*FACTORS, "streams"}
    np.testing.assert_array_equal(np.isfinite(layers.pop("aspect")), layers["slope"] > 0)
    for name, values in layers.items():
        np.testing.assert_array_equal(np.isfinite(values), np.isfinite(dem), name)


def test_blocks_and_threads_change_nothing(ground, monkeypatch):
    monkeypatch.setenv("SCARPLINE_THREADS", "1")
    ground = ground + np.random.default_rng(0).random(ground.shape)
    ground[:, 60] = np.nan
    grid = Grid(700_000.3, 7e6, 28.7, 90, 70, "EPSG:32633")
    expected = whole(ground, grid=grid)
    monkeypatch.setenv("SCARPLINE_THREADS", "3")
    for name, values in whole(ground, grid=grid, side=17).items():
        np.testing.assert_array_equal(values, expected[name], name)


@pytest.mark.filterwarnings("ignore:All-NaN", "ignore:Mean of empty", "ignore:Degrees of freedom")
def test_context_equals_plain_statistics_of_each_window(ground):
    ground = ground.copy()
    ground[4, 4] = np.nan  # no window reaches across to another landmass
    layers = whole(ground)

    def over(values, width, statistic):
        padded = np.pad(values.astype(float), width // 2, constant_values=np.nan)
        windows = np.lib.stride_tricks.sliding_window_view(padded, (width, width))
        return statistic(windows, axis=(2, 3)) + 0 * ground

    for scale, width in zip(SCALES, (3, 9, 27), strict=True):
        low, high = over(ground, width, np.nanmin), over(ground, width, np.nanmax)
        expected = {
            "position": ground - over(ground, width, np.nanmean),
            "relief": high - low,
            "relative_height": np.where(high == low, 0.5, (ground - low) / np.maximum(high - low, 1)),
            "mean_slope": over(layers["slope"], width, np.nanmean),
        }
        for name, values in expected.items():
            np.testing.assert_allclose(layers[f"{name}_{scale}"], values, atol=2e-3, err_msg=name)
    np.testing.assert_allclose(layers["roughness"], over(layers["slope"], 3, np.nanstd), atol=0.02)


def test_wetness_and_stream_power_on_a_plane():
    layers = whole(np.mgrid[50:0:-1, :200][0] * 5.0, 10.0)
    upslope = 10.0 * np.arange(1, 51)
    np.testing.assert_allclose(layers["catchment_area"][:, 100], upslope * 10, rtol=1e-4)
    np.testing.assert_allclose(layers["twi"][:, 100], np.log(upslope / 0.5), rtol=1e-4)
    np.testing.assert_allclose(layers["spi"][:, 100], upslope * 0.5, rtol=1e-4)


def test_a_stream_starts_at_its_catchment_and_is_one_cell_wide():
    rows, columns = np.mgrid[:40, :21]
    layers = whole(4.0 * np.abs(columns - 10) - 0.1 * rows, 10.0, stream_area=21 * 10 * 100.0)
    np.testing.assert_array_equal(layers["streams"], (columns == 10) & (rows >= 9))
    np.testing.assert_allclose(layers["stream_distance"][9:], 10 * np.abs(columns - 10)[9:])


@pytest.mark.parametrize("cell", [0.1, 1, 5, 10, 28.5, 30, 90, 500])
def test_windows_differ_at_any_cell_size(cell):
    radii = window_radii(WINDOWS, cell)
    assert 0 < radii[0] < radii[1] < radii[2] <= LARGEST_RADIUS
    if 1 <= cell <= 30:
        np.testing.assert_allclose((2 * np.array(radii) + 1) * cell, WINDOWS, atol=cell)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("bearing", [70, 180, 300])
def test_aspect_runs_clockwise_from_true_north(place, bearing):
    code, longitude, latitude = PLACES[place]
    grid = grid_at(code, longitude, latitude, 10.0, 40)
    local = f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84"
    east, north = Transformer.from_crs(code, local, always_xy=True).transform(
        *grid.centres(*np.indices(grid.shape))
    )
    eastness, northness = np.sin(np.radians(bearing)), np.cos(np.radians(bearing))
    layers = whole(200 - 0.5 * (east * eastness + north * northness), grid=grid)
    np.testing.assert_allclose(layers["aspect"], bearing, atol=0.05)
    np.testing.assert_allclose(layers["eastness"], eastness, atol=1e-3)
    np.testing.assert_allclose(layers["northness"], northness, atol=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_a_plain_or_a_sea_beyond_a_gap_changes_nothing_in_the_hills(seed):
    random = np.random.default_rng(seed)
    side, cell = int(random.integers(25, 70)), float(random.choice([20, 30]))
    hills = 500 + 900 * ndimage.gaussian_filter(random.normal(size=(side, side)), 5)
    hills = hills.round() if seed % 2 else hills
    # As wide as half the large window, which would otherwise see across it.
    gap, more = 21, int(random.integers(90, 150))
    rows, columns = np.mgrid[: side + 2 * more, : side + 2 * more]
    level = [0 * rows, 0.001 * cell * (rows + abs(columns - 40)), random.normal(5, 0.3, rows.shape)][seed % 3]
    wider, inside = level.astype(np.float32), np.s_[more : more + side, more : more + side]
    wider[: more + side + gap, more - gap : more + side + gap] = np.nan
    wider[inside] = hills
    grid = Grid(700_000 - more * cell, 7e6 + more * cell, cell, *wider.shape, "EPSG:32633")
    found = whole(wider, grid=grid)
    for name, values in whole(hills, grid=grid.part(inside)).items():
        np.testing.assert_allclose(found[name][inside], values, rtol=1e-5, atol=2e-3, err_msg=name)


def test_cancel_stops_the_work(ground):
    seen = []
    progress = Progress(lambda done, _: (seen.append(done), done > 0.1 and progress.stop.set()))
    with pytest.raises(Cancelled):
        whole(ground, progress=progress)
    assert np.diff(seen).min() > -1e-9
    assert seen[-1] < 0.2


@pytest.mark.parametrize(("module", "library"), [("terrain.shading", "numba"), ("steps.terrain", "numpy")])
def test_drawing_and_listing_load_no_heavy_library(module, library):
    code = f"import sys, engine.{module}; sys.exit('{library}' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
