import json

import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.io.raster import read_raster
from engine.modelling.options import LEARNERS
from engine.rasterise import burn
from engine.training.data import coverage_before_training
from engine.training.saved import ARRAYS_FILE, load_model
from engine.workflow.kinds import CATEGORY
from engine.workflow.registry import get_step, present
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_cells, add_shapes, outlines, train


def points_of(project, model):
    points = load_model(project, model).samples.points
    return points.take(points.label), points.take(~points.label)


def test_commands_train_with_the_spatial_score_as_headline(project, cli):
    project.close()
    options = ("--sampling", "random-10", "--train-on", "whole", "--protocol", "published", "--trees", 30)
    printed = cli("run", project.folder, "train", *options).out
    model = json.loads(cli("show", project.folder, "model", "--json").out)
    assert model["auroc_low"] < model["auroc"] < model["auroc_published"]
    assert model["landslide_points"] == model["stable_points"] == 10 * model["landslides"]
    assert model["learner"] == "classic-forest"
    assert "splits the data by point" in printed


def test_samples_come_from_sources_and_from_outside_every_outline(project):
    model = train(project)
    slid, stable = points_of(project, model)
    parts = outlines(project, "parts")
    assert shapely.intersects_xy(parts[parts["part"] == "source"].union_all(), slid.x, slid.y).all()
    assert not shapely.intersects_xy(parts.union_all(), stable.x, stable.y).any()
    assert model.facts["auroc"] > 0.7
    assert model.facts["suspect_factors"] == []
    assert len(outlines(project, "model")) == len(model.facts["folds"]) == 4


def test_the_same_seed_gives_the_same_model_on_any_threads(project, monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        found.append(train(project, name=f"on {threads}").facts)
    assert found[0] == found[1]


def test_points_train_without_a_split_and_those_off_the_dem_are_left_out(project):
    left, bottom = project.grid.bounds[:2]
    places = [*outlines(project).representative_point(), shapely.Point(left - 50, bottom)]
    add_shapes(project, "inventory", "points", places)
    model = train(project, notices := [], inventory="points")
    assert not any(link.need.kinds == ("parts",) for link in model.recipe.inputs.values())
    assert model.facts["landslides"] == model.facts["landslide_points"] == len(places) - 1
    assert any(notice.startswith(f"1 of the {len(places)} landslides lies outside") for notice in notices)


def test_training_keeps_to_the_surveyed_area(project):
    left, bottom, right, top = project.grid.bounds
    area = shapely.box(left, bottom, left + 0.7 * (right - left), top)
    add_shapes(project, "area", "survey", [area])
    for points in points_of(project, train(project)):
        assert shapely.intersects_xy(area, points.x, points.y).all()


def test_an_inventory_of_one_corner_earns_nothing_from_the_ground_nobody_searched(project):
    left, bottom = project.grid.bounds[:2]
    places = np.random.default_rng(0).uniform(0, 1000, (300, 2)) + np.array([left, bottom])
    add_shapes(project, "inventory", "corner", shapely.points(places))
    careful = train(project, notices := [], inventory="corner", folds=10)
    assert careful.facts["auroc"] < 0.6
    assert points_of(project, careful)[1].x.max() < left + 1150
    careless = train(project, inventory="corner", survey="whole-dem")
    assert points_of(project, careless)[1].x.max() > left + 1800
    assert any("No surveyed area was given" in notice for notice in notices)


def test_a_partial_factor_is_stated_first_and_no_sample_lies_in_its_gaps(project):
    values = np.random.default_rng(0).random(project.grid.shape)
    values[:, : values.shape[1] // 4] = np.nan
    add_cells(project, "factor", "rain", values)
    (foreseen,) = coverage_before_training(project)
    model = train(project, notices := [], train_on="whole")
    assert notices[0] == str(foreseen.phrase)
    assert foreseen.share == pytest.approx(0.75, abs=0.03)
    assert model.facts["landslides"] == foreseen.landslides - foreseen.lost < len(outlines(project))
    assert not np.isnan(load_model(project, model).samples.values[model.facts["factors"].index("rain")]).any()


@pytest.mark.parametrize("gaps_on_landslides", [True, False])
def test_gaps_that_follow_the_landslides_give_nothing_away(project, gaps_on_landslides):
    scars = burn(outlines(project).geometry.to_numpy(), project.grid, all_touched=True)
    add_cells(project, "factor", "masked", np.where(scars == gaps_on_landslides, np.nan, 1.0))
    model = train(project, notices := [])
    assert "masked" not in model.facts["factors"]
    assert "The factor is left out" in " ".join(notices)
    with pytest.raises(InputError, match=r"No landslide is left|No stable ground"):
        train(project, factors=["slope", "masked"])


def test_too_few_landslides_leave_the_project_as_it_was(project):
    add_shapes(project, "inventory", "few", outlines(project).geometry[:4])
    before = project.items
    with pytest.raises(InputError, match="4 landslides can be used"):
        train(project, inventory="few", train_on="whole", learner="forest")
    assert project.items == before


def test_every_learner_is_compared_and_every_table_and_plot_is_made(project):
    factors = ["slope", "aspect", "spi", "tri", "geology"]
    model = train(project, learner="evidence", factors=factors, compare_learners=True, tune=True, folds=3)
    scores = {row["learner"]: row["auroc"] for row in model.facts["learners"]}
    assert set(scores) == set(LEARNERS)
    assert scores["evidence"] == model.facts["auroc"]
    content = {part.key: part for part in present(project, model)}
    assert {"rates", "importance", "responses", "roc", "learners", "folds", "redundant", "weights"} <= set(
        content
    )
    assert set(CATEGORY.read(project["geology"]).classes.values()) <= set(content["weights"].frame["Class"])
    with themed():
        assert all(draw(part).axes for part in content.values() if isinstance(part, Plot))
    assert "Tuning by grid search was repeated inside every fold" in get_step("train").method(project, model)


def test_a_model_with_selected_factors_maps(project):
    model = train(project, factors=["slope", "eastness", "plan_curvature", "geology"], select=True, folds=3)
    assert "slope" in model.facts["factors"]
    assert np.isfinite(read_raster(project.path(run_step(project, "map")[0]))).all()


@pytest.mark.parametrize("damage", ["cut short", "objects", "wrong shape"])
def test_a_damaged_model_is_refused(project, damage):
    model = train(project)
    path = project.path(model, ARRAYS_FILE)
    with np.load(path) as stored:
        arrays = dict(stored)
    values = arrays["data_values"]
    np.savez(path, **arrays | {"data_values": values.astype(object) if damage == "objects" else values[1:]})
    if damage == "cut short":
        path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        load_model(project, model)
