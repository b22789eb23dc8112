"""Inventories and factors that would earn a score which the map does not deserve."""

import numpy as np
import pytest
import shapely
from sklearn.metrics import roc_auc_score

from engine.io.raster import read_raster
from engine.maps import scores
from engine.modelling.credibility import Skill
from engine.rasterise import burn
from engine.steps.map.transfer import apply_model
from engine.training.saved import load_model
from engine.workflow.kinds.scores import Score
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_cells, add_shapes, neighbour, outlines, train

BRIEF_STUDY = {"trees": 10, "folds": 3}


def at_random(project, count, seed=0):
    bounds = np.array(project.grid.bounds)
    return np.random.default_rng(seed).uniform(bounds[:2], bounds[2:], (count, 2))


def add_cover_after_the_event(project):
    cover = read_raster(project.path(project["land cover"]))
    cover[burn(outlines(project).geometry.to_numpy()[::2], project.grid, all_touched=True)] = 99
    add_cells(project, "category", "cover 2020", cover)


def test_the_tops_of_outlines_dropped_at_random_are_no_skill(project):
    for seed, name in enumerate(("dropped", "more")):
        add_shapes(
            project, "inventory", name, shapely.buffer(shapely.points(at_random(project, 90, seed)), 55)
        )
    run_step(project, "separate", {"inventory": "dropped", "source_size": -100})
    model = train(project, inventory="dropped", factors=["position_small", "position_medium"], trees=50)
    assert model.facts["auroc"] > 0.56
    for item in (model, run_step(project, "map")[0], run_step(project, "test", {"inventory": "more"})[0]):
        assert item.facts["auroc_chance"] > 0.55
        assert "is not clearly better than guessing" in describe(project, item).verdict
    with neighbour(project) as other:
        assert describe(other, apply_model(other, project.folder)).verdict.startswith("Do not base decisions")


def test_a_score_that_only_knows_the_busy_district_says_so(project):
    left, _, right, _ = project.grid.bounds
    places = at_random(project, 1200)
    kept = (places[:, 0] > left + 0.75 * (right - left)) | (np.arange(len(places)) % 12 == 0)
    add_shapes(project, "inventory", "shaken", shapely.points(places[kept]))
    east = np.indices(project.grid.shape)[1] >= 0.75 * project.grid.width
    add_cells(project, "category", "side", 1.0 + east)
    model = train(project, inventory="shaken", factors=["slope", "side"], folds=20, survey="whole-dem")
    assert model.facts["auroc"] > 0.7
    for item in (model, run_step(project, "map")[0]):
        assert "few between neighbouring slopes" in describe(project, item).verdict
        assert "times in 100" not in " ".join(scores.in_plain_words(item.read(Score)))


@pytest.mark.parametrize(
    ("low", "high", "slope_noise", "words"),
    [
        (0.78, 0.86, 0.03, "which is good. It is better than slope alone"),
        (0.78, 0.86, 0.09, "which is good. It is not clearly better"),
        (0.65, 0.99, 0.03, "which is between weak and very good"),
    ],
)
def test_a_verdict_claims_only_what_is_beyond_the_noise(low, high, slope_noise, words):
    skill = Skill(0.82, low, high, slope=0.75, slope_noise=slope_noise)
    assert words in f"{scores.graded(skill)} {scores.against_slope(skill)}"


def test_a_large_landslide_counts_no_more_than_a_small_one(project):
    model = train(project, sampling="grid", train_on="whole")
    saved = load_model(project, model)
    owners = saved.samples.points.landslide
    weights = [1 / np.count_nonzero(owners == owner) for owner in owners]
    expected = roc_auc_score(saved.samples.label, saved.held_out, sample_weight=weights)
    assert model.facts["auroc"] == pytest.approx(expected)


def test_a_land_cover_mapped_after_the_event_is_left_out_of_every_step(project):
    clean = train(project).facts
    add_cover_after_the_event(project)
    model = train(project, notices := [])
    assert (model.facts["auroc"], model.facts["factors"]) == (clean["auroc"], clean["factors"])
    assert "'cover 2020' was left out, because it only repeats the inventory" in notices[0]
    by_date = run_step(project, "test", {"date_field": "date"})[0]
    for item in (model, by_date, run_step(project, "compare", BRIEF_STUDY)[0]):
        assert (
            "Factors left out because they only repeat the inventory: 'cover 2020'."
            in describe(project, item).verdict
        )


def test_a_disguise_that_is_named_is_used_and_pointed_out_before_every_score(project):
    add_cover_after_the_event(project)
    named = {"factors": ["slope", "cover 2020"]}
    model = train(project, **named)
    assert model.facts["auroc_without_suspects"] < model.facts["auroc"]
    for item in (model, run_step(project, "map")[0], run_step(project, "compare", BRIEF_STUDY | named)[0]):
        assert describe(project, item).verdict.startswith("Do not trust this score yet: 'cover 2020'")


@pytest.mark.parametrize(("width", "count"), [(5, 100), (1, 40)], ids=["weak rock", "road"])
def test_a_true_cause_stays_however_strong(project, width, count):
    belt = np.zeros(project.grid.shape, bool)
    belt[100 : 100 + width] = True
    cells = np.random.default_rng(0).permutation(np.argwhere(belt))[:count]
    places = np.vstack([np.column_stack(project.grid.centres(*cells.T)), at_random(project, 6)])
    add_shapes(project, "inventory", "along", shapely.points(places))
    add_cells(project, "category", "belt", 1.0 + belt)
    summary = train(project, inventory="along", survey="whole-dem").facts
    assert [suspect["factor"] for suspect in summary["suspect_factors"]] == ["belt"]
    assert "belt" in summary["factors"]


def test_a_test_on_a_handful_of_landslides_condemns_no_map(project):
    train(project)
    (made,) = run_step(project, "map")
    values = read_raster(project.path(made))
    distant = ~burn(outlines(project).buffer(30).to_numpy(), project.grid)
    cells = [
        np.abs(np.where(distant, values, 9) - v).argmin() for v in np.quantile(values, (0.3, 0.85, 0.9, 0.95))
    ]
    add_shapes(
        project,
        "inventory",
        "four",
        shapely.points(*project.grid.centres(*np.unravel_index(cells, values.shape))),
    )
    (test,) = run_step(project, "test", {"inventory": "four"})
    assert test.facts["auroc_low"] < 0.5 < 0.7 < test.facts["auroc"]
    assert not describe(project, made).warnings
    assert describe(project, test).verdict.startswith("This test gives no conclusion")
