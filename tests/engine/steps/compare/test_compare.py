import json
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pytest
import shapely

from engine.errors import Cancelled, ProjectError
from engine.example.project import create_example
from engine.figures.theme import draw, themed
from engine.imports.new import create_project
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors
from engine.modelling.study.design import WORKFLOWS
from engine.progress import Progress
from engine.project import Project
from engine.rasterise import burn
from engine.steps.compare import STEP, run
from engine.steps.compare.estimate import expected_seconds
from engine.steps.compare.saved import SavedStudy
from engine.steps.compare.settings import CompareSettings
from engine.steps.compare.use import use_workflow
from engine.steps.train.record import TrainRecord
from engine.training.data import TrainingData
from engine.workflow.kinds import MODEL, STUDY
from engine.workflow.kinds.models import ValidatedModel
from engine.workflow.opening import open_project
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_cells, add_shapes
from tests.saved_project import ARCHIVES, unpacked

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
    # The example's landslides start on steep ground and run far, so their scarps tell more than their toes.
    toe, scarp = ([w["auroc"] for w in workflows if w["sampling"] == name] for name in ("toe", "scarp"))
    assert min(scarp) > max(toe) + 0.03
    assert all(w["auroc_low"] < w["auroc"] < w["auroc_high"] for w in workflows)
    assert all(w["auroc_published"] > w["auroc"] for w in workflows if w["sampling"] == "random-10")
    for suffix in (".tif", ".xlsx"):
        cli("export", folder, "study", tmp_path / f"study{suffix}")
    classes = read_raster(tmp_path / "study.tif")
    assert set(np.unique(classes[classes > 0])) <= set(range(1, 11))


def test_the_shares_are_those_of_the_maps(studied):
    with Project.open(studied, read_only=True) as project:
        study = SavedStudy.of(project, project["study"])
        slid = burn(read_vectors(project.path(project["inventory"])).geometry.to_numpy(), project.grid)
        assert project.path(project["study"]) == study.map_path(study.best)
    for result in study.results:
        classes = read_raster(study.map_path(result))
        mapped = classes > 0
        assert result.near_half == pytest.approx(np.isin(classes[mapped], (5, 6)).mean())
        assert result.landslides_high == pytest.approx((classes[slid & mapped] >= 9).mean(), abs=0.02)
        if result.workflow.sampling == "grid":
            assert classes[slid & mapped].mean() > classes[mapped].mean() + 1


def small_project(folder, heights, grid, shapes):
    folder.mkdir()
    write_raster(folder / "dem.tif", grid, heights)
    project = create_project(folder / "project", folder / "dem.tif")
    add_shapes(project, "inventory", "inventory", shapes)
    return project


def ground_of(studied):
    with Project.open(studied, read_only=True) as project:
        shapes = read_vectors(project.path(project["inventory"])).geometry.to_numpy()
        return read_raster(project.path(project["dem"])), project.grid, shapes


@pytest.mark.parametrize("preset", ["quick", "published"])
def test_toe_and_scarp_are_the_lowest_and_highest_cells_of_the_whole_outline(
    studied, tmp_path, monkeypatch, preset
):
    heights, grid, shapes = ground_of(studied)
    heights = heights + 2 * grid.cell * np.arange(grid.width, dtype=np.float32)  # No ground is level.
    drawn, draw_points = {}, TrainingData.draw

    def watch(data, sampling, *rest, **named):
        drawn[sampling] = data.landslides.outlines, draw_points(data, sampling, *rest, **named)
        if sampling == "scarp":
            raise Cancelled
        return drawn[sampling][1]

    monkeypatch.setattr(TrainingData, "draw", watch)
    with small_project(tmp_path / "steep", heights, grid, shapes) as project, pytest.raises(Cancelled):
        add_cells(project, "factor", "height", heights)
        run_step(project, "compare", {"preset": preset, "factors": ["height"], "survey": "whole-dem"})
    x, y = grid.centres(*np.indices(grid.shape))
    for sampling, extreme in (("toe", np.min), ("scarp", np.max)):
        outlines, points = drawn[sampling]
        found = heights[grid.cells(points.x, points.y)][points.label]
        within = [heights[shapely.contains_xy(outline, x, y)] for outline in outlines]
        pairs = [(height, extreme(cells)) for height, cells in zip(found, within, strict=True) if cells.size]
        assert len(pairs) > 0.9 * len(shapes)
        assert all(height == wanted for height, wanted in pairs)


def test_added_sea_and_the_names_and_order_of_factors_change_nothing(studied, tmp_path):
    heights, grid, shapes = ground_of(studied)
    rough = np.random.default_rng(0).normal(size=grid.shape).astype(np.float32)
    found = []
    for sea, names in ((20, ["a", "b"]), (1403, ["z", "y"])):
        wider = replace(grid, left=grid.left - sea * grid.cell, width=grid.width + sea)
        dem, noise = (
            np.pad(cells, ((0, 0), (sea, 0)), constant_values=heights.min()) for cells in (heights, rough)
        )
        with small_project(tmp_path / str(sea), dem, wider, shapes) as project:
            for name, values in zip(names, (dem, noise), strict=True):
                add_cells(project, "factor", name, values)
            (item,) = run_step(project, "compare", BRIEF | {"factors": sorted(names), "folds": 3})
            study = SavedStudy.of(project, item)
            maps = np.array([read_raster(study.map_path(result)) for result in study.results])
        assert not (maps[..., : sea - 1] > 0).any()
        measures = [w.model_dump(exclude={"factors"}) for w in STUDY.read(item).workflows]
        found.append((maps[..., sea:], measures, [result.area_shares for result in study.results]))
    np.testing.assert_equal(*found)


@pytest.mark.parametrize("archive", ARCHIVES)
def test_a_study_of_an_earlier_release_is_still_shown(archive, tmp_path):
    with open_project(unpacked(archive, tmp_path)) as project:
        item = project["study"]
        assert describe(project, item).numbers[0][1] == "Highest point (scarp); random folds, tuning"
        assert "came from sources" in STEP.method(project, item)
        assert SavedStudy.of(project, item).best.labels == ["Slope", "Aspect", "geology"]


def test_the_step_is_light_to_import():
    code = "import sys, engine.steps.compare; print({'pandas', 'rasterio', 'numba', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_table_and_plot_can_be_shown(studied):
    with Project.open(studied, read_only=True) as project, themed():
        for content in STEP.present(project, project["study"]):
            if hasattr(content, "frame"):
                assert len(content.frame) == 24
            else:
                assert len(draw(content).axes) >= (24 if content.key == "maps" else 2)
        method = STEP.method(project, project["study"])
    assert "10 trees" in method and "came from whole landslides" in method and "Level ground" in method


def test_a_stopped_study_resumes_on_other_threads_to_the_same_result(folder, monkeypatch):
    stop, seen, scored = threading.Event(), [], []

    def stop_after_twenty(study):
        seen.append(len(study.results))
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
        assert STUDY.read(resumed) == STUDY.read(whole)
        assert not project.resume_folder(whole.recipe.identity).exists()


def test_scattered_landslides_fool_only_the_published_protocol(cli, folder):
    with Project.open(folder) as project:
        left, bottom, right, top = project.grid.bounds
    places = np.random.default_rng(0).uniform((left, bottom), (right, top), (300, 2))
    add_inventory(cli, folder, shapely.buffer(shapely.points(places), 11))
    settings = BRIEF | {
        "inventory": "other",
        "trees": 30,
        "factors": ["elevation", "slope", "aspect"],
    }
    with Project.open(folder) as project:
        (study,) = run_step(project, "compare", settings)
        warnings = describe(project, study).warnings
    workflows = STUDY.read(study).workflows
    assert 0.44 <= np.mean([w.auroc for w in workflows]) <= 0.56
    # Two selected factors recognise a landslide less well than all three.
    for workflow in (w for w in workflows if w.sampling == "random-10"):
        assert workflow.auroc_published >= (0.85 if len(workflow.factors) == 3 else 0.75)
    assert warnings[0].startswith("No workflow is clearly better than guessing")


def test_an_inventory_of_points_is_sampled_once(cli, folder):
    with Project.open(folder) as project:
        places = read_vectors(project.path(project["inventory"])).representative_point().to_numpy()
    add_inventory(cli, folder, places)
    with Project.open(folder) as project:
        settings = BRIEF | {"inventory": "other", "factors": ["slope"]}
        (study,) = run_step(project, "compare", settings)
        assert len(SavedStudy.of(project, study).results) == 24
    assert len({w.auroc for w in STUDY.read(study).workflows}) <= 3
    assert any("only points" in str(notice) for notice in study.notices)


def test_a_workflow_becomes_the_projects_model(cli, folder):
    assert "toe_random-tuning" in cli("use", folder, "best one", status=2).err
    assert "no study named" in cli("use", folder, "--study", "slope", status=2).err
    cli("use", folder, "scarp_spatial-tuning")
    with Project.open(folder) as project:
        chosen = STUDY.read(project["study"]).by_name["scarp_spatial-tuning"]
        model = project["model"].read(TrainRecord)
        again = use_workflow(project, project["study"], chosen.name)
        assert MODEL.items(project) == [again]
    assert model.auroc > 0.55
    assert (model.sampling, model.factors, model.train_on) == ("scarp", chosen.factors, "whole")
    assert (model.learner, model.landslide_points + model.stable_points) == ("classic-forest", chosen.points)
    assert model.options == {"trees": chosen.trees, "mtry": chosen.mtry, "min_leaf": 1}


@pytest.mark.parametrize(
    ("part", "reason"), [("whole", "Your model scores"), ("source", "cannot be compared")]
)
def test_a_model_that_may_be_better_is_kept_beside_the_workflows(cli, folder, part, reason):
    with Project.open(folder) as project:
        (better,) = run_step(project, "train", {"trees": 50, "folds": 4, "train_on": part})
        worst = min(STUDY.read(project["study"]).workflows, key=lambda workflow: workflow.auroc)
        with pytest.raises(Cancelled):
            use_workflow(project, project["study"], worst.name, stopped_at_once())
        assert project.of_kind("model") == [better]
    said = cli("use", folder, worst.name).err
    assert "kept as 'earlier model'" in said and reason in said
    with Project.open(folder) as project:
        kept = project["earlier model"]
        assert (kept.identity, kept.created) == (better.identity, better.created)
        assert kept.read(ValidatedModel) == better.read(ValidatedModel)
        assert MODEL.items(project)[-1].name == "model"
        assert not project.stale()


def test_a_model_of_another_inventory_is_kept_once(folder):
    with Project.open(folder) as project:
        shapes = read_vectors(project.path(project["inventory"])).geometry.to_numpy()
        add_shapes(project, "inventory", "half", shapes[::2])
        run_step(project, "train", {"trees": 20, "folds": 3, "inventory": "half"})
        use_workflow(project, project["study"])
        assert [item.name for item in MODEL.items(project)] == ["earlier model", "model"]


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
