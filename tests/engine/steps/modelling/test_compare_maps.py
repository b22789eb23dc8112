import json

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, rankdata
from sklearn.metrics import roc_auc_score

from engine.errors import InputError
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.io.raster import read_raster
from engine.maps.step import map_step
from engine.modelling.agreement import STEPS, better_of, fair_landslides, ranks_of, step_of
from engine.modelling.recurrence import share_interval
from engine.rasterise import burn
from engine.steps.map.transfer import apply_model
from engine.workflow import runner
from engine.workflow.kinds import COMPARISON, TEST
from engine.workflow.registry import describe, present
from engine.workflow.runner import run_step
from engine.workflow.settings import Settings
from tests.engine.steps.modelling.helpers import add_cells, add_shapes, neighbour, outlines, train


def overlay(project, name="overlay", factor="slope", limits=(15, 25, 35)):
    ratings = [{"factor": factor, "from_": at, "rating": n} for n, at in enumerate((None, *limits), 1)]
    return run_step(project, "overlay", {"ratings": ratings}, name=name)[0]


def compared(project, **settings):
    item = run_step(project, "compare-maps", settings)[0]
    return COMPARISON.read(item), describe(project, item)


def cells(project, name, file=None):
    return read_raster(project.path(project[name], file))


def apart(project):
    shapes = outlines(project).geometry.to_numpy()
    return shapes[np.bincount(shapely.STRtree(shapes).query(shapes, "dwithin", 20)[0]) == 1]


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=60))
def test_ranks_are_those_of_scipy(thousandths):
    steps = step_of(np.array(thousandths, np.float32) / 1000)
    expected = (rankdata(thousandths) - 0.5) / len(thousandths)
    assert ranks_of(np.bincount(steps, minlength=STEPS))[steps] == pytest.approx(expected)


@given(st.integers(0, 300), st.integers(1, 300))
def test_the_interval_of_a_share_is_wilsons(count, rest):
    expected = binomtest(count, count + rest).proportion_ci(method="wilson")
    assert share_interval(count, count + rest) == pytest.approx(tuple(expected), abs=1e-4)


@given(st.floats(-0.5, 0.5), st.floats(0, 0.2), st.booleans(), st.booleans())
def test_no_map_wins_by_luck_or_on_its_own_landslides(difference, noise, first_saw, second_saw):
    better = better_of(difference, noise, first_saw, second_saw)
    assert not better or (abs(difference) >= noise and not {"first": first_saw, "second": second_saw}[better])
    assert better_of(-difference, noise, second_saw, first_saw) == {"first": "second", "second": "first"}.get(
        better
    )


@pytest.mark.parametrize(
    ("known", "can_refit", "scored"),
    [
        ((10, 30), (True, True), 70),
        ((100, 10), (True, False), 90),
        ((100, 10), (True, True), 100),
        ((100, 60), (True, False), 100),
    ],
)
def test_known_landslides_are_left_out_while_half_remain(known, can_refit, scored):
    found = fair_landslides(100, [np.arange(count) for count in known], can_refit, 3)
    assert found.tolist() == list(range(100 - scored, 100))


def test_zones_ranks_and_scores_are_those_of_the_two_rasters(project, cli):
    shapes, names = apart(project), ("overlay", "susceptibility")
    add_shapes(project, "inventory", "old", shapes[::2])
    new = shapely.centroid(shapes[1::2])
    add_shapes(project, "inventory", "new", [*new, *shapely.point_on_surface(shapes[:6:2])])
    add_shapes(project, "area", "area", [shapely.box(*project.grid.bounds)])
    overlay(project)
    train(project, inventory="old", train_on="whole")
    run_step(project, "map", {"zones": 3})
    record, words = compared(project, inventory="new")

    values, zones = ([cells(project, name, file) for name in names] for file in (None, "zones.tif"))
    kept = (cells(project, "overlay", "landslides.tif") == 0) & ~np.isnan(values[0] + values[1])
    table = pd.crosstab(zones[0][kept], zones[1][kept]).reindex(index=range(6), columns=range(4)).fillna(0)
    assert np.array(record.cross_table_km2) == pytest.approx(table.to_numpy() * project.grid.cell**2 / 1e6)
    slopes = (zones[0] > 0) | (zones[1] > 0)
    assert record.high_in_first_only == pytest.approx(
        ((zones[0] >= 4) & (zones[1] < 2))[kept & slopes].mean()
    )
    change = 100 * (rankdata(values[1][slopes]) - rankdata(values[0][slopes])) / slopes.sum()
    assert np.abs(cells(project, "comparison", "difference.tif")[slopes] - change).max() < 0.5

    scores = record.scores
    stable = slopes & ~burn(outlines(project).geometry.to_numpy(), project.grid, all_touched=True)
    labels = np.arange(len(new) + stable.sum()) < len(new)
    for side, found in zip((scores.first, scores.second), values, strict=True):
        at = np.append(found[project.grid.cells(*shapely.get_coordinates(new).T)], found[stable])
        assert (side.auroc, side.scored_by) == (pytest.approx(roc_auc_score(labels, at), abs=0.006), "map")
    assert (scores.landslides, scores.left_out) == (len(new), 3) and scores.noise > 0
    assert "No model was trained" in words.verdict
    with themed():
        plots = [part for part in present(project, project["comparison"]) if isinstance(part, Plot)]
        assert len(plots) == 2 and all(draw(plot).axes for plot in plots)
    project.close()
    cli(
        "run", project.folder, "compare-maps", "--first", names[1], "--second", names[0], "--inventory", "new"
    )
    swapped = json.loads(cli("show", project.folder, "comparison", "--json").out)
    assert swapped["scores"]["difference"] == pytest.approx(-scores.difference)


def test_a_model_that_only_memorised_its_landslides_gets_no_credit_for_them(project):
    add_cells(project, "factor", "noise", np.random.default_rng(0).random(project.grid.shape, np.float32))
    east, north = np.indices(project.grid.shape, np.float32)
    add_cells(project, "factor", "east", east)
    add_cells(project, "factor", "north", north)
    model = train(project, learner="forest", factors=["noise", "east", "north"], train_on="whole")
    run_step(project, "map")
    overlay(project)
    record, words = compared(project)
    assert record.scores.first.scored_by == "folds" and "trained without that region" in words.verdict
    assert record.scores.first.auroc == pytest.approx(model.facts["auroc"], abs=0.05)
    assert record.scores.better != "first"

    with neighbour(project) as other:
        add_shapes(other, "inventory", "inventory", outlines(project).geometry)
        for name in ("noise", "east", "north"):
            add_cells(other, "factor", name, cells(project, name))
        apply_model(other, project.folder)
        overlay(other)
        borrowed, words = compared(other)
    assert borrowed.scores.first.auroc > record.scores.first.auroc + 0.1
    assert (borrowed.scores.first.scored_by, borrowed.scores.better) == ("seen", None)
    assert "its score is too high" in words.warnings[0]


def test_without_landslides_maps_are_compared_on_their_shared_ground_and_not_scored(project, monkeypatch):
    with neighbour(project) as bare:
        overlay(bare)
        for settings, cause in (({}, "needs two maps"), ({"first": "overlay", "second": "overlay"}, "twice")):
            with pytest.raises(InputError, match=cause):
                compared(bare, **settings)
        slope = cells(bare, "slope")
        slope[: len(slope) // 2] = np.nan
        add_cells(bare, "factor", "half", slope)
        overlay(bare, "partial", "half")
        record, words = compared(bare)
        assert record.scores is None and "'partial' is unreliable" in words.notices[0]
        step = map_step("half", "", "", Settings, lambda *_: {}, lambda run, block: slope[block] / 90)
        with monkeypatch.context() as patched:
            patched.setattr(runner, "get_step", lambda name: step)
            run_step(bare, "half", name="cut off")
        record, words = compared(bare, first="overlay")
        assert record.shared_part == pytest.approx(0.5, abs=0.02) and "Only the area" in words.notices[0]
        assert np.isnan(cells(bare, "comparison", "difference.tif")[np.isnan(slope)]).all()
        bare.remove("cut off")
        assert [part.key for part in present(bare, bare["comparison"])] == ["zones"]


def test_a_dated_test_scores_each_year_and_counts_what_moved_again(project):
    shapes = apart(project)
    old, new = shapes[::2], shapes[1::2]
    years = np.where(np.arange(len(new)) % 2, 2008, 2010)
    years[:2] = 2009
    again = [old[0], *shapely.buffer(shapely.point_on_surface(old[[1, 2, 2]]), [3, 3, 4])]
    add_shapes(
        project, "inventory", "dated", [*old, *new, *again], year=[*[2005] * len(old), *years, *[2010] * 4]
    )
    add_shapes(project, "area", "area", [shapely.box(*project.grid.bounds)])
    train(project, inventory="dated", train_on="whole")
    item = run_step(project, "test", {"inventory": "dated", "date_field": "year", "until": "2006"})[0]
    record = TEST.read(item)
    found = record.reactivation
    assert (found.earlier, found.moved_again, found.same_outline) == (len(old), 3, 1)
    assert (found.years, found.later_share) == pytest.approx((4, 4 / (len(new) + 4)))
    assert {row.year: row.landslides for row in record.years} == pd.Series(years).value_counts().to_dict()
    assert [row.auroc is None for row in record.years] == [False, True, False]
    assert f"3 of the {len(old)} earlier landslides moved again" in describe(project, item).verdict
    with themed():
        assert draw(next(part for part in present(project, item) if part.key == "by-year")).axes


def test_a_years_score_is_that_of_its_landslides_alone(project):
    places = shapely.centroid(apart(project))
    years = np.where(np.arange(len(places)) % 2, 2008, 2010)
    add_shapes(project, "inventory", "dated", places, year=years)
    add_shapes(project, "area", "area", [shapely.box(*project.grid.bounds)])
    overlay(project)
    record = TEST.read(run_step(project, "test", {"inventory": "dated"})[0])
    values, slid = cells(project, "overlay"), cells(project, "overlay", "landslides.tif") > 0
    stable = values[(cells(project, "overlay", "zones.tif") > 0) & ~slid]
    assert len(record.years) == 2 and record.reactivation is None
    for row in record.years:
        at = values[project.grid.cells(*shapely.get_coordinates(places[years == row.year]).T)]
        expected = roc_auc_score(np.arange(len(at) + len(stable)) < len(at), np.append(at, stable))
        assert row.auroc == pytest.approx(expected, abs=0.006)


def test_cutting_a_factor_of_the_ready_made_model_is_warned_of(project):
    for factor, is_warned in (("slope", True), ("northness", False)):
        edit = run_step(project, "classify", {"factor": factor, "limits": [20 * is_warned]})[0]
        assert ("ready-made" in "".join(describe(project, edit).notices)) == is_warned
