import numpy as np
import pandas as pd
import pytest
import shapely

from engine.errors import InputError
from engine.io.raster import read_raster
from engine.judgement.classes import Classing
from engine.training.profile import FactorProfile, ProfileBasis, ProfilePlaces
from engine.workflow.kinds import CATEGORY
from engine.workflow.registry import get_step
from engine.workflow.runner import run_step, update
from tests.engine.steps.modelling.helpers import add_shapes

QUICK = {"trees": 10, "folds": 2, "train_on": "whole"}


def cells(project, name):
    return read_raster(project.path(project[name]))


def rocks(project):
    return CATEGORY.read(project["geology"]).classes


def edit(project, factor="geology", **settings):
    return run_step(project, "classify", {"factor": factor, **settings})[0]


def test_merging_keeps_the_import_and_can_be_changed_back(project):
    original, before, (first, second, *_) = (
        project["geology"],
        cells(project, "geology"),
        rocks(project).values(),
    )
    rows = [{"class_": first, "label": "Weak"}, {"class_": second, "label": " Weak ", "colour": "#ABCDEF"}]
    merged = edit(project, classes=rows)
    np.testing.assert_array_equal(cells(project, merged.name), np.where(before == 2, 1, before))
    assert tuple(dict(merged.layers[0].style.classes[0]).values()) == (1, "Weak", "#abcdef")
    assert f"'Weak' includes '{first}' and '{second}'." in get_step("classify").method(project, merged)
    assert edit(project, classes=rows[:1]).name == merged.name == "geology (edited)"
    np.testing.assert_array_equal(cells(project, merged.name), before)
    assert project["geology"] == original


@pytest.mark.parametrize(("factor", "limits"), [("slope", [30, 10, 20]), ("aspect", [90, 270])])
def test_a_cut_matches_numpy(project, factor, limits):
    values = cells(project, factor)
    expected = np.where(np.isnan(cells(project, "dem")), np.nan, np.digitize(values, sorted(limits)) + 1)
    expected[np.isnan(values)] += 1
    np.testing.assert_array_equal(cells(project, edit(project, factor, limits=limits).name), expected)


@pytest.mark.parametrize("named", [[], ["slope", "geology"], ["slope", "geology", "geology (edited)"]])
def test_models_use_the_edit_in_place_of_the_original(project, named):
    edit(project, classes=[{"class_": "1", "label": "Other"}])
    edit(project, "slope", limits=[20, 30])
    used = run_step(project, "train", QUICK | {"factors": named})[0].facts["factors"]
    assert sorted(name for name in used if name.startswith(("slope", "geology"))) == [
        "geology (edited)",
        "slope (edited)",
    ]


def test_labels_and_colours_change_no_value(project):
    run_step(project, "train", QUICK | {"factors": ["slope", "geology", "land cover"]})
    before = cells(project, run_step(project, "map")[0].name)
    rows = [
        {"class_": old, "label": f"Unit {9 - code}", "colour": "#123456"}
        for code, old in rocks(project).items()
    ]
    edit(project, classes=rows)
    assert update(project) == ["model", "susceptibility"]
    assert "geology (edited)" in project["model"].facts["factors"]
    np.testing.assert_array_equal(cells(project, "susceptibility"), before)
    project.remove("geology (edited)")
    update(project, name="model")
    assert "geology" in project["model"].facts["factors"]


def test_bad_edits_are_refused_and_lose_nothing(project):
    edit(project, classes=[{"class_": "1", "label": "Kept"}])
    before = project.items
    for settings, said in (
        ({"factor": None}, "No factor was chosen"),
        ({"factor": "rainfall"}, "named 'rainfall'"),
        ({"factor": "geology (edited)"}, "Edit its original"),
        ({"limits": [2]}, "already has classes"),
        ({"factor": "slope"}, "has no classes yet"),
        ({"factor": "slope", "limits": [200]}, "one class"),
        ({"classes": [{"class_": "Cheese"}]}, "no class 'Cheese'"),
        ({"classes": [{"class_": "1"}, {"class_": rocks(project)[1]}]}, "listed twice"),
        ({"classes": [{"class_": "1", "colour": "red"}]}, "like #44bb99"),
    ):
        with pytest.raises(InputError, match=said):
            edit(project, **settings)
    with pytest.raises(InputError, match="already has an edited version"):
        run_step(project, "classify", {"factor": "geology"}, name="second")
    assert project.items == before


def test_density_counts_only_surveyed_slopes(project):
    grid, slope = project.grid, cells(project, "slope")
    for item in project.of_kind("inventory", "area"):
        project.remove(item.name)
    rows, columns = np.nonzero(slope > 20)
    chosen = np.random.default_rng(0).choice(len(rows), 200, replace=False)
    rows, columns, half = rows[chosen], columns[chosen], grid.width // 2
    add_shapes(project, "inventory", "points", shapely.points(*grid.centres(rows, columns)))
    left, bottom, _, top = grid.bounds
    add_shapes(project, "area", "west", [shapely.box(left, bottom, left + half * grid.cell, top)])
    profile = FactorProfile.read(
        project, project["slope"], ProfilePlaces.find(project, ProfileBasis.of(project))
    )
    counts = profile.counts(Classing.cut([30]))
    steep = np.count_nonzero(slope[rows, columns][columns < half] >= 30)
    km2 = np.count_nonzero(slope[:, :half] >= 30) * grid.cell**2 / 1e6
    assert counts.landslides.tolist() == pytest.approx([np.count_nonzero(columns < half) - steep, steep])
    assert counts.density[1] == pytest.approx(steep / km2, rel=0.005)


def test_on_the_command_line(project, cli, tmp_path):
    project.close()
    (table := tmp_path / "classes.csv").write_text("class,label,colour\n1,Gentle,#00ff00\n")
    cli("run", project.folder, "classify", "--factor", "slope", "--limits", "15,30", "--classes", table)
    assert "Gentle" in cli("factor", project.folder, "slope", "--to", tmp_path / "slope.png").out
    cli("factor", project.folder, "slope", "--limits", "20", "--to", tmp_path / "slope.csv")
    written = pd.read_csv(tmp_path / "slope.csv")
    assert written["Class"].tolist() == ["< 20", "≥ 20"] and written["Per km²"].is_monotonic_increasing
    assert (tmp_path / "slope.png").read_bytes().startswith(b"\x89PNG")
    assert "no factor named 'dem'" in cli("factor", project.folder, "dem", status=2).err
