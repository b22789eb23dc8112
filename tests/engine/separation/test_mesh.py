import numpy as np
import pytest
import shapely
from scipy.ndimage import map_coordinates

from engine.separation import mesh
from engine.terrain.subcell import coverage, interpolate


def cover_of(polygon, side=40):
    _, xy, (rings, _) = shapely.to_ragged_array([shapely.orient_polygons(polygon)])
    return coverage(xy, rings.astype(np.int64), side, side)


def test_coverage_is_the_area_that_geos_finds_in_each_cell():
    ring = shapely.Point(20.3, 19.6).buffer(15) - shapely.Point(18, 22).buffer(6)
    rows, columns = np.indices((40, 40))
    exact = shapely.area(shapely.intersection(ring, shapely.box(columns, rows, columns + 1, rows + 1)))
    assert np.abs(cover_of(ring) - exact).max() < 0.02
    assert cover_of(ring).sum() == pytest.approx(ring.area)


def test_interpolation_matches_scipy_and_skips_empty_cells():
    random = np.random.default_rng(0)
    heights, (x, y) = random.random((8, 9), np.float32), random.uniform(0.5, 7.5, (2, 50))
    expected = map_coordinates(heights, [y - 0.5, x - 0.5], order=1)
    assert interpolate(heights, x.copy(), y.copy()) == pytest.approx(expected, abs=1e-6)
    holed = np.array([[np.nan, 4], [np.nan, 4]], np.float32)
    found = interpolate(holed, np.array([1.0, 0.5, 9.0]), np.array([1.0, 1.0, 1.0]))
    np.testing.assert_array_equal(found, [4, np.nan, np.nan])


def test_distance_goes_round_a_bend_and_not_across_it():
    hairpin = shapely.box(4, 4, 14, 34) - shapely.box(6, 4, 12, 32)
    rows, columns, neighbours = mesh.connected_cells(cover_of(hairpin))
    start, end = (np.flatnonzero((rows == 4) & (columns == column)) for column in (5, 12))
    assert mesh.distance_from(start, neighbours)[end] == pytest.approx(28 + 7 + 28, rel=0.03)


def test_detached_pieces_are_bridged():
    cover = cover_of(shapely.box(4, 4, 8, 8)) + cover_of(shapely.box(20, 30, 24, 34))
    rows, columns, neighbours = mesh.connected_cells(cover)
    assert cover[rows, columns].sum() == pytest.approx(32)
    assert np.isfinite(mesh.distance_from(np.array([0]), neighbours)).all()
