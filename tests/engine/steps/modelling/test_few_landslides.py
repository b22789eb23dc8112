"""Maps from few landslides or none. The data are synthetic."""

import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.maps.why import Explainer
from engine.modelling.ready_made import ready_made
from engine.steps.map.transfer import apply_model
from engine.training.saved import ARRAYS_FILE, load_model
from engine.workflow.kinds import MAP, MODEL, TEST
from engine.workflow.registry import describe, get_step
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_shapes, neighbour, outlines, train


def high_share(item):
    return sum(zone.area_share for zone in MAP.read(item).high_zones)


def cells(project, item, file="susceptibility.tif"):
    return read_raster(project.path(item, file))


def test_a_dem_alone_gives_a_map_that_says_what_it_rests_on(project):
    with neighbour(project) as bare:
        (item,) = run_step(bare, "map")
        record, words = MAP.read(item), describe(bare, item).verdict
        assert record.score is None and record.basis.landslides == 0 and 0.1 < high_share(item) < 0.9
        assert "no local landslides" in words and "trained in another area" not in words
        assert f"The average was {np.mean(ready_made().trial_for(0).aurocs):.2f}" in words
        for made in (item, bare["model"]):
            step = get_step(made.recipe.step)
            assert step.present(bare, made) and "folds" not in step.method(bare, made)

        row, column = np.unravel_index(np.nanargmax(cells(bare, item)), bare.grid.shape)
        answer = Explainer.of(bare, item).at(*bare.grid.centres(row, column))
        pushes = sum(push.amount for push in answer.reasons.pushes)
        assert answer.reasons.usual + pushes == pytest.approx(answer.value, abs=1e-4)

        add_shapes(bare, "inventory", "found", outlines(project).geometry)
        assert {"model", "susceptibility"} <= bare.stale().keys()
        assert train(bare, train_on="whole").facts["auroc"] > 0.6 and len(MODEL.items(bare)) == 1


def test_gentle_country_has_no_high_zone_but_its_one_cliff(project):
    heights = read_raster(project.path(project["dem"]))
    slope = read_raster(project.path(project["slope"]))
    heights *= np.float32(np.tan(np.radians(9)) / np.tan(np.radians(np.nanpercentile(slope, 99.5))))
    heights[:, :30] += 2 * project.grid.cell
    with neighbour(project, heights) as gentle:
        (item,) = run_step(gentle, "map")
        zones, slope = cells(gentle, item, "zones.tif"), read_raster(gentle.path(gentle["slope"]))
        assert np.count_nonzero(zones[slope < 10] > 0) > 1000
        assert not (zones[slope < 10] >= 4).any()
        assert (zones[slope > 30] >= 4).mean() > 0.8


def test_without_a_high_zone_no_debris_runs_and_no_house_is_exposed(project):
    plane = np.indices(project.grid.shape)[0] * project.grid.cell * np.tan(np.radians(8))
    with neighbour(project, plane.astype("float32")) as gentle:
        add_shapes(gentle, "assets", "houses", outlines(project).centroid[:20])
        (exposure,) = run_step(gentle, "exposure")
        assert "no high zone" in describe(gentle, gentle["reach"]).headline
        assert describe(gentle, exposure).headline.startswith("0 of 20")


@pytest.mark.parametrize("count", [1, 10])
def test_few_landslides_give_a_map_without_a_score_that_can_be_tested_and_applied(project, count):
    shapes = outlines(project).geometry.to_numpy()
    add_shapes(project, "inventory", "few", shapes[:: len(shapes) // count][:count])
    model = train(project, inventory="few")
    (item,) = run_step(project, "map")
    record = MAP.read(item)
    assert record.score is None and record.basis.landslides == count and record.zoning == "expected-share"
    assert "auroc" not in model.facts and "too few landslides" in describe(project, model).verdict
    squares = read_vectors(project.path(item, "search.gpkg")).geometry.to_numpy()
    assert len(squares) == 5 and shapely.intersects(squares, shapely.box(*project.grid.bounds)).all()

    tested = TEST.read(run_step(project, "test", {"inventory": "inventory"})[0])
    assert tested.auroc > 0.6 and tested.auroc_spatial is None
    with neighbour(project) as other:
        train(project, inventory="few", factors=list(ready_made().curves.factors))
        here, there = run_step(project, "map")[0], apply_model(other, project.folder)
        np.testing.assert_array_equal(cells(other, there), cells(project, here))
        assert "too few landslides there" in describe(other, other[MAP.read(there).model]).verdict


def test_the_values_that_hold_new_landslides_pass_from_other_regions_to_the_local_ones(project):
    shapes, shares = outlines(project).geometry.to_numpy(), [0.3, 0.7, 0.93]
    add_shapes(project, "inventory", "few", shapes[:5])
    few = load_model(project, train(project, inventory="few", train_on="whole"))
    levels = ready_made().trial_for(5).levels
    np.testing.assert_allclose(few.values_holding(shares), [levels[30], levels[70], levels[93]])

    many = load_model(project, train(project, inventory="inventory"))
    areas = (many.ground_fitted >= many.values_holding(shares)[:, None]).mean(axis=1)
    limits = np.quantile(many.ground_held_out, 1 - areas)
    held = (many.held_out[many.samples.label] >= limits[:, None]).mean(axis=1)
    np.testing.assert_allclose(held, shares, atol=0.02)


def test_another_seed_changes_only_the_trees(project):
    first, second = (
        load_model(project, run_step(project, "train", {"folds": 3}, name=f"seed {seed}", seed=seed)[0])
        for seed in (1, 2)
    )
    np.testing.assert_array_equal(first.samples.values, second.samples.values)
    thirds = [
        np.digitize(m.ground_fitted, np.quantile(m.ground_fitted, [1 / 3, 2 / 3])) for m in (first, second)
    ]
    assert 0 < np.mean(thirds[0] != thirds[1]) < 0.04


def test_a_blend_with_damaged_curves_is_refused(project):
    model = train(project)
    with np.load(path := project.path(model, ARRAYS_FILE)) as stored:
        arrays = dict(stored)
    for change in ({"blend_tables": arrays["blend_tables"][1:]}, {"blend_numbers": np.full(5, 99.0)}):
        np.savez(path, **arrays | change)
        with pytest.raises(InputError, match="damaged"):
            load_model(project, model).model()
