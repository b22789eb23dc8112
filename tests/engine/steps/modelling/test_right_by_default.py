"""Landslides, houses and surveys that a default map must not get wrong."""

import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.io.raster import read_raster
from engine.maps.standing import tests_of as judges_of
from engine.maps.why import Explainer
from engine.modelling.zone_rules import first_high_zone
from engine.training.saved import load_model
from engine.workflow.kinds import EXPOSURE, MAP, TEST
from engine.workflow.kinds.models import ValidatedModel, learned_from
from engine.workflow.registry import describe, present
from engine.workflow.runner import run_step, update
from tests.engine.steps.modelling.helpers import add_shapes, outlines, train


def zones_at(project, points, name="susceptibility"):
    zones = read_raster(project.path(project[name], "zones.tif"))
    return zones[project.grid.cells(*shapely.get_coordinates(points).T)]


def at_random(project, count, seed=0):
    bounds = np.array(project.grid.bounds)
    return shapely.points(np.random.default_rng(seed).uniform(bounds[:2], bounds[2:], (count, 2)))


@pytest.fixture
def two(project):
    """The example's landslides as the inventories 'old' and 'new'."""
    shapes = outlines(project).geometry.to_numpy()
    for name in ("parts", "inventory"):
        project.remove(name)
    add_shapes(project, "inventory", "old", shapes[::2])
    add_shapes(project, "inventory", "new", shapes[1::2])
    return shapes[::2], shapes[1::2]


@pytest.mark.parametrize(
    ("against", "start"),
    [("both", "susceptibility"), ("susceptibility", "susceptibility"), ("reach", "parts")],
)
def test_a_house_on_any_mapped_landslide_is_highly_exposed(project, two, against, start):
    for name in ("houses", "road network"):
        project.remove(name)
    rims = shapely.points(shapely.get_coordinates(np.concatenate(two))[::7])
    houses = rims[shapely.contains(shapely.box(*project.grid.bounds), rims)]
    add_shapes(project, "assets", "houses", houses)
    train(project, inventory="old", factors=["eastness"], train_on="whole")
    run_step(project, "reach", {"from_": start, "inventory": "old"})
    (measure,) = EXPOSURE.read(run_step(project, "exposure", {"against": against})[0]).measures
    assert measure.highly_exposed == measure.total == len(houses)


def test_why_puts_a_mapped_landslide_in_the_highest_zone_and_explains_level_ground(project):
    train(project)
    (made,) = run_step(project, "map")
    values, zones = (read_raster(project.path(made, layer.file)) for layer in made.layers[:2])
    explainer = Explainer.of(project, made)

    def answer(cells):
        return str(explainer.at(*project.grid.centres(*np.argwhere(cells)[0])))

    assert answer((zones == 5) & (values < MAP.read(made).breaks[1])).startswith(
        "Very high: this place is on a mapped"
    )
    assert answer(zones == 0).startswith("Level ground or water")


@pytest.mark.parametrize("count", [2, 3, 6, 8, 10])
def test_the_verdict_the_reach_and_exposure_mean_the_same_high_zones(project, count):
    train(project, factors=["slope"], learner="logistic")
    (made,) = run_step(project, "map", {"zones": count})
    exposed = EXPOSURE.read(run_step(project, "exposure")[0]).maps["susceptibility"].exposed
    high = read_raster(project.path(made, "zones.tif")) >= first_high_zone(count)
    assert [zone.label for zone in MAP.read(made).high_zones] == list(reversed(exposed))
    np.testing.assert_array_equal(read_raster(project.path(project["reach"], "zones.tif")) == 4, high)


def test_every_inventory_is_learned_from_and_a_repeat_counts_once(project, two):
    both = train(project).read(ValidatedModel)
    add_shapes(project, "inventory", "again", shapely.point_on_surface(two[0][:20]))
    assert "model" in project.stale()
    assert both.landslides == train(project).read(ValidatedModel).landslides == len(two[0]) + len(two[1])


def test_no_inventory_is_ever_stable_ground(project, two):
    points = load_model(project, train(project, inventory="old")).samples.points
    stable = points.take(~points.label)
    assert not shapely.intersects_xy(shapely.union_all(two[1]), stable.x, stable.y).any()


def test_an_inventory_that_tested_a_map_stays_held_out_until_it_is_asked_for(project, two):
    train(project)
    (test,) = run_step(project, "test", {"inventory": "new"})
    assert learned_from(project["model"].recipe) == learned_from(train(project, trees=21).recipe) == ("old",)
    assert set(zones_at(project, shapely.point_on_surface(two[1]))) == {5}
    update(project)
    assert learned_from(train(project, also=["new"]).recipe) == ("old", "new")
    update(project)
    assert not project.stale()
    assert TEST.read(project["test"]).map == "earlier susceptibility"
    assert TEST.read(project["test"]).landslides == TEST.read(test).landslides
    assert learned_from(project[MAP.read(project["earlier susceptibility"]).model].recipe) == ("old",)
    assert judges_of(project, project["susceptibility"]) == []


def test_a_test_judges_the_model_as_it_stood(project):
    model = train(project)
    add_shapes(project, "inventory", "storm", at_random(project, 80))
    run_step(project, "test", {"inventory": "storm"})
    assert project["model"] == model
    assert not project.stale()


def test_a_test_that_cannot_be_made_holds_nothing_out(project):
    train(project, inventory="inventory")
    add_shapes(project, "inventory", "pair", at_random(project, 2))
    with pytest.raises(InputError, match="a score needs 3"):
        run_step(project, "test", {"inventory": "pair"})
    assert not project["pair"].held_out


def test_no_later_test_erases_a_failed_one(project):
    train(project)
    add_shapes(project, "inventory", "storm", at_random(project, 300))
    run_step(project, "test", {"inventory": "storm"})
    (warning,) = describe(project, project["susceptibility"]).warnings
    run_step(project, "test", {"date_field": "date"})
    run_step(project, "test", {"date_field": "date"}, seed=1)
    assert len(judges_of(project, project["susceptibility"])) == 3
    assert TEST.read(project["test"]).until
    for name in ("susceptibility", run_step(project, "exposure")[0].name):
        assert describe(project, project[name]).warnings == [warning]


def test_a_test_by_date_is_not_credited_to_a_model_of_other_landslides(project):
    add_shapes(project, "inventory", "other", at_random(project, 100))
    train(project, inventory="other")
    (made,) = run_step(project, "map")
    (test,) = run_step(project, "test", {"inventory": "inventory", "date_field": "date"})
    assert judges_of(project, made) == []
    assert "not the score of any map" in describe(project, test).verdict


def test_a_model_of_other_landslides_does_not_replace_the_earlier_one(project, two):
    first = train(project, inventory="old")
    train(project, inventory="old", trees=21)
    assert not project.get("earlier model")
    first = train(project, inventory="old")
    train(project, inventory="new")
    assert project["earlier model"].identity == first.identity
    assert not project.stale()
    assert MAP.read(run_step(project, "map")[0]).inventories == ("new",)


@pytest.mark.parametrize("role", ["distance", "assets"])
def test_landslides_mapped_from_a_road_speak_only_for_its_corridor(project, role):
    left, bottom, right, top = project.grid.bounds
    road = shapely.LineString([(left, bottom + 300), (right, top - 300)])
    places = at_random(project, 1500)
    near = shapely.distance(places, road) < 70
    add_shapes(project, "inventory", "roadside", places[near])
    add_shapes(project, role, "track", [road])
    record = train(project, inventory="roadside", folds=6).read(ValidatedModel)
    assert [corridor.lines for corridor in record.corridors] == [("track",)]
    assert record.skill.is_guesswork
    assert "track" not in record.factors
    (made,) = run_step(project, "map")
    far = places[shapely.distance(places, road) > 110]
    zones = zones_at(project, far)
    assert not np.isin(zones, (1, 2)).any()
    guessed = read_raster(project.path(made, "outside.tif"))[
        project.grid.cells(*shapely.get_coordinates(far).T)
    ]
    assert guessed[(zones == 3) | (zones == 4)].all()
    add_shapes(project, "area", "area", [shapely.box(*project.grid.bounds)])
    assert train(project, inventory="roadside").read(ValidatedModel).corridors == ()


def test_landslides_all_over_keep_to_no_corridor(project):
    assert train(project).read(ValidatedModel).corridors == ()


def test_a_county_counts_its_districts_houses_and_so_do_they(project):
    train(project)
    villages = outlines(project, "districts")
    alone = present(project, run_step(project, "exposure")[0])[2].frame.set_index("Village or district")
    project.remove("districts")
    shapes = [villages.union_all(), *villages.geometry]
    add_shapes(project, "districts", "districts", shapes, **{"district": ["County", *villages["name"]]})
    (exposure,) = run_step(project, "exposure")
    nested = present(project, exposure)[2].frame.set_index("Village or district")
    assert nested.drop(index="County").equals(alone)
    assert nested.loc["County", "Houses, in all"] == alone["Houses, in all"].sum()
    assert "County" not in describe(project, exposure).verdict
