import numpy as np
import pytest
from pyproj import CRS, Geod, Transformer

from engine.grid import Grid
from engine.north import Compass, compass_at, compass_of, compass_over


def grid_at(code, longitude, latitude, cell=30.0, side=100):
    x, y = Transformer.from_crs(4326, code, always_xy=True).transform(longitude, latitude)
    return Grid(x - side * cell / 2, y + side * cell / 2, cell, side, side, CRS(code).to_wkt())


PLACES = {
    "ArcticDEM": (3413, -149, 68),
    "Lo29": (2053, 29, -29),
    "Krovak": (5513, 15, 50),
    "Krovak east and north": (5514, 15, 50),
    "UTM far from its meridian": (32633, 27, 65),
    "equal areas": (3035, -20, 64),
    "grads from Paris": (27572, 7, 45),
}


@pytest.mark.parametrize(
    ("place", "angle", "mirrored"),
    [("ArcticDEM", 104, False), ("Lo29", 180, False), ("UTM far from its meridian", -10.9, False)],
)
def test_north_lies_where_the_projection_puts_it(place, angle, mirrored):
    compass = compass_of(grid_at(*PLACES[place]))
    assert (compass.north_angle - angle + 180) % 360 == pytest.approx(180, abs=0.05)
    assert compass.bearing(compass.east_x, compass.east_y) == pytest.approx(90, abs=0.01)
    assert compass.east_x * compass.north_x + compass.east_y * compass.north_y == pytest.approx(0, abs=2e-4)
    assert compass.mirrored == mirrored


def test_krovak_is_a_mirror_image():
    assert compass_of(grid_at(*PLACES["Krovak"])).mirrored
    assert not compass_of(grid_at(*PLACES["Krovak east and north"])).mirrored


@pytest.mark.parametrize("place", PLACES)
def test_a_step_has_the_bearing_of_its_geodesic(place):
    code, longitude, latitude = PLACES[place]
    bearings = np.arange(5.0, 360, 40)
    ends = Geod(ellps="WGS84").fwd(*np.broadcast_arrays(longitude, latitude, bearings, 50.0))[:2]
    to_grid = Transformer.from_crs(4326, code, always_xy=True).transform
    (x, y), (end_x, end_y) = to_grid(longitude, latitude), to_grid(*ends)
    found = compass_at(grid_at(*PLACES[place]), x, y).bearing(end_x - x, end_y - y)
    np.testing.assert_allclose(found, bearings, atol=0.02)


@pytest.mark.parametrize("crs", [None, 'LOCAL_CS["site",UNIT["metre",1]]'])
def test_local_coordinates_have_north_at_the_top(crs):
    compass = compass_of(Grid(0, 0, 10, 5, 5, crs))
    assert (compass.north_angle, compass.bearing(1, 0), compass.bearing(-1, 0)) == (0, 90, 270)


def test_north_turns_over_a_grid_near_the_pole():
    grid = grid_at(3413, 10, 89.5, cell=100.0, side=300)
    rows, columns = np.mgrid[:300, :300]
    exact = compass_at(grid, *grid.centres(rows, columns)).north_angle
    assert np.ptp(exact) > 30
    lines, below, share = compass_over(grid, np.arange(grid.height), np.arange(grid.width))
    between = lines[:, below] + np.diff(lines, axis=1)[:, below] * share[:, None]
    np.testing.assert_allclose(Compass(*between).north_angle, exact, atol=0.1)
