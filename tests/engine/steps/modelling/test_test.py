import numpy as np
import pytest
import shapely
from sklearn.metrics import roc_auc_score

from engine.errors import InputError
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.io.raster import read_raster
from engine.modelling.testing import Probes
from engine.rasterise import burn
from engine.steps.map.transfer import apply_model
from engine.steps.test import trials
from engine.workflow.registry import describe, present
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_shapes, neighbour, outlines, train


@pytest.fixture
def apart(project):
    """Landslides of which none touches another."""
    shapes = outlines(project).geometry.to_numpy()
    return shapes[np.bincount(shapely.STRtree(shapes).query(shapes, "dwithin", 20)[0]) == 1]


def test_the_score_is_that_of_the_map_on_the_landslides_it_never_saw(project, apart):
    add_shapes(project, "inventory", "old", apart[::2])
    add_shapes(
        project, "inventory", "new", [*shapely.centroid(apart[1::2]), *shapely.point_on_surface(apart[:6:2])]
    )
    train(project, inventory="old", train_on="whole", survey="whole-dem")
    result = run_step(project, "test", {"inventory": "new"})[0]
    values = read_raster(project.path(project["susceptibility"]))
    slid = values[project.grid.cells(*shapely.get_coordinates(shapely.centroid(apart[1::2])).T)]
    stable = values[
        (read_raster(project.path(project["susceptibility"], "zones.tif")) > 0)
        & ~burn(outlines(project).geometry.to_numpy(), project.grid, all_touched=True)
    ]
    expected = roc_auc_score(np.arange(len(slid) + len(stable)) < len(slid), np.append(slid, stable))
    assert result.facts["auroc"] == pytest.approx(expected, abs=0.005)
    assert (result.facts["landslides"], result.facts["left_out"]) == (len(slid), 3)
    assert sum(zone["unseen_share"] for zone in result.facts["zones"]) == pytest.approx(1)
    with themed():
        assert all(draw(part).axes for part in present(project, result) if isinstance(part, Plot))


def test_a_model_of_sources_is_tested_on_sources_and_leaves_no_parts_behind(project, apart):
    add_shapes(project, "inventory", "old", apart[::2])
    add_shapes(project, "inventory", "new", apart[1::2])
    train(project, inventory="old")
    parts = project.of_kind("parts")
    summary = run_step(project, "test")[0].facts
    assert (summary["inventory"], summary["scored_on"]) == ("new", "source")
    assert project.of_kind("parts") == parts


def test_a_models_own_landslides_are_refused_at_once_and_a_copy_of_them_too(project):
    with pytest.raises(InputError, match="would prove nothing"):
        run_step(project, "test", {"inventory": "inventory"})
    assert not project.of_kind("model")
    add_shapes(project, "inventory", "copy", outlines(project).geometry)
    train(project)
    with pytest.raises(InputError, match="touch a training landslide"):
        run_step(project, "test", {"inventory": "copy"})


def test_a_split_by_date_never_learns_from_what_it_scores(project, apart, monkeypatch):
    when = np.where(np.arange(len(apart)) % 3, "3/4/2005", "3/4/2009")
    when[:2] = "long ago"
    add_shapes(project, "inventory", "dated", [*apart, apart[4].buffer(5)], seen=[*when, "5/6/2009"])
    train(project, inventory="dated", train_on="whole")
    learned, fit_without = [], trials.fit_without
    monkeypatch.setattr(trials, "fit_without", lambda *given: learned.append(given[2]) or fit_without(*given))
    settings = {"inventory": "dated", "date_field": "seen", "until": "2006"}
    with pytest.raises(InputError, match="can mean") as question:
        run_step(project, "test", settings)
    assert question.value.field == "date_order"
    result = run_step(project, "test", settings | {"date_order": "day-first"})[0]
    points = learned[0].points.take(learned[0].label)
    assert not shapely.intersects_xy(outlines(project, "test").union_all(), points.x, points.y).any()
    assert result.facts["trained_on"] == np.sum(when == "3/4/2005")
    assert (result.facts["landslides"], result.facts["left_out"]) == (np.sum(when == "3/4/2009"), 1)
    assert "long ago" in describe(project, result).notices[1]


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"date_field": "age"}, "date_field"),
        ({"date_field": "movement"}, "date_field"),
        ({"until": "1900"}, "until"),
        ({"until": "soon"}, "until"),
    ],
)
def test_a_split_that_cannot_be_made_names_the_setting(project, settings, field):
    with pytest.raises(InputError) as refusal:
        run_step(project, "test", settings)
    assert refusal.value.field == field


def test_later_landslides_are_cut_by_the_rule_that_the_model_learned_even_in_another_project(
    project, apart, monkeypatch
):
    add_shapes(project, "inventory", "new", apart[1::2])
    (plain,) = run_step(project, "separate", {"source_size": 80})
    large = outlines(project, plain.name).query("part == 'source'").geometry
    add_shapes(project, "sources", "examples", large[large.intersects(shapely.union_all(apart[::2]))])
    add_shapes(project, "inventory", "old", apart[::2])
    (parts,) = run_step(project, "separate", {"inventory": "old"})
    assert parts.facts["uses_learned"]
    train(project, inventory="old")
    shares, place = [], Probes.place

    def note(landslides, *others):
        shares.append(np.mean(shapely.area(landslides.targets) / shapely.area(landslides.outlines)))
        return place(landslides, *others)

    monkeypatch.setattr(Probes, "place", note)
    run_step(project, "test", {"inventory": "new"})
    with neighbour(project) as other:
        add_shapes(other, "inventory", "new", apart[1::2])
        train(project, inventory="old", factors=["slope", "aspect"])
        apply_model(other, project.folder)
        run_step(other, "test")
    taught = outlines(project, parts.name).query("part == 'source'")["source_pct"].mean() / 100
    assert taught > 0.5
    assert shares == pytest.approx([taught, taught], abs=0.05)
