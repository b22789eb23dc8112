import numpy as np
import pandas as pd
import pytest
import shapely

from engine.errors import InputError
from engine.figures.separation_study import names_of_tests
from engine.forest import grow
from engine.progress import SILENT
from engine.separation.cells import lattice, sample
from engine.separation.methods import FALSE, MISSED
from engine.separation.published import predictions, threshold
from engine.separation.scene import drape
from engine.separation.scores import with_measures
from engine.separation.study import run_study
from tests.engine.separation.shapes import ground, inventory, strips

SLOPE = ground()


@pytest.fixture(scope="module")
def study():
    """Every source lies above 1,420 m north, so height alone tells it from runout."""
    outlines, _ = strips(12, 0.5)
    sources = shapely.intersection(outlines, shapely.box(0, 1420, 2000, 2000))
    methods = ("forest", "svm-linear", "logistic")
    return run_study(
        inventory(*outlines), sources, SLOPE, methods=methods, costs=(5,), band_edges=(6000, 1e6)
    )


def test_no_model_is_tested_on_what_it_learned_from(study):
    assert not (study.scores["tested_on"] == "largest-" + study.scores["trained_on"].astype(str)).any()
    assert list(names_of_tests(study.tests).values())[4:] == [
        "No. 5",
        "6,000 to 1,000,000 m²",
        "Under 6,000 m²",
    ]
    assert study.tests["landslides"].sum() == 12
    assert list(study.tests["area_m2"][:5]) == pytest.approx(sorted(shapely.area(strips(12, 0.5)[0]))[:-6:-1])


def test_the_published_models_find_a_source_that_height_gives_away(study):
    scores = with_measures(study.scores[study.scores["sweep"] == ""]).groupby("method")[["oa", "auc"]].min()
    assert set(scores.index) == {"forest", "svm-linear", "logistic", "default", "learned"}
    assert (scores.loc[["forest", "svm-linear", "logistic"]] > 0.95).all(axis=None)


def test_the_map_of_right_and_wrong_cells_agrees_with_the_confusion_matrix(study):
    band = study.tests.iloc[-1]
    counts = study.scores.query("method == 'default' and tested_on == @band.test").iloc[0]
    cells = study.outcomes["default"].query("test == @band.test")
    areas = cells.area.groupby(cells["outcome"]).sum() / band["cell_m"] ** 2
    assert (areas["right source"], areas["missed source"]) == pytest.approx((counts["tp"], counts["fn"]))
    assert cells.is_valid.all()


def test_measures_repeat_a_row_of_the_published_table():
    # The smaller landslides of Lai (2020) have 15,798 source and 8,937 runout cells; one model called all source.
    row = with_measures(pd.DataFrame([{"tp": 15_798, "fn": 0, "fp": 8_937, "tn": 0}])).iloc[0]
    assert (row["oa"], row["ua_source"], row["pa_source"], row["pa_runout"]) == pytest.approx(
        (0.6387, 0.6387, 1, 0), abs=5e-5
    )


def test_a_costly_error_becomes_rarer_by_either_means():
    assert (threshold(MISSED, 3), threshold(FALSE, 3)) == (0.25, 0.75)
    random = np.random.default_rng(0)
    values = random.normal(size=(1200, 4))
    labels = values[:, 0] + random.normal(size=1200) > 0
    found = {
        (one.sweep, one.error, one.cost): one.is_source.mean()
        for one in predictions("forest", values[:600], labels[:600], values[600:], (1, 20), 0, SILENT)
    }
    for sweep in ("threshold", "reweighting"):
        assert found[sweep, MISSED, 1] == found["", "", 1]
        assert found[sweep, FALSE, 20] + 0.15 < found["", "", 1] < found[sweep, MISSED, 20] - 0.15


@pytest.mark.parametrize("features", [4, 5])
def test_the_forest_tries_three_features_as_wekas_does(features, monkeypatch):
    grown = []

    def watched(bins, codes, labels, growth, **more):
        grown.append((growth.trees, growth.mtry))
        return grow(bins, codes, labels, growth, **more)

    monkeypatch.setattr("engine.separation.published.grow", watched)
    values = np.random.default_rng(0).normal(size=(50, features))
    list(predictions("forest", values, values[:, 0] > 0, values, (5,), 0, SILENT))
    assert grown == [(100, 3)] * 3


def test_large_landslides_are_read_at_the_dems_own_cells():
    outline, source = (
        np.array([shapely.box(500, 500, 800, 1000)]),
        np.array([shapely.box(500, 900, 800, 1000)]),
    )
    cells = sample(outline, source, np.array([0]), SLOPE, lattice(SLOPE.grid, outline, 500, 10_000)).cells
    assert (len(cells), cells.is_source.sum()) == (1500, 300)
    aspect, curvature, elevation, slope, _ = cells.features.T
    assert (
        aspect == pytest.approx(180)
        and curvature == pytest.approx(0)
        and slope == pytest.approx(26.565, 1e-4)
    )
    assert set(elevation) == set(np.arange(505, 1000, 10) / 2)


def test_one_example_is_too_few():
    outlines, sources = strips(3, 0.3)
    with pytest.raises(InputError, match=r"at least 2 .* There is 1"):
        run_study(inventory(*outlines), np.array([sources[0], None, None]), SLOPE, methods=("logistic",))


def test_the_3d_view_puts_the_source_on_top_and_hides_it_behind_the_hill():
    outline, source = shapely.box(980, 800, 1020, 1200), shapely.box(980, 1100, 1020, 1200)
    ridge = ground(lambda x, y: 600 - abs(y - 1230))
    scene = drape(outline, [(outline, "#0000ff"), (source, "#ff0000")], ridge)
    assert scene.facing == pytest.approx(180)

    def rows_of(channel, bearing):
        picture = scene.picture(bearing, 10, 200, 200)
        return np.nonzero((picture[..., channel] > 0) & (picture[..., 1] == 0))[0]

    assert rows_of(0, 180).max() <= rows_of(2, 180).min() + 1
    assert len(rows_of(0, 0)) == 0
