import numpy as np
import pytest

from engine.grid import Grid
from engine.terrain.slope_above import slope_above

GRID = Grid(-1000, 1000, 10, 200, 200)
X, Y = GRID.centres(*np.indices(GRID.shape))


def test_a_slope_behind_a_plain_is_found_whichever_way_it_faces():
    for turn, angle in np.random.default_rng(0).uniform((0, 20), (2 * np.pi, 45), (8, 2)):
        along, gradient = X * np.sin(turn) + Y * np.cos(turn), np.tan(np.radians(angle))
        found = slope_above(np.clip(along - 100, 0, 300) * gradient, GRID, 0, 0, 900)
        assert (found.rise, found.run) == pytest.approx((300 * gradient, 400), rel=0.03)
        assert found.steepest == pytest.approx(angle, abs=1) and not found.is_open
        assert np.cos(np.arctan2(found.x[-1], found.y[-1]) - turn) > 0.99


def test_a_mountain_across_the_valley_is_not_above_the_site():
    found = slope_above(np.interp(X, [50, 150, 250, 900], [100, 0, 0, 900]), GRID, 0, 0, 900)
    assert not found.has_slope and np.ptp(found.heights) > 90


def test_the_edge_of_the_dem_is_not_taken_for_a_crest():
    found = slope_above(np.where(X < 200, X / 2, np.nan), GRID, 0, 0, 900)
    assert found.is_open and found.meets_edge and found.angle == pytest.approx(26.6, abs=1)
