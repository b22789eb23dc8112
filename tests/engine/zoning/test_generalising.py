import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter, label

from engine.grid import Grid
from engine.io.outlines import polygons, traced
from engine.reach.rule import HIGH
from engine.zoning import ranking
from engine.zoning.generalising import ZoneEvidence, generalised
from engine.zoning.outlines import smooth_outlines
from engine.zoning.rules import EMPTY, NOT_ASSESSED, Reason
from engine.zoning.shares import whole_percentages
from engine.zoning.stability import kept_zone
from engine.zoning.tally import tally

SHAPE = 40, 50
NOWHERE = np.zeros(SHAPE, bool)
seeded = settings(max_examples=25, derandomize=True, deadline=None)


def patchwork(seed, roughness):
    random = np.random.default_rng(seed)
    field, holes = (gaussian_filter(random.normal(size=SHAPE), sigma) for sigma in (roughness, 2))
    zones = (1 + np.digitize(field, np.quantile(field, (0.4, 0.75)))).astype(np.uint8)
    zones[holes > np.quantile(holes, 0.9)] = EMPTY
    return zones


def smooth(zones):
    rings = traced(zones, zones != EMPTY)
    corners, starts = smooth_outlines(zones, rings.corners, rings.ring_starts)
    grid = Grid(500_000, 4_000_000, 28.55, *zones.shape[::-1])
    return polygons(rings._replace(corners=corners, ring_starts=starts), grid), rings, grid


@seeded
@given(st.integers(0, 999), st.sampled_from([0.01, 0.7, 2]))
def test_smooth_outlines_tile_the_ground_and_keep_each_cell(seed, roughness):
    zones = patchwork(seed, roughness)
    shapes, rings, grid = smooth(zones)
    assert shapely.is_valid(shapes).all() and shapely.coverage_is_valid(shapes)
    rows, columns = np.nonzero(zones != EMPTY)
    assert shapely.area(shapes).sum() == pytest.approx(len(rows) * grid.cell**2)
    x, y = grid.left + (columns + 0.5) * grid.cell, grid.top - (rows + 0.5) * grid.cell
    assert shapely.contains_xy(shapes[np.repeat(rings.runs[:, 3], rings.runs[:, 2])], x, y).all()


@seeded
@given(st.integers(0, 999))
def test_a_patch_sums_up_its_own_cells(seed):
    zones, random = patchwork(seed, 1), np.random.default_rng(seed)
    reasons = random.integers(1, len(Reason) + 1, SHAPE, np.uint8)
    stability = random.choice(np.uint8([0, 40, 100, EMPTY]), SHAPE)
    rings = traced(zones, zones != EMPTY)
    found = tally(rings.runs, len(rings.codes), reasons, stability)
    for row, column, _, patch in rings.runs[:: len(rings.runs) // 10]:
        patches = label(zones == zones[row, column])[0]
        own = patches == patches[row, column]
        assert found.reasons[patch] == pytest.approx(np.bincount(reasons[own], minlength=9) / own.sum())
        known = stability[own & (stability != EMPTY)]
        assert found.stability[patch] == pytest.approx(
            known.mean() / 100 if len(known) else np.nan, nan_ok=True
        )


def test_a_disc_loses_its_stairs():
    rows, columns = np.indices(SHAPE)
    shapes, rings, grid = smooth((1 + (np.hypot(rows - 20, columns - 25) < 15)).astype(np.uint8))
    # Along the cells' edges it would be 27% longer than the circle.
    assert shapes[rings.codes == 2][0].length == pytest.approx(2 * np.pi * 15 * grid.cell, rel=0.02)


@seeded
@given(st.integers(0, 999), st.integers(2, 40))
def test_no_small_patch_is_left_that_has_a_neighbour(seed, smallest):
    classes = patchwork(seed, 1)
    zones = generalised(ZoneEvidence(classes, NOWHERE, NOWHERE, np.zeros(SHAPE, np.uint8)), 3, smallest).zones
    assert ((zones == EMPTY) == (classes == EMPTY)).all()
    islands = label(zones != EMPTY)[0]
    for zone in (1, 2, 3):
        patches, count = label(zones == zone)
        for own in (patches == number for number in range(1, count + 1)):
            assert own.sum() >= min(smallest, (islands == islands[own][0]).sum())


@seeded
@given(st.integers(0, 999), st.integers(2, 60))
def test_ground_that_debris_reaches_is_never_low_or_unassessed(seed, smallest):
    classes, random = patchwork(seed, 1), np.random.default_rng(seed)
    reach = random.choice(np.arange(4, dtype=np.uint8), SHAPE, p=(0.9, 0.04, 0.03, 0.03)) * (classes != EMPTY)
    guessed = patchwork(seed + 1, 3) == 3
    assert (
        generalised(ZoneEvidence(classes, NOWHERE, guessed, reach), 3, smallest).zones[reach > 0] >= 2
    ).all()


def test_a_diagonal_path_of_one_cell_stays_high_across_a_plain():
    reach, path = np.zeros(SHAPE, np.uint8), (np.arange(5, 15), np.arange(5, 15))
    reach[path] = HIGH
    zones, reasons, _ = generalised(ZoneEvidence(np.ones(SHAPE, np.uint8), ~NOWHERE, NOWHERE, reach), 3, 49)
    assert (zones[path] == 3).all() and (reasons[path] == Reason.DEBRIS).all()
    assert reasons[30, 30] == Reason.LEVEL and (zones == 3).sum() < 20


def test_a_guess_clears_no_ground():
    classes = np.repeat(np.arange(1, 4, dtype=np.uint8), 10)[:, None].repeat(20, axis=1)
    evidence = ZoneEvidence(classes, classes == 0, classes > 0, 0 * classes)
    assert generalised(evidence, 3, 9).zones[::10, 0].tolist() == [NOT_ASSESSED, 2, 3]
    assert generalised(evidence, 3, 9, doubts_all=True).zones[::10, 0].tolist() == [
        NOT_ASSESSED,
        NOT_ASSESSED,
        3,
    ]


def test_level_ground_does_not_dilute_the_slope_beside_it():
    slopes = np.indices(SHAPE)[1] < 20
    levels = ranking.smoothed(np.where(slopes, np.float32(0.8), np.float32(0)), slopes, 3)
    assert np.abs(levels[slopes].astype(int) - 0.8 * ranking.LEVELS).max() <= 1


def test_stability_counts_the_models_that_agree():
    levels, zones = np.array([[1, 1]], np.uint16), np.full((1, 2), 2, np.uint8)
    limits, shifts = (
        np.array([-np.inf, -np.inf, 0.4, 0.7, np.inf], np.float32),
        np.float32([[[-0.2, 0, 0.1, 0.3]]]),
    )
    # The second cell is held in its zone by debris, so no model can lower it.
    kept = kept_zone(levels, zones, np.uint8([[0, 2]]), limits, shifts, 2, np.array([0, 0.5, 1]))
    assert kept.tolist() == [[50, 75]]


@seeded
@given(st.lists(st.floats(0.001, 1000), min_size=1, max_size=10))
def test_percentages_add_up(amounts):
    whole = whole_percentages(amounts)
    assert sum(whole) == 100 and np.abs(whole - 100 * np.array(amounts) / sum(amounts)).max() < 1
