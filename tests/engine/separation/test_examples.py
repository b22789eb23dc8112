import geopandas as gpd
import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.progress import Progress
from engine.separation.closeup import close_up
from engine.separation.examples import accuracy, owners
from engine.separation.share import CUE_CENTRE, CUE_SPREAD, ShareModel, learn
from engine.separation.split import separate
from tests.engine.separation.shapes import FORK, ground, inventory, part, strips

SLOPE = ground()
STRIP = shapely.box(980, 800, 1020, 1200)


def test_accuracy_is_what_the_areas_give():
    outlines, true, found = (np.array([shapely.box(0, low, 1, 10)]) for low in (0, 8, 6))
    scores = accuracy(outlines, true, found)
    assert (scores.overall, scores.median_overlap) == pytest.approx((0.8, 0.5))


def test_a_few_examples_teach_the_share_and_are_kept_as_given():
    outlines, sources = strips(30, 0.6)
    before, after = (separate(inventory(*outlines), SLOPE, mapped) for mapped in (None, sources[:6]))
    assert accuracy(outlines[6:], sources[6:], part(before, "source")[6:]).median_overlap < 0.4
    assert accuracy(outlines[6:], sources[6:], part(after, "source")[6:]).median_overlap > 0.8
    assert shapely.equals(part(after, "source")[:6], sources[:6]).all()
    assert list(after.landslides["split_by"]) == ["mapped"] * 6 + ["learned"] * 24
    assert min(after.to_check) > 6


def test_the_default_stays_where_the_examples_do_not_beat_it():
    landslides = inventory(*strips(12, 0.5)[0])
    plain = separate(landslides, SLOPE)
    taught = separate(landslides, SLOPE, part(plain, "source")[:6])
    assert taught.fit.learned and not taught.fit.uses_learned
    assert shapely.area(part(taught, "source")) == pytest.approx(shapely.area(part(plain, "source")))


@pytest.mark.parametrize(("examples", "learn_from_them"), [(2, True), (6, False)])
def test_nothing_is_learned_from_two_examples_or_when_switched_off(examples, learn_from_them):
    outlines, sources = strips(8, 0.6)
    found = separate(inventory(*outlines), SLOPE, sources[:examples], learn=learn_from_them)
    assert list(found.landslides["split_by"]) == ["mapped"] * examples + ["default"] * (8 - examples)


def test_the_share_left_out_is_that_of_a_model_refitted_without_it():
    random = np.random.default_rng(1)
    cues, shares = random.normal(CUE_CENTRE, CUE_SPREAD, (9, 5)), random.uniform(0.1, 0.6, 9)
    refitted = [learn(np.delete(cues, n, 0), np.delete(shares, n))[0].shares(cues)[n] for n in range(9)]
    assert learn(cues, shares)[1] == pytest.approx(refitted)


def test_a_source_goes_to_the_landslide_that_holds_it():
    large, small, beside = (
        shapely.box(0, 0, 100, 100),
        shapely.box(0, 50, 30, 100),
        shapely.box(100, 0, 150, 100),
    )
    outlines = np.array([large, small, beside])
    sources = np.array(
        [shapely.box(0, 80, 30, 100), shapely.box(95, 80, 150, 100), shapely.box(148, 0, 200, 9)]
    )
    assert list(owners(outlines, sources)) == [1, 2, -1]
    assert list(owners(outlines, sources, hints=np.array([0, 0, 0]))) == [0, 2, -1]


def test_the_latest_correction_wins_and_follows_a_renumbered_landslide():
    outlines, sources = strips(3, 0.6)
    drawn = [strips(3, share)[1][1] for share in (0.2, 0.3)]
    corrections = gpd.GeoDataFrame({"landslide_id": [77, 77]}, geometry=drawn)
    found = separate(inventory(*outlines), SLOPE, sources, corrections)
    assert list(found.landslides["split_by"]) == ["mapped", "corrected", "mapped"]
    assert part(found, "source")[1].equals(drawn[1])


def test_examples_of_one_class_are_refused_and_strays_are_reported():
    outlines, _ = strips(4, 0.5)
    with pytest.raises(InputError, match="show no runout"):
        separate(inventory(*outlines), SLOPE, outlines[:3])
    notices = []
    separate(inventory(*outlines), SLOPE, np.array([STRIP]), progress=Progress(on_notice=notices.append))
    assert "is not inside a landslide" in str(notices[0])


@pytest.mark.parametrize(
    "ends",
    [[(970, 1000), (1030, 1000)], [(1030, 1000), (970, 1000)], [(990, 1000), (1010, 1000), (1010, 1000)]],
)
def test_a_line_drawn_either_way_or_stopping_short_gives_the_ground_above_it(ends):
    source = close_up(STRIP, None, SLOPE, ShareModel()).source_above(shapely.LineString(ends))
    assert source.equals(shapely.box(980, 1000, 1020, 1200))


@pytest.mark.parametrize("ends", [[(900, 1000), (950, 1000)], [(1000, 1000), (1000, 1000)]])
def test_a_line_that_does_not_cross_is_refused(ends):
    with pytest.raises(InputError, match="does not cross"):
        close_up(STRIP, None, SLOPE, ShareModel()).source_above(shapely.LineString(ends))


def test_correcting_one_head_leaves_the_other_and_a_line_below_both_joins_them():
    before = close_up(FORK, None, SLOPE, ShareModel())
    source = before.source_above(shapely.LineString([(860, 1250), (980, 1250)]))
    assert shapely.contains_xy(source, [915, 1150, 1100], [1270, 1340, 1250]).tolist() == [True, True, False]
    joined = before.source_above(shapely.LineString([(900, 1000), (1100, 1000)]))
    assert joined.area == pytest.approx(FORK.intersection(shapely.box(0, 1000, 2000, 2000)).area)


def test_right_and_wrong_ground_adds_up_to_the_outline():
    true = shapely.box(980, 1000, 1020, 1200)
    automatic = close_up(STRIP, None, SLOPE, ShareModel()).source
    areas = {name: shape.area for name, shape in close_up(STRIP, true, SLOPE, ShareModel()).outcomes.items()}
    assert areas == pytest.approx(
        {
            "right source": automatic.area,
            "missed source": 8000 - automatic.area,
            "false source": 0,
            "right runout": 8000,
        }
    )
