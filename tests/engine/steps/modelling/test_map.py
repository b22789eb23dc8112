import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.maps import publish
from engine.maps.why import Explainer
from engine.modelling.options import LEARNERS
from engine.project import Project
from engine.rasterise import burn
from engine.steps.map import spread
from engine.steps.map.transfer import apply_model
from engine.training.saved import load_model
from engine.workflow.registry import describe, present
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_cells, add_shapes, neighbour, outlines, train


def rasters(project, item):
    return [read_raster(project.path(item, layer.file)) for layer in item.layers]


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_map_is_the_model_that_was_scored(project, learner):
    model = train(project, learner=learner, factors=["slope", "aspect", "geology"], folds=2)
    values = rasters(project, run_step(project, "map")[0])[0]
    saved = load_model(project, model)
    assert values[project.grid.cells(saved.samples.points.x, saved.samples.points.y)] == pytest.approx(
        saved.fitted, abs=1e-4
    )
    assert 0 <= values.min() < values.max() <= 1


def test_windows_and_threads_change_nothing_and_every_height_gets_every_layer(project, monkeypatch):
    heights = read_raster(project.path(project["dem"]))
    heights[:70, :70], heights[101:104, 150:161], heights[150:, :30] = np.nan, np.nan, 500
    with neighbour(project, heights) as other:
        add_file(other, "inventory", project.path(project["inventory"]))
        train(other, train_on="whole")
        monkeypatch.setattr(spread, "SPREAD_CELLS", 5000)
        whole = rasters(other, run_step(other, "map")[0])
        monkeypatch.setattr(publish, "BLOCK", (64, 64))
        monkeypatch.setenv("SCARPLINE_THREADS", "3")
        for first, second in zip(whole, rasters(other, run_step(other, "map", force=True)[0]), strict=True):
            assert np.array_equal(first, second, equal_nan=True)
        for layer in (whole[0], whole[1], whole[3]):
            assert np.array_equal(np.isnan(layer), np.isnan(heights))
        assert np.array_equal(np.isnan(whole[2])[whole[1] != 5], ~(whole[1] > 0)[whole[1] != 5])


def test_the_zone_table_agrees_with_the_rasters(project):
    train(project, trees=200, folds=3)
    made = run_step(project, "map", {"zoning": "landslide-share", "zones": 3})[0]
    values, zones, spreads, outside = rasters(project, made)
    table = made.facts["zones"]
    scars = burn(outlines(project).geometry.to_numpy(), project.grid)
    touched = burn(outlines(project).geometry.to_numpy(), project.grid, all_touched=True)
    for row, share in zip(table, (0.01, 0.04, 0.15, 0.3, 0.5), strict=True):
        own = zones == row["zone"]
        assert row["area_share"] == pytest.approx(own.sum() / (zones > 0).sum())
        assert row["from"] - 1e-6 <= values[own & ~touched].min() <= values[own & ~touched].max() <= row["to"]
        assert ((values >= row["from"]) & (values < row["to"]))[scars].mean() == pytest.approx(
            share, abs=0.025
        )
    assert sum(row["landslides"] for row in table) == len(outlines(project))
    assert 0 < np.nanmean(spreads) < 0.2
    assert made.facts["outside_share"] == pytest.approx(outside.sum() / np.isfinite(spreads).sum())
    assert "not a probability of failure" in describe(project, made).verdict
    with themed():
        assert all(draw(part).axes for part in present(project, made) if isinstance(part, Plot))


def test_new_classes_and_gaps_are_mapped_hatched_and_reported(project):
    left, bottom, right, top = project.grid.bounds
    add_shapes(project, "area", "survey", [shapely.box(left, bottom, right - 400, top)])
    soil = 1.0 + np.indices(project.grid.shape)[0] % 2
    soil[:, -20:], soil[:, -30:-20] = 7, np.nan
    add_cells(project, "category", "soil", soil)
    train(project)
    made = run_step(project, "map")[0]
    values, _, _, outside = rasters(project, made)
    assert np.isfinite(values).all()
    assert outside[:, -30:][values[:, -30:] > 0].all()
    assert outside[:, :-40].mean() < 0.1
    assert made.facts["unseen_classes"]["soil"] == ["7"]
    assert sum("'soil'" in notice for notice in describe(project, made).notices) == 2


def test_the_map_follows_the_latest_model(project):
    train(project)
    train(project, name="by ratio", learner="ratio")
    assert run_step(project, "map")[0].facts["model"] == "by ratio"


def test_a_cell_is_explained(project):
    train(project)
    made = run_step(project, "map")[0]
    values, explainer = rasters(project, made)[0], Explainer.of(project, made)
    cell = explainer.at(*project.grid.centres(*np.unravel_index(values.argmax(), values.shape)))
    assert cell.reasons.usual + sum(push.amount for push in cell.reasons.pushes) == pytest.approx(
        values.max(), abs=1e-5
    )
    assert str(cell).startswith("Very high")
    assert explainer.at(0, 0) is None
    train(project, sampling="toe")
    with pytest.raises(InputError, match="out of date"):
        explainer.at(0, 0)


def test_a_model_maps_another_project_whose_classes_are_numbered_differently(project, cli):
    left, bottom, right, top = project.grid.bounds
    halves = [shapely.box(left, bottom, left + 900, top), shapely.box(left + 900, bottom, right, top)]
    add_shapes(project, "category", "rock", halves, unit=["schist", "tuff"])
    train(project, factors=["slope", "relief_small", "rock"])
    at_home = rasters(project, run_step(project, "map")[0])[0]
    with neighbour(project) as other:
        with pytest.raises(InputError, match="lacks: 'rock'"):
            apply_model(other, project.folder)
        assert not other.of_kind("model")
        corner = shapely.box(left, bottom, left + 100, bottom + 100)
        add_shapes(other, "category", "Rock", [*halves, corner], unit=["schist", "tuff", "basalt"])
    printed = cli("apply", other.folder, project.folder)
    with Project.open(other.folder) as other:
        assert np.array_equal(rasters(other, other["susceptibility"])[0][:-10], at_home[:-10])
        assert "is not valid here" in printed.out
        assert "auroc" not in other["susceptibility"].facts
        assert other["susceptibility"].facts["unseen_classes"] == {"rock": ["another class"]}
        add_file(other, "inventory", project.path(project["inventory"]), AddOptions(name="same"))
        with pytest.raises(InputError, match="touch a training landslide"):
            run_step(other, "test")


def test_landslides_are_set_against_the_ground_that_was_surveyed(project):
    slope = read_raster(project.path(project["slope"]))
    steep = slope > np.median(slope)
    add_cells(project, "area", "area", steep.astype("float32"))
    train(project)
    (item,) = run_step(project, "map")
    zones = rasters(project, item)[1]
    for row in item.facts["zones"]:
        assert row["surveyed_share"] == pytest.approx(
            (zones[steep & (zones > 0)] == row["zone"]).mean(), abs=0.02
        )
    assert "of the surveyed slopes" in describe(project, item).verdict


def test_a_model_with_other_terrain_settings_leaves_the_projects_results_alone(project):
    run_step(project, "terrain", {"small_window": 150, "stream_area": 0.05})
    train(project, factors=["slope", "relief_small", "stream_distance"])
    at_home = rasters(project, run_step(project, "map")[0])[0]
    with neighbour(project) as other:
        add_file(other, "inventory", project.path(project["inventory"]))
        train(other, train_on="whole")
        before = other.items
        made = apply_model(other, project.folder)
        assert [other[item.name] for item in before] == list(before)
        assert not other.stale()
        assert np.array_equal(rasters(other, made)[0], at_home)
        cell = Explainer.of(other, made).at(*other.grid.centres(40, 50))
        assert cell.reasons.usual + sum(push.amount for push in cell.reasons.pushes) == pytest.approx(
            at_home[40, 50], abs=1e-5
        )


def test_the_folds_models_kept_from_training_equal_those_fitted_again(project):
    saved = load_model(project, train(project, trees=20, folds=2))
    kept, again = saved.fold_model(0), saved.fold_model(0)
    assert kept is not again
    np.testing.assert_array_equal(kept.predict(saved.ground), again.predict(saved.ground))


def test_unseen_landslides_are_counted_on_as_much_ground_as_the_zone_covers(project):
    saved = load_model(
        project, train(project, learner="classic-forest", sampling="random-10", trees=200, folds=2)
    )
    top = run_step(project, "map", {"zoning": "quantile", "zones": 2})[0].facts["zones"][1]
    limit = np.quantile(saved.ground_held_out, np.mean(saved.ground_fitted < top["from"]))
    unseen = saved.held_out[saved.samples.label]  # votes, of which many tie
    assert np.mean(unseen > limit) - 0.01 <= top["unseen_share"] <= np.mean(unseen >= limit) + 0.01
