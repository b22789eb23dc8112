import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from engine.detection.agreement import compare_outlines
from engine.detection.ranking import confidence
from engine.detection.review import Review, apply_decisions

ORDINARY = {
    "confidence": 0.5,
    "loss": 0.6,
    "score": 0.6,
    "slope": 25.0,
    "area_m2": 1000.0,
    "elongation": 2.0,
    "brightness": 0.5,
}


def strips(*spans, **fields):
    return gpd.GeoDataFrame(geometry=[shapely.box(left, 0, right, 10) for left, right in spans]).assign(
        **ORDINARY, **fields
    )


def test_ten_decisions_teach_what_the_rule_of_thumb_does_not_know():
    random = np.random.default_rng(0)
    real = np.arange(200) % 2 == 0
    table = pd.DataFrame({trait: value * random.uniform(0.8, 1.2, 200) for trait, value in ORDINARY.items()})
    table["brightness"] *= np.where(real, 0.75, 1.3)
    taught = confidence(table[10:], table[:10].assign(accepted=real[:10]))
    assert roc_auc_score(real[10:], confidence(table[10:])) < 0.65
    assert roc_auc_score(real[10:], taught) > 0.95


def test_decisions_follow_outlines_that_have_changed():
    decisions = strips((0, 10), (20, 30), (40, 50), (100, 102), accepted=[True, False, True, False])
    reviewed = apply_decisions(
        strips((-2, 13), (21, 24), (26, 29), (60, 70), (95, 150), masked=""), decisions
    )
    assert reviewed["review"].tolist() == ["accepted", "rejected", "rejected", "open", "open", "accepted"]
    assert reviewed.geometry.iloc[-1].equals(decisions.geometry[2]), (
        "what was accepted stays when no longer found"
    )


def test_an_accepted_outline_wins_when_it_merges_with_a_rejected_one():
    decisions = strips((0, 10), (12, 30), accepted=[True, False])
    assert apply_decisions(strips((0, 30), masked=""), decisions)["review"].tolist() == ["accepted"]


def test_a_review_takes_the_likeliest_first_and_comes_back_to_the_skipped():
    review = Review.begin(strips((0, 10), (20, 30), (40, 50)).assign(score=[0.5, 0.9, 0.7]), None)
    shown = [review.current]
    for act in (Review.skip, lambda r: r.decide(True), lambda r: r.decide(False), Review.back):
        review = act(review)
        shown.append(review.current)
    assert shown == [1, 2, 0, 1, 0]
    assert review.decide(True).decisions["accepted"].tolist() == [True, True], (
        "a change of mind replaces the decision"
    )


def test_overruling_part_of_an_old_decision_leaves_the_rest():
    halves = strips((0, 10), (12, 22))
    review = Review.begin(halves, strips((0, 22), accepted=False)).at(5, 5, 1).decide(True)
    assert Review.begin(halves, review.decisions).candidates["review"].tolist() == ["accepted", "rejected"]


boxes = st.lists(st.tuples(*2 * [st.integers(0, 20)], *2 * [st.integers(1, 9)]), min_size=1, max_size=6)


@given(boxes, boxes)
def test_scores_by_area_are_scikit_learns_on_cells(ours, theirs):
    def outlines_and_cells(corners):
        cells = np.zeros((30, 30), bool)
        for x, y, width, height in corners:
            cells[x : x + width, y : y + height] = True
        return np.array(
            [shapely.box(x, y, x + width, y + height) for x, y, width, height in corners]
        ), cells.ravel()

    (detected, predicted), (reference, true) = outlines_and_cells(ours), outlines_and_cells(theirs)
    score = compare_outlines(detected, reference, 0).by_area
    expected = precision_recall_fscore_support(true, predicted, average="binary", zero_division=0)[:3]
    assert (score.precision, score.recall, score.f1) == pytest.approx(expected)


def test_scores_by_landslide_count_split_outlines_once_and_take_points():
    detected = strips((0, 4), (6, 10), (29, 40), (50, 60)).geometry.to_numpy()
    polygons = strips((0, 10), (20, 30)).geometry.to_numpy()
    score = compare_outlines(detected, polygons, 0).by_landslide
    assert (score.precision, score.recall) == (0.5, 0.5)
    points = compare_outlines(detected, shapely.points([(61, 5), (80, 5)]), 2)
    assert points.by_area is None
    assert (points.by_landslide.precision, points.by_landslide.recall) == (0.25, 0.5)
