import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, MultiLineString, Point, box

from engine.grid import Grid
from engine.reach.exposure import UNMAPPED, place_assets

GRID = Grid(0, 100, 10, 10, 10)
ZONES = np.repeat([[1] * 5 + [2] * 4 + [UNMAPPED]], 10, axis=0).astype(np.int8)
ZONES[1, 1] = 3
DISTRICTS = np.array([box(0, 0, 30, 100), box(20, 0, 70, 100)])


def place(*shapes):
    return place_assets(np.array(shapes), GRID, [ZONES], DISTRICTS).sort_values("asset", kind="stable")


def test_a_shape_takes_the_worst_zone_it_touches_and_every_district_that_holds_it():
    found = place(Point(25, 5), box(41, 1, 51, 5), box(1, 51, 49, 99), Point(95, 5), Point(500, 5))
    assert found[0].tolist() == [1, 2, 3, UNMAPPED, UNMAPPED]
    assert found["districts"].tolist() == [(0, 1), (1,), (0, 1), (), ()]
    assert found["km"].isna().all()


def test_a_road_is_cut_at_each_zone_and_border():
    found = place(LineString([(-50, 15), (150, 15)]))
    assert (1000 * found["km"]).tolist() == pytest.approx([20, 10, 20, 20, 20, 10])
    assert found[0].tolist() == [1, 1, 1, 2, 2, UNMAPPED]
    assert found["districts"].tolist() == [(0,), (0, 1), (1,), (1,), (), ()]


def test_a_house_on_a_border_counts_in_one_of_two_neighbours():
    halves = np.array([box(0, 0, 50, 100), box(50, 0, 100, 100)])
    found = place_assets(np.array([Point(50, 5), Point(100, 5)]), GRID, [ZONES], halves)
    assert found["districts"].tolist() == [(1,), (1,)]


def test_a_road_that_only_touches_the_grid_adds_nothing():
    assert place(LineString([(100, 50), (150, 50)]), Point(5, 5))["asset"].tolist() == [1]


@given(st.integers(0, 1000))
def test_stretches_add_up_to_the_roads_and_agree_with_an_overlay(seed):
    points = np.random.default_rng(seed).uniform(1, 99, (3, 4, 2))
    roads = LineString(points[0]), MultiLineString(list(points[1:]))
    found = place(*roads)
    assert (1000 * found.groupby("asset")["km"].sum()).tolist() == pytest.approx(shapely.length(roads))
    overlay = shapely.length(shapely.intersection(roads, box(50, 0, 90, 100))).sum()
    assert 1000 * found["km"][found[0] == 2].sum() == pytest.approx(overlay, abs=6)
