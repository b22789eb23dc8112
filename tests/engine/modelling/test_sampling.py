import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.modelling.folds import point_split, random_folds
from engine.modelling.options import SAMPLINGS
from engine.modelling.regions import make_regions
from engine.modelling.sampling import draw, landslide_places
from engine.modelling.study_area import random_cells
from engine.modelling.survey import infer_survey
from engine.rasterise import burn
from tests.engine.modelling.builders import GRID, box, placed, scattered

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_every_landslide_gives_points_in_its_source_and_stable_ones_avoid_all_outlines(sampling):
    bent = shapely.difference(box(100, 100, 200), box(120, 120, 200))
    outlines = [*scattered(60), box(1001, 1001, 2), bent, box(2000, 2000, 1).centroid]
    sources = [shapely.clip_by_rect(s, 0, s.centroid.y, 1e7, 1e7) if s.area else s for s in outlines]
    landslides, ground = placed(outlines, targets=sources)
    points = draw(sampling, landslides, ground, make_regions(landslides, ground))
    slid, stable = points.take(points.label), points.take(~points.label)
    assert set(slid.landslide) == set(range(len(outlines)))
    assert shapely.intersects_xy(np.array(sources)[slid.landslide], slid.x, slid.y).all()
    assert len(stable) == len(slid)
    cells = shapely.box(stable.x - 4.99, stable.y - 4.99, stable.x + 4.99, stable.y + 4.99)
    assert not shapely.intersects(shapely.union_all(outlines), cells).any()


def test_each_sampling_puts_its_points_where_it_says():
    landslides, ground = placed([box(300, 300, 150)])
    bottom = GRID.bounds[1]
    found = {name: landslide_places(name, landslides, ground, RANDOM) for name in SAMPLINGS}
    assert [found[name].y[0] - bottom for name in ("toe", "centre", "scarp")] == [305, 375, 445]
    assert [len(found[f"random-{n}"].x) for n in (1, 3, 5, 10)] == [1, 3, 5, 10]
    assert len(found["grid"].x) == 100
    assert set(np.diff(np.unique(found["grid"].x))) == {15}


def test_random_points_spread_evenly_over_a_thin_slanting_landslide():
    sliver = shapely.LineString([box(100, 100, 1).centroid, box(900, 900, 1).centroid]).buffer(8)
    x = landslide_places("random-10", *placed([sliver] * 100), RANDOM).x
    assert np.histogram(x, 4, sliver.bounds[::2])[0].min() > 200


@pytest.mark.parametrize("sampling", ["toe", "centre", "random-5", "grid"])
def test_points_keep_to_usable_ground(sampling):
    usable = np.zeros(GRID.shape, bool)
    usable[:, :150] = True
    landslides, ground = placed([box(1480, 500, 200), box(2000, 500, 50), box(-500, 0, 50)], usable)
    assert landslides.ids.tolist() == [1]
    assert landslide_places(sampling, landslides, ground, RANDOM).x.max() < GRID.left + 1500
    assert random_cells(ground.stable, GRID, 500, RANDOM)[0].max() < GRID.left + 1500


@given(st.integers(0, 500), st.integers(12, 150), st.sampled_from([400, 2700]))
def test_folds_hold_both_classes_and_whole_groups_of_landslides(seed, count, reach):
    outlines = scattered(count, seed, (5, reach / 12), reach)
    landslides, ground = placed(outlines)
    try:
        regions = make_regions(landslides, ground, seed=seed)
    except InputError as refusal:
        assert f"{count} landslides can be used" in refusal.cause
        assert count < 30 or reach == 400
        return
    points = draw("random-3", landslides, ground, regions, seed)
    for rows in (points.label, ~points.label):
        assert set(points.fold[rows]) == set(range(len(regions)))
    assert np.array_equal(points.fold[points.label], regions.of_landslide[points.landslide[points.label]])
    first, second = shapely.STRtree(outlines).query(outlines, "intersects")
    assert np.array_equal(regions.of_landslide[first], regions.of_landslide[second])


def test_a_landslide_across_many_regions_lies_in_one_fold():
    landslides, ground = placed([box(50, 1500, 2900, 4), *scattered(150, sizes=(3, 9))])
    regions = make_regions(landslides, ground)
    points = draw("random-10", landslides, ground, regions)
    long = points.take(points.landslide == 0)
    assert len(set(regions.at(long.x, long.y))) > 1
    assert len(set(long.fold)) == 1


def test_few_landslides_get_fewer_folds_and_too_few_a_refusal_with_counts():
    assert 3 <= len(make_regions(*placed(scattered(20)))) <= 6
    with pytest.raises(InputError, match="5 landslides can be used"):
        make_regions(*placed(scattered(5)))
    with pytest.raises(InputError, match="40 landslides can be used"):
        make_regions(*placed([box(10 * n, 100, 30) for n in range(40)]))


def test_no_stable_ground_is_refused_naming_the_largest():
    with pytest.raises(InputError, match=r"No stable ground.*landslide 31"):
        make_regions(*placed([*scattered(30), box(5, 5, 2990)]))


def test_random_splits_keep_both_classes():
    labels = np.arange(400) < 200
    assert np.bincount(labels[point_split(labels)]).tolist() == [50, 50]
    assert np.bincount(random_folds(labels, 10)[labels]).tolist() == [20] * 10


def surveyed(x, y):
    survey = infer_survey(np.ones(GRID.shape, bool), GRID, np.column_stack([x, y]))
    return burn(np.array([survey.outline]), GRID)


@pytest.mark.parametrize(
    ("corners", "count", "reach", "low", "high"),
    [
        ([0], 25, 3000, 1, 1),
        ([0], 3000, 3000, 1, 1),
        ([0], 200, 1500, 0.24, 0.33),
        ([0, 2200], 100, 800, 0.13, 0.22),
    ],
)
def test_the_survey_is_inferred_from_the_spread_of_the_landslides(corners, count, reach, low, high):
    x, y = np.hstack(
        [corner + np.random.default_rng(corner).uniform(0, reach, (2, count)) for corner in corners]
    )
    cells = surveyed(x + GRID.left, y + GRID.bounds[1])
    assert low <= cells.mean() <= high
    assert cells[GRID.cells(x + GRID.left, y + GRID.bounds[1])].all()


@pytest.mark.parametrize("count", [1, 2, 30])
def test_landslides_in_a_line_still_have_ground_around_them(count):
    x = GRID.left + 500 + 20.0 * np.arange(count)
    assert 0 < surveyed(x, np.full(count, GRID.top - 900)).mean() < 0.3
