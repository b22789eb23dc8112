import math
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from engine.reach.calibration import MOST_FLOWS, Flow, _sample, calibrate, fit_of
from engine.reach.rule import Rule
from engine.reach.sources import at_every_grade, most_susceptible
from engine.reach.spreading import Hillsides

CELL = 10.0


def slope_above_a_plain(rows=200, columns=101):
    """45 degrees for 300 m, then level."""
    return np.repeat(np.maximum(300 - CELL * np.arange(rows), 0)[:, None], columns, axis=1) + 0.5


def hills(seed, shape=(50, 60)):
    noise = np.random.default_rng(seed).normal(size=shape)
    return (1500 * ndimage.gaussian_filter(noise, 4)).astype(np.float32)


def grades(dem, sources, rule):
    return Hillsides(lambda: dem, CELL).graded(at_every_grade(sources), rule)


def one_source(dem, row, column):
    sources = np.zeros(dem.shape, bool)
    sources[row, column] = True
    return sources


@pytest.mark.parametrize("angle", [15, 25, 33])
def test_each_grade_stops_where_its_angle_meets_the_plain(angle):
    dem = slope_above_a_plain(columns=301)
    dem -= 1e-4 * np.arange(200)[:, None]
    found = grades(dem, one_source(dem, 0, 150), Rule(angle, 0))
    for grade in (1, 2, 3):
        length = 300 / math.tan(math.radians(angle + 4 * (grade - 1)))
        assert np.flatnonzero((found >= grade).any(axis=1)).max() == length // CELL


def test_nothing_moves_on_ground_gentler_than_the_angle():
    dem = slope_above_a_plain() / 4
    assert np.count_nonzero(grades(dem, one_source(dem, 5, 50), Rule(20, 10))) == 1


@pytest.mark.parametrize("spread", [0, 5, 15])
def test_the_edge_opens_by_the_spread(spread):
    dem = np.repeat(2000.5 - CELL * np.arange(120)[:, None], 121, axis=1)
    reached = np.flatnonzero(grades(dem, one_source(dem, 0, 60), Rule(20, spread))[100]) - 60
    assert (
        reached.max() == -reached.min() == pytest.approx(1 + 100 * math.tan(math.radians(spread)), rel=0.15)
    )


def test_debris_crosses_a_pit_and_a_void_but_not_a_ridge():
    rows, columns = np.mgrid[:60, :41]
    dem = (1000 - 6.0 * rows + 8 * np.abs(columns % 20 - 10)).astype(np.float32)
    dem[20:22, 9:12] -= 40
    dem[35:38, 8:13] = np.nan
    found = grades(dem, one_source(dem, 2, 12), Rule(20, 20))
    assert found[-1, 10] == 3
    assert not found[:, 20:].any()
    assert not found[np.isnan(dem)].any()


def test_each_grade_is_its_own_rule_run_alone_however_little_room_there_is(monkeypatch):
    dem, draw, rule = hills(4), np.random.default_rng(4).random((50, 60)), Rule(12, 10, 6 * CELL)
    sources, worst, alone = draw < 0.05, draw < 0.01, Hillsides(lambda: dem, CELL)
    expected = np.zeros((52, 62), np.uint8)
    for grade, starts in enumerate((sources, sources, worst), 1):
        expected.flat[alone.reach(alone.number(*np.nonzero(starts)), rule.at_grade(grade))] = grade
    monkeypatch.setattr("engine.reach.spreading.FIRST_SLOTS", 9)
    monkeypatch.setattr("engine.reach.spreading.CHUNK", 50)
    np.testing.assert_array_equal(
        Hillsides(lambda: dem, CELL).graded((2 * sources + worst).__getitem__, rule), expected[1:-1, 1:-1]
    )
    assert len(np.unique(expected)) == 4


@given(st.integers(0, 1000), st.integers(5, 35), st.integers(0, 20))
def test_more_sources_or_a_looser_rule_never_reach_less(seed, angle, spread):
    dem, draw = hills(seed), np.random.default_rng(seed).random((50, 60))
    hillsides, rule = Hillsides(lambda: dem, CELL), Rule(angle, spread)
    few, others = draw < 0.01, draw > 0.99
    found = hillsides.graded(at_every_grade(few), rule)
    assert (found[few] == 3).all()
    together = hillsides.graded(at_every_grade(few | others), rule)
    assert (together >= np.maximum(found, hillsides.graded(at_every_grade(others), rule))).all()
    assert (hillsides.graded(at_every_grade(few), Rule(angle - 3, spread + 3)) >= found).all()
    np.testing.assert_array_equal(hillsides.graded(at_every_grade(few), rule), found)


def test_chunks_do_not_show_in_a_large_reach():
    dem = np.repeat(20_000.5 - CELL * np.arange(1100)[:, None], 1000, axis=1)
    assert (grades(dem, one_source(dem, 0, slice(None)), Rule(30, 2)) == 3).all()


def test_calibration_finds_the_rule_that_made_the_runouts():
    hillsides, flows, truth = Hillsides(lambda: hills(1, (150, 150)), CELL), [], Rule(22, 4)
    for index, place in enumerate(np.random.default_rng(0).integers(0, 150, (200, 2, 1))):
        source = hillsides.number(*place)
        runout = np.setdiff1d(hillsides.reach(source, truth), source)
        flows += [Flow(index, source, runout)] if len(runout) else []
    found = calibrate(flows, hillsides, 0.999)
    assert found.rule == truth
    fit = fit_of(found.held_out.query("grade == 1"))
    assert (fit["coverage"], fit["area_ratio"], fit["length_error_m"]) == (1, 1, 0)
    assert calibrate(flows, hillsides, 0.999, angle=30).rule.angle == 30


def test_each_grade_stops_after_its_longest_run_however_steep_the_ground():
    dem = slope_above_a_plain()
    found = grades(dem, one_source(dem, 0, 50), Rule(20, 0, 205))
    assert [np.flatnonzero(found[:, 50] >= grade).max() for grade in (1, 2, 3)] == [20, 14, 10]


def test_slides_that_stop_on_a_steep_slope_are_given_a_longest_run():
    hillsides, flows = Hillsides(lambda: slope_above_a_plain(), CELL), []
    for index in range(12):
        cells = hillsides.number(np.arange(3 + index % 3), np.full(3 + index % 3, 5 + 5 * index))
        flows.append(Flow(index, cells[:1], cells[1:]))
    found = calibrate(flows, hillsides, 0.88)
    stated, held = calibrate(flows, hillsides, 0.88, angle=30), weakref.ref(hillsides)
    del hillsides
    assert stated.rule.length is None
    assert held() is None  # without waiting for the collector: it can hold gigabytes
    fit = fit_of(found.held_out.query("grade == 1"))
    assert (found.rule.length, fit["coverage"]) == (50, 1) and fit["area_ratio"] < 4


def test_a_half_is_tested_with_what_only_the_other_half_taught():
    hillsides, flows = Hillsides(lambda: slope_above_a_plain() - 1e-3 * np.arange(200)[:, None], CELL), []
    for index in range(10):
        source = hillsides.number(np.array([0]), np.array([40 + index]))
        runout = np.setdiff1d(hillsides.reach(source, Rule(35 if index % 2 else 15, 0)), source)
        flows.append(Flow(index, source, runout))
    found = calibrate(flows, hillsides, 0.999)
    assert [rule.angle for rule in found.halves] == [35, 15]
    assert fit_of(found.held_out.query("grade == 1 and half == 1"))["coverage"] < 0.5


def test_a_sample_of_many_runouts_keeps_the_largest_and_stands_for_all():
    cells = pd.Series(np.sort(1 + np.random.default_rng(0).pareto(1.4, 20_000))[::-1])
    weights = _sample(cells)
    assert len(weights) <= MOST_FLOWS
    assert weights[0] == 1
    assert weights @ cells[weights.index] == pytest.approx(cells.sum(), rel=0.01)
    assert weights.sum() == pytest.approx(len(cells), rel=0.05)


def test_the_top_share_skips_empty_cells_and_never_takes_the_lowest_value():
    values = np.append(np.arange(100.0), np.full(100, np.nan))
    assert most_susceptible(values, 0.1)[0].sum() == 10
    assert most_susceptible(np.array([0.0] * 97 + [0.2, 0.3, 0.4]), 0.1)[0].sum() == 3
