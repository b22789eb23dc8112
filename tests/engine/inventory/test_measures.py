import geopandas as gpd
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from shapely import Point, affinity, box

from engine.grid import Grid
from engine.inventory import ID
from engine.inventory.density import density
from engine.inventory.doubts import Tolerances, find_doubts, marked_areas, mend, still_standing
from engine.inventory.edits import Feature
from engine.inventory.measures import measure, split_at_ridge
from engine.inventory.relief import contour_interval, contours, profile
from engine.inventory.sizes import MALAMUD, fit_sizes, size_densities
from engine.terrain.dem_reader import DemReader

GRID = Grid(0, 1000, 10, 100, 100)
X, Y = GRID.centres(*np.indices(GRID.shape))
# A ridge along x = 300, a valley along x = 600, and a plain east of x = 800.
FOLDED = np.interp(X, [0, 300, 600, 800, 1000], [0, 180, 0, 120, 120]) + np.where(X < 800, 0.1 * Y, 0)


def ground(heights):
    return DemReader(GRID, heights.astype(np.float32).__getitem__)


@given(st.floats(0, 359), st.floats(5, 60), st.floats(2, 300), st.floats(1, 200))
def test_a_rectangle_on_a_plane_has_its_own_measures(aspect, slope, length, width):
    rise, bearing = np.tan(np.radians(slope)), np.radians(aspect)
    plane = -rise * ((X - 500) * np.sin(bearing) + (Y - 500) * np.cos(bearing))
    shape = affinity.rotate(
        box(500 - width / 2, 500 - length / 2, 500 + width / 2, 500 + length / 2), -aspect
    )
    found = measure(np.array([shape]), ground(plane)).iloc[0]
    assert (found.aspect_deg - aspect + 180) % 360 == pytest.approx(180, abs=0.01)
    expected = [slope, length, width, length * rise, 1]
    measured = found[["slope_deg", "length_m", "width_m", "relief_m", "on_dem"]].tolist()
    assert measured == pytest.approx(expected, rel=2e-3)


def test_points_voids_and_level_ground_get_only_the_measures_that_mean_something():
    heights = np.where(Y > 900, np.nan, FOLDED)
    shapes = np.array([Point(100, 500), box(50, 880, 90, 960), box(2000, 0, 2010, 10), box(850, 50, 900, 90)])
    point, in_void, far, level = (row for _, row in measure(shapes, ground(heights)).iterrows())
    assert point.slope_deg == pytest.approx(np.degrees(np.arctan(np.hypot(0.6, 0.1))), abs=0.01)
    assert np.isnan([point.area_m2, point.relief_m, far.slope_deg, level.aspect_deg, level.length_m]).all()
    assert (in_void.on_dem, far.on_dem, level.slope_deg) == pytest.approx((0.25, 0, 0), abs=0.01)


def test_an_outline_is_split_where_the_ridge_is():
    west, east = split_at_ridge(box(180, 400, 380, 480), ground(FOLDED))
    assert (west.bounds[2], east.bounds[0]) == pytest.approx((300, 300), abs=10)
    assert west.area + east.area == pytest.approx(200 * 80)


SOUND = {
    "on one slope": box(50, 700, 150, 760),
    "its neighbour": box(50, 760, 150, 800),
    "across the valley": box(520, 700, 680, 780),
    "two toes": box(350, 850, 500, 950) - box(420, 880, 510, 920),
    "a point": Point(100, 900),
}
PLANTED = {
    "invalid": [shapely.Polygon([(50, 50), (90, 90), (90, 50), (50, 90)])],
    "duplicate": [box(50, 200, 100, 240), box(48, 200, 104, 242)],
    "overlap": [box(50, 300, 90, 340), box(70, 300, 170, 360)],
    "ridge": [box(200, 400, 400, 480)],
    "sliver": [box(400, 100, 460, 100.4)],
    "flat": [box(880, 100, 920, 140)],
    "outside": [box(-90, 500, 10, 540)],
}


def doubts_of(shapes, years=None):
    table = gpd.GeoDataFrame({ID: range(1, len(shapes) + 1)}, geometry=shapes)
    years = np.full(len(shapes), np.nan) if years is None else np.array(years, float)
    return find_doubts(table, years, ground(FOLDED), Tolerances())


@pytest.mark.parametrize("kind", PLANTED)
def test_each_planted_fault_is_found_alone_and_its_fix_removes_it(kind):
    shapes = [*PLANTED[kind], *SOUND.values()]
    found = doubts_of(shapes).assign(area=lambda rows: marked_areas(rows["mark"]))
    (doubt,) = found.itertuples()

    def stands(features):
        return still_standing(found, features, {id_: one.shape.area for id_, one in features.items()})[0]

    assert (doubt.doubt, doubt.landslide_id) == (kind, 1)
    assert shapes[0].envelope.contains(doubt.geometry)
    features = {id_: Feature(shape) for id_, shape in enumerate(shapes, 1)}
    assert stands(features)
    edit = mend(kind, 1, doubt.other_id, features, ground(FOLDED))
    mended = {id_: feature for id_, feature in {**features, **edit.changed}.items() if feature}
    assert not stands(mended)
    assert doubts_of([feature.shape for feature in (*mended.values(), *edit.added)]).empty


@pytest.mark.parametrize(
    ("shape", "finding"),
    [
        (None, "no_shape"),
        (shapely.Polygon([(50, 50), (90, 90), (50, 50), (50, 50)]), "too_few_corners"),
        (shapely.Polygon(box(50, 50, 90, 90).exterior, [box(100, 50, 120, 90).exterior]), "bad_rings"),
    ],
)
def test_an_invalid_shape_names_its_defect(shape, finding):
    assert doubts_of([shape, SOUND["on one slope"]])["finding"][0] == finding


def test_a_slope_may_fail_again_in_another_year():
    assert doubts_of(PLANTED["duplicate"], [2005, 2010]).empty
    assert len(doubts_of(PLANTED["duplicate"], [2005, np.nan])) == 1


def test_a_point_belongs_to_the_nearest_outline_only():
    found = doubts_of([Point(100, 752), SOUND["its neighbour"], SOUND["on one slope"]])
    assert found[[ID, "other_id"]].to_numpy().tolist() == [[1, 3]]


def test_the_fit_recovers_a_known_distribution_at_least_as_well_as_scipy():
    areas = stats.invgamma(1.4, -132, 1280).rvs(20_000, random_state=1)
    areas = areas[areas > 0]
    fit = fit_sizes(areas)
    assert (fit.shape, fit.scale, fit.rollover) == pytest.approx((1.4, 1280, 400), rel=0.06)
    theirs = stats.invgamma(*stats.invgamma.fit(areas, 1.4, loc=-132, scale=1280))
    assert fit.log_density(areas).sum() >= theirs.logpdf(areas).sum() - 0.1
    ours = stats.invgamma(fit.shape, fit.location, fit.scale)
    assert fit.misfit(areas) == pytest.approx(stats.kstest(areas, ours.cdf).statistic)
    middles, densities = size_densities(areas)
    common = (middles > 200) & (middles < 20_000)
    assert densities[common] == pytest.approx(np.exp(MALAMUD.log_density(middles[common])), rel=0.15)


def test_few_or_equal_sizes_get_no_curve():
    assert fit_sizes(np.arange(1.0, 20)) is None
    assert fit_sizes(np.full(500, 900.0)) is None


def test_density_is_level_up_to_the_edge_of_the_survey():
    surveyed = X < 600
    values = density(X[surveyed][::7], Y[surveyed][::7], GRID, surveyed, 200)
    assert values[surveyed] == pytest.approx(10_000 / 7, rel=0.02)
    assert np.isnan(values[~surveyed]).all()


def test_a_profile_and_contours_follow_a_plane():
    plane = 0.5 * X

    def sample(x, y):
        rows, columns = GRID.cells(x, y)
        return np.where(GRID.holds(rows, columns), plane[rows % 100, columns % 100], np.nan)

    found = profile(shapely.LineString([(103, 200), (403, 200), (403, 600)]), GRID, sample)
    assert found.corners.tolist() == [0, 300, 700]
    assert (found.rise, found.steepest) == pytest.approx((150, np.degrees(np.arctan(0.5))))
    assert found.ground_length == pytest.approx(np.hypot(300, 150) + 400, abs=0.5)
    assert np.isnan(profile(shapely.LineString([(900, 5), (1100, 5)]), GRID, sample).heights[-1])
    lines, levels = contours(plane, GRID.bounds, contour_interval(70))
    assert levels.tolist() == [100, 200, 300, 400]
    assert shapely.bounds(lines)[:, 0] == pytest.approx(2 * levels)


def test_aspect_is_from_true_north_where_the_grid_has_south_up():
    grid = Grid(-200, 3_200_000, 10, 40, 40, "EPSG:2053")
    falls_to_the_top = np.indices(grid.shape)[0] * 5.0
    outline = shapely.box(-100, 3_199_700, 100, 3_199_900)
    found = measure(np.array([outline]), DemReader(grid, falls_to_the_top.__getitem__))
    assert found["aspect_deg"][0] == pytest.approx(180, abs=0.1)
