import json
import shutil
import threading

import geopandas as gpd
import numpy as np
import pytest
import shapely

from engine.errors import Cancelled, ProjectError
from engine.example.project import create_example
from engine.figures.theme import draw, themed
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.modelling.study.design import WORKFLOWS
from engine.progress import Progress
from engine.project import Project
from engine.rasterise import burn
from engine.steps.compare import STEP, run
from engine.steps.compare.planning import expected_seconds, use_workflow
from engine.steps.compare.saved import Study
from engine.steps.compare.settings import CompareSettings
from engine.workflow.runner import run_step

BRIEF = {"trees": 10, "folds": 4, "factors": ["slope", "aspect", "geology"]}


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "example"
    with create_example(folder, small=True) as project:
        run_step(project, "compare", BRIEF)
    return folder


@pytest.fixture
def folder(studied, tmp_path):
    return shutil.copytree(studied, tmp_path / "example")


def add_inventory(cli, folder, shapes):
    with Project.open(folder) as project:
        crs = project.grid.crs
    gpd.GeoDataFrame(geometry=shapes, crs=crs).to_file(folder.parent / "other.gpkg")
    cli("add", folder, "inventory", folder.parent / "other.gpkg", "--name", "other")


def test_the_command_line_lists_24_workflows_and_exports_them(cli, folder, tmp_path):
    cli("export", folder, "study", tmp_path / "study.json")
    workflows = json.loads((tmp_path / "study.json").read_text())["workflows"]
    assert [(w["sampling"], w["validation"]) for w in workflows] == list(WORKFLOWS)
    assert np.mean([w["auroc"] for w in workflows]) > 0.6
    assert all(w["auroc_low"] < w["auroc"] < w["auroc_high"] for w in workflows)
    assert all(w["auroc_published"] > w["auroc"] for w in workflows if w["sampling"] == "random-10")
    for suffix in (".tif", ".xlsx"):
        cli("export", folder, "study", tmp_path / f"study{suffix}")
    assert set(np.unique(read_raster(tmp_path / "study.tif"))) <= set(range(1, 11))


def test_the_shares_are_those_of_the_maps(studied):
    with Project.open(studied, read_only=True) as project:
        study = Study.of(project, project["study"])
        slid = burn(
            read_vectors(project.path(project["parts"])).query("part == 'source'").geometry.to_numpy(),
            project.grid,
        )
        assert project.path(project["study"]) == study.map_path(study.best)
    for outcome in study.outcomes:
        classes = read_raster(study.map_path(outcome))
        assert outcome.near_half == pytest.approx(np.isin(classes, (5, 6)).mean())
        assert outcome.landslides_high == pytest.approx((classes[slid] >= 9).mean(), abs=0.06)
        assert classes[slid].mean() > classes.mean() + 1


def test_every_table_and_plot_can_be_shown(studied):
    with Project.open(studied, read_only=True) as project, themed():
        for content in STEP.present(project, project["study"]):
            if hasattr(content, "frame"):
                assert len(content.frame) == 24
            else:
                assert len(draw(content).axes) >= (24 if content.key == "maps" else 2)
        assert "10 trees" in STEP.method(project, project["study"])


def test_a_stopped_study_resumes_on_other_threads_to_the_same_result(folder, monkeypatch):
    stop, seen, scored = threading.Event(), [], []

    def stop_after_twenty(study):
        seen.append(len(study.outcomes))
        if seen[-1] == 20:
            stop.set()

    with Project.open(folder) as project:
        whole = project["study"]
        monkeypatch.setenv("SCARPLINE_THREADS", "1")
        with pytest.raises(Cancelled):
            run_step(
                project,
                "compare",
                BRIEF,
                name="again",
                progress=Progress(on_partial=stop_after_twenty, stop=stop),
            )
        assert seen == list(range(1, 21))
        assert not project.get("again")
        next(project.resume_folder(whole.recipe.identity).glob("toe*.json")).write_text("{")
        score = run.score_workflow
        monkeypatch.setattr(run, "score_workflow", lambda *given: scored.append(given) or score(*given))
        monkeypatch.setenv("SCARPLINE_THREADS", "3")
        (resumed,) = run_step(project, "compare", BRIEF, name="again")
        assert len(scored) == 5
        assert resumed.summary == whole.summary
        assert not project.resume_folder(whole.recipe.identity).exists()


def test_scattered_landslides_fool_only_the_published_protocol(cli, folder):
    with Project.open(folder) as project:
        left, bottom, right, top = project.grid.bounds
    places = np.random.default_rng(0).uniform((left, bottom), (right, top), (300, 2))
    add_inventory(cli, folder, shapely.buffer(shapely.points(places), 11))
    settings = BRIEF | {
        "inventory": "other",
        "train_on": "whole",
        "trees": 30,
        "factors": ["elevation", "slope", "aspect"],
    }
    with Project.open(folder) as project:
        (study,) = run_step(project, "compare", settings)
    workflows = study.summary["workflows"]
    assert 0.44 <= np.mean([w["auroc"] for w in workflows]) <= 0.56
    assert min(w["auroc_published"] for w in workflows if w["sampling"] == "random-10") >= 0.85
    assert study.verdict.startswith("No workflow can be told from guessing")


def test_an_inventory_of_points_is_sampled_once(cli, folder):
    with Project.open(folder) as project:
        places = read_vectors(project.path(project["inventory"])).representative_point().to_numpy()
    add_inventory(cli, folder, places)
    with Project.open(folder) as project:
        settings = BRIEF | {"inventory": "other", "factors": ["slope"]}
        (study,) = run_step(project, "compare", settings)
        assert len(Study.of(project, study).outcomes) == 24
    assert len({w["auroc"] for w in study.summary["workflows"]}) <= 3
    assert any("only points" in notice for notice in study.notices)


def test_a_workflow_becomes_the_projects_model(cli, folder):
    assert "toe_random-tuning" in cli("use", folder, "best one", status=2).err
    assert "no study named" in cli("use", folder, "--study", "slope", status=2).err
    cli("use", folder, "scarp_spatial-tuning")
    with Project.open(folder) as project:
        (chosen,) = (w for w in project["study"].summary["workflows"] if w["name"] == "scarp_spatial-tuning")
        settings = project["model"].recipe.settings
        assert project["model"].summary["auroc"] > 0.55
    assert all(settings[key] == chosen[key] for key in ("sampling", "mtry", "trees", "factors"))
    assert (settings["train_on"], settings["learner"]) == ("source", "classic-forest")


def test_a_better_model_is_kept_beside_the_workflows(cli, folder):
    with Project.open(folder) as project:
        (better,) = run_step(project, "train", {"trees": 50, "folds": 4})
        worst = min(project["study"].summary["workflows"], key=lambda workflow: workflow["auroc"])
        with pytest.raises(Cancelled):
            use_workflow(project, project["study"], worst["name"], stopped_at_once())
        assert project.of_kind("model") == [better]
    assert "kept as 'earlier model'" in cli("use", folder, worst["name"]).err
    with Project.open(folder) as project:
        kept = project["earlier model"]
        assert (kept.identity, kept.summary["auroc"]) == (better.identity, better.summary["auroc"])
        assert run_step(project, "map")[0].summary["model"] == "model"
        assert run_step(project, "map", {"model": kept.name})[0].summary["auroc"] == better.summary["auroc"]
        assert not project.stale()


def stopped_at_once():
    progress = Progress()
    progress.stop.set()
    return progress


def test_a_lost_file_is_a_clear_error(folder):
    with Project.open(folder) as project:
        project.path(project["study"], "grid_random-tuning.json").unlink()
        with pytest.raises(ProjectError, match="Run the study again"):
            STEP.present(project, project["study"])


def test_the_estimate_follows_the_preset(studied, hills):
    with Project.open(studied, read_only=True) as project:
        quick, full = (
            expected_seconds(project, CompareSettings(preset=name)) for name in ("quick", "published")
        )
    assert full > 8 * quick > 0
    assert expected_seconds(hills, CompareSettings()) is None
