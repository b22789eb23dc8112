import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import affinity

from engine.errors import Cancelled, InputError
from engine.progress import Progress
from engine.separation.split import separate
from tests.engine.separation.shapes import FORK, ground, inventory, part, strips

SLOPE = ground()
ROUGH = ground(lambda x, y: 0.4 * y + 15 * np.sin(x / 37) * np.cos(y / 51))
STRIP = shapely.box(980, 800, 1020, 1200)


def test_a_strip_on_a_plane_has_the_measures_worked_out_by_hand():
    found = separate(inventory(STRIP), SLOPE)
    (source,), facts = part(found, "source"), found.landslides.iloc[0]
    length = source.area / 40
    assert 40 < length < 100
    assert source.symmetric_difference(shapely.box(980, 1200 - length, 1020, 1200)).area < 0.05 * source.area
    assert facts["source_m2"] == pytest.approx(source.area, abs=0.01)
    assert facts["drop_m"] == pytest.approx(200)
    assert facts["runout_m"] == pytest.approx(400 - length, rel=0.02)
    assert facts["corridor_m"] == pytest.approx(40, rel=0.02)
    assert facts["reach_deg"] == pytest.approx(np.degrees(np.arctan(0.5)), abs=0.5)
    assert (facts["direction"], facts["heads"], facts["channel_m"]) == ("clear", 1, 0)


def test_a_landslide_wider_than_long_is_cut_along_the_contour():
    found = separate(inventory(shapely.box(800, 1000, 1200, 1060)), SLOPE)
    left, bottom, right, top = part(found, "source")[0].bounds
    assert (left, right, top) == (800, 1200, 1060)
    assert 1015 < bottom < 1045
    assert found.landslides["length_m"][0] == pytest.approx(60, rel=0.05)


@given(bearing=st.floats(0, 360), scale=st.sampled_from([0.01, 0.1, 1]), cell=st.sampled_from([10.0, 100.0]))
def test_the_cut_is_the_same_at_any_bearing_and_far_below_the_cell_size(bearing, scale, cell):
    turn = np.radians(bearing)
    slope = ground(lambda x, y: 0.5 * (y * np.cos(turn) - x * np.sin(turn)), cell)
    found = separate(inventory(affinity.rotate(affinity.scale(STRIP, scale, scale), bearing)), slope)
    source = affinity.rotate(part(found, "source")[0], -bearing, origin=STRIP.centroid)
    source = affinity.scale(source, 1 / scale, 1 / scale, origin=STRIP.centroid)
    expected = shapely.box(980, 1142, 1020, 1200)
    assert source.intersection(expected).area / source.union(expected).area > 0.85
    # A stair-stepped cut would be up to 1.4 times as long as a straight one.
    assert shapely.intersection(source.boundary, STRIP.buffer(-0.01)).length < 1.1 * 40


@given(
    st.lists(st.tuples(*[st.floats(900, 1100)] * 2, st.floats(0.3, 60)), min_size=1, max_size=8),
    st.booleans(),
)
def test_parts_tile_any_outline_exactly(discs, square):
    outline = shapely.union_all(
        [shapely.Point(x, y).buffer(r, cap_style=1 + 2 * square) for x, y, r in discs]
    )
    found = separate(inventory(outline), ROUGH)
    shapes = found.parts.geometry.to_numpy()
    assert shapely.is_valid(shapes).all()
    assert list(found.parts["part"]) in (["source"], ["source", "runout"])
    assert shapely.area(shapes).sum() == pytest.approx(outline.area, rel=1e-7)
    assert shapely.union_all(shapes).symmetric_difference(outline).area < 1e-7 * outline.area
    assert 0 <= found.landslides["confidence"][0] <= 1


def test_a_bump_leaves_no_speck():
    bumpy = ground(lambda x, y: 0.5 * y + 25 * np.exp(-((x - 1000) ** 2 + (y - 1080) ** 2) / 60), cell=5)
    for slider in range(-20, 50, 10):
        found = separate(inventory(shapely.box(900, 800, 1100, 1200)), bumpy, slider=slider)
        assert list(found.parts.count_geometries()) == [1, 1]


def test_the_slider_moves_the_cut_one_way():
    shares = [
        separate(inventory(STRIP), SLOPE, slider=s).landslides["source_pct"][0] for s in (-100, -30, 0, 100)
    ]
    assert shares == sorted(set(shares))
    assert shares[0] < 5 and shares[-1] > 50


def test_each_head_gets_a_source():
    found = separate(inventory(FORK), SLOPE)
    (source,) = part(found, "source")
    assert found.landslides["heads"][0] == len(source.geoms) == 2
    assert shapely.contains_xy(source, [850, 1150, 1000], [1405, 1340, 1100]).tolist() == [True, True, False]


def test_a_forked_toe_is_no_head():
    found = separate(inventory(FORK), ground(lambda x, y: -0.5 * y))
    assert found.landslides["heads"][0] == 1
    assert part(found, "source")[0].bounds[3] < 900


def test_a_detached_deposit_is_runout():
    deposit = shapely.box(980, 600, 1020, 700)
    assert part(separate(inventory(STRIP | deposit), SLOPE), "runout")[0].covers(deposit)


def test_only_the_stretch_between_banks_is_a_channel():
    gully = ground(lambda x, y: 0.5 * y - np.maximum(0, 30 - 0.5 * abs(x - 1000)) * (abs(y - 950) < 100))
    found = separate(inventory(STRIP), gully)
    _, bottom, _, top = found.channels.total_bounds
    assert (bottom, top) == pytest.approx((850, 1050), abs=20)
    assert found.landslides["channel_m"][0] == pytest.approx(200, rel=0.2)


@pytest.mark.parametrize(
    ("outline", "height"),
    [
        (STRIP, lambda x, y: 100.0),
        (STRIP, lambda x, y: np.random.default_rng(0).normal(100, 0.5, x.shape)),
        (STRIP, lambda x, y: np.where(y > 700, np.nan, y)),
        (affinity.translate(STRIP, 9000), lambda x, y: y),
    ],
    ids=["flat", "noise", "void", "off the DEM"],
)
def test_without_an_up_and_down_the_landslide_stays_whole_and_says_so(outline, height):
    notices = []
    found = separate(inventory(outline), ground(height), progress=Progress(on_notice=notices.append))
    (row,) = found.parts.itertuples()
    assert (row.part, row.direction, row.confidence, row.split_by) == ("source", "unknown", 0, "not split")
    assert row.geometry.equals(outline)
    assert "shows no slope direction" in str(notices[0]) and "id 1" in str(notices[0])


def test_a_slight_fall_is_split_but_doubted():
    gentle, steep = (separate(inventory(STRIP), g) for g in (ground(lambda x, y: 0.04 * y), SLOPE))
    assert gentle.landslides["direction"][0] == "doubtful" and len(gentle.parts) == 2
    assert gentle.landslides["confidence"][0] < steep.landslides["confidence"][0]


def test_the_users_fields_are_kept_even_under_our_names():
    given_fields = {
        "Part": ["a", "b"],
        "confidence": ["high", "low"],
        "year": pd.array([2001, None], "Int64"),
    }
    parts = separate(inventory(STRIP, FORK, **given_fields), SLOPE).parts
    assert list(parts["part"]) == ["source", "runout"] * 2
    assert list(parts["Part_input"]) == list("aabb")
    assert list(parts["confidence_input"]) == ["high", "high", "low", "low"]
    assert parts["year"].dtype == "Int64"


def test_points_stay_as_their_own_source_and_points_alone_are_refused():
    point = shapely.Point(500, 500)
    parts = separate(inventory(point, STRIP), SLOPE).parts
    assert list(zip(parts["landslide_id"], parts["part"], strict=True)) == [
        (1, "source"),
        (2, "source"),
        (2, "runout"),
    ]
    assert parts.geometry[0] == point
    with pytest.raises(InputError, match="only points"):
        separate(inventory(point), SLOPE)


def test_threads_and_batches_change_nothing(monkeypatch):
    landslides = inventory(*strips(30, 0.5)[0])
    together = separate(landslides, ROUGH).parts
    monkeypatch.setattr("engine.terrain.dem_reader.BATCH_SIZE", 4)
    results = []
    for threads in "13":
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        results.append(separate(landslides, ROUGH).parts)
    pd.testing.assert_frame_equal(*results)
    assert results[0].area.to_numpy() == pytest.approx(together.area.to_numpy(), rel=1e-4)


def test_cancel_stops_it():
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        separate(inventory(STRIP), SLOPE, progress=progress)


@pytest.mark.parametrize(
    "outline",
    [
        shapely.Polygon([(900, 900), (1100, 1200), (1000, 1050 + 1e-12)]),
        shapely.box(1000, 1000, 1000.001, 1000.001),
        shapely.box(100, 1800, 102, 1802) | shapely.box(1800, 100, 1802, 102),
        shapely.box(-500, -500, 2500, 2500),
        shapely.Point(1000, 1000).buffer(200) - shapely.Point(1000, 1000).buffer(199.9),
    ],
    ids=["sliver", "speck", "pieces far apart", "larger than the DEM", "thin ring"],
)
def test_odd_outlines_keep_their_area(outline):
    found = separate(inventory(outline, STRIP), SLOPE)
    own = found.parts[found.parts["landslide_id"] == 1]
    assert own["part"].iloc[0] == "source"
    assert own.area.sum() == pytest.approx(outline.area, rel=1e-6, abs=1e-8)
