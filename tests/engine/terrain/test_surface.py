import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from engine.grid import Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.terrain.shading import hillshade
from engine.terrain.surface import derivatives

CELL = 10.0
NORTH, EAST = np.mgrid[300:-301:-CELL, -300:301:CELL]
INNER = np.s_[1:-1, 1:-1]


@pytest.fixture
def hills():
    noise = np.random.default_rng(0).normal(size=(80, 300))
    return (1000 + 300 * ndimage.gaussian_filter(noise, 3)).astype(np.float32)


@pytest.fixture
def gdaldem(hills, tmp_path):
    if not shutil.which("gdaldem"):
        pytest.skip("GDAL's programs are not installed")
    write_raster(tmp_path / "dem.tif", Grid(0, 0, CELL, 300, 80, "EPSG:32643"), hills)

    def run(mode, algorithm="ZevenbergenThorne", options=()):
        command = [
            "gdaldem",
            mode,
            "-q",
            "-alg",
            algorithm,
            *options,
            tmp_path / "dem.tif",
            tmp_path / "out.tif",
        ]
        subprocess.run(command, check=True)
        return read_raster(tmp_path / "out.tif")[INNER]

    return run


def test_slope_aspect_and_ruggedness_agree_with_gdal(hills, gdaldem):
    found = derivatives(hills, CELL)
    np.testing.assert_allclose(found.slope[INNER], gdaldem("slope"), atol=1e-3)
    assert np.abs((found.aspect[INNER] - gdaldem("aspect") + 180) % 360 - 180).max() < 1e-3
    np.testing.assert_allclose(found.tri[INNER], gdaldem("TRI", "Riley"), rtol=1e-4)


@pytest.mark.parametrize(
    ("options", "light"),
    [("", ()), ("-az 70 -z 2.5", (70, 2.5)), ("-multidirectional -z 0.3", (315, 0.3, True))],
)
def test_hillshade_has_gdals_angle_of_light(hills, gdaldem, options, light):
    cosine = np.cos(np.radians(135 * (1 - hillshade(hills, CELL, *light)[INNER]))).clip(0)
    np.testing.assert_allclose(1 + 254 * cosine, gdaldem("hillshade", options=options.split()), atol=0.6)


def test_a_degree_of_slope_shows_as_clearly_in_full_light_as_in_shadow():
    slopes = np.radians(np.arange(-80, 45))
    greys = [hillshade(np.tan(slope) * EAST[:3, :3], CELL, 270)[1, 1] for slope in slopes]
    np.testing.assert_allclose(np.diff(greys), 1 / 135, rtol=0.01)


def test_curvature_of_a_dome():
    k = 0.002
    found, radius = derivatives(-k / 2 * (EAST**2 + NORTH**2), CELL), np.hypot(EAST, NORTH)[INNER]
    sides = radius > 0
    np.testing.assert_allclose(found.curvature[INNER], 2 * k, rtol=1e-3)
    np.testing.assert_allclose(found.plan_curvature[INNER][sides], 1 / radius[sides], rtol=1e-3)
    profile = k / (1 + (k * radius[sides]) ** 2) ** 1.5
    np.testing.assert_allclose(found.profile_curvature[INNER][sides], profile, rtol=1e-3)


def test_a_slanting_gully_is_concave_across_and_straight_along():
    across, along = (EAST - NORTH) / 2**0.5, (EAST + NORTH) / 2**0.5
    found = derivatives(0.001 * across**2 + 0.5 * along, CELL)
    assert found.plan_curvature[30, 30] == pytest.approx(-0.002 / 0.5, rel=1e-3)
    assert found.profile_curvature[30, 30] == pytest.approx(0, abs=1e-6)
    assert found.aspect[30, 30] == pytest.approx(225)


@given(st.integers(0, 359), st.integers(1, 60), st.integers(2, 55), st.integers(2, 55))
def test_a_plane_is_exact_up_to_its_edges_and_around_a_hole(aspect, slope, row, column):
    north, east = np.cos(np.radians(aspect)), np.sin(np.radians(aspect))
    dem = -np.tan(np.radians(slope)) * (EAST * east + NORTH * north)
    dem[row : row + 3, column : column + 4] = np.nan
    found, valid = derivatives(dem, CELL), ~np.isnan(dem)
    for values in (*vars(found).values(), hillshade(dem, CELL)):
        np.testing.assert_array_equal(np.isfinite(values), valid)
    np.testing.assert_allclose(found.slope[valid], slope, atol=1e-3)
    assert np.abs((found.aspect[valid] - aspect + 180) % 360 - 180).max() < 1e-2
    assert ((found.aspect[valid] >= 0) & (found.aspect[valid] < 360)).all()
    np.testing.assert_allclose(found.northness[valid], north, atol=1e-4)
    np.testing.assert_allclose(found.eastness[valid], east, atol=1e-4)
    np.testing.assert_allclose(found.curvature[valid], 0, atol=1e-5)
    assert np.ptp(hillshade(dem, CELL)[valid]) < 1e-4


def test_level_ground_has_no_aspect_and_every_other_value():
    found = derivatives(np.full((1, 4), 7, np.int16), CELL)
    assert np.isnan(found.aspect).all()
    assert not np.any(list(vars(found).values()))
