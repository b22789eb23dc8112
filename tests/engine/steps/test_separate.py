import json
import subprocess
import sys
import tarfile

import geopandas as gpd
import numpy as np
import pytest
import shapely

from engine.editing import editable_copy
from engine.editing.corrections import read_corrections, write_corrections
from engine.editing.workbench import Workbench
from engine.example.project import create_example
from engine.figures import theme
from engine.figures.content import Plot
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.vector import read_vectors
from engine.project import Project
from engine.separation.examples import accuracy
from engine.workflow.kinds import PARTS
from engine.workflow.registry import describe, get_step, present
from engine.workflow.runner import run_step
from tests.real_data import data_set
from tests.saved_project import SAVED


@pytest.fixture
def project(tmp_path):
    with create_example(tmp_path / "example", small=True) as project:
        yield project


def test_corrections_survive_every_rerun_and_can_be_taken_back(project):
    (parts,) = run_step(project, "separate")
    bench = Workbench.load(project, "inventory")
    landslide = PARTS.read(parts).to_check[0]
    source = bench.close_up(landslide, 70).source
    write_corrections(project, "inventory", [(landslide, source)])
    assert "parts" in project.stale()
    for values in ({}, {"source_size": -80}, {"learn": False}):
        (parts,) = run_step(project, "separate", values, force=True)
        row = read_vectors(project.path(parts)).query("landslide_id == @landslide").iloc[0]
        assert row["split_by"] == "corrected"
        assert row.geometry.symmetric_difference(source).area < 1e-6 * source.area
    assert read_corrections(project, "inventory") == [(landslide, source)]
    write_corrections(project, "inventory", [])
    assert PARTS.read(run_step(project, "separate")[0]).corrected == 0


def test_the_preview_is_what_a_run_gives(project):
    (parts,) = run_step(project, "separate", {"source_size": 25})
    bench = Workbench.load(project, "inventory")
    sources, _ = bench.preview(np.arange(len(bench.ids)), 25)
    saved = read_vectors(project.path(parts)).query("part == 'source'")
    assert sorted(shapely.area(sources)) == pytest.approx(sorted(saved.area))


@pytest.mark.parametrize(
    ("step", "values"), [("separate", {}), ("separation-study", {"tri": True, "costs": [50], "bands": []})]
)
def test_every_table_and_plot_can_be_shown(project, step, values):
    (item,) = run_step(project, step, values)
    contents = present(project, item)
    assert len({content.key for content in contents}) == len(contents) >= 3
    for content in contents:
        if isinstance(content, Plot):
            with theme.themed():
                assert all(axes.has_data() for axes in theme.draw(content).axes)
        else:
            assert len(content.frame)
    assert "landslide" in get_step(step).method(project, item)


def test_wording_a_split_loads_no_heavy_library():
    code = "import sys, engine.steps.separate, engine.steps.separation_study; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pandas", "numba"} & set(loaded.split())


def test_the_study_keeps_keys_and_shows_words(project):
    (item,) = run_step(project, "separation-study", {"methods": ["forest"], "costs": [], "bands": [1e6]})
    assert (
        "No. "
        not in project.path(item, "tests.csv").read_text() + project.path(item, "scores.csv").read_text()
    )
    tests = next(table for table in present(project, item) if table.key == "tests")
    assert list(tests.frame["Test"][4:]) == ["No. 5", "Under 1,000,000 m²"]
    assert "1,000,000 m² or more: no landslide" in describe(project, item).notices[0]
    assert "tried 3 features" in get_step("separation-study").method(project, item)


@pytest.mark.parametrize("archive", ["format-1", "release-1.1.0"])
def test_results_of_earlier_releases_are_worded_from_their_records(archive, tmp_path):
    with tarfile.open(SAVED / f"{archive}.tar.xz") as saved:
        saved.extractall(tmp_path / "saved", filter="data")
    with Project.open(tmp_path / "saved") as project:
        study = project["separation-study"]
        assert describe(project, project["parts"]).verdict == (
            "74 of 74 landslides are split into source and runout. Sources make up 44% of their area. "
            "The splits are learned from 22 examples. On examples kept aside, they overlap the true source "
            "by 79% on average, compared with 58% for the default. "
            "Splits that you confirmed without changes make these scores too high."
        )
        assert "the source of 1 landslide." in describe(project, project["corrections"]).headline
        said = describe(project, study).verdict
        assert "(Random forest) classes 59%" in said and "scores too high" in said
        assert "tried 2 features" in get_step("separation-study").method(project, study)
        assert set(present(project, study)[0].frame["Tested on"]) == {"Under 50,000 m²"}


@pytest.mark.parametrize("option", [("--costs", 0), ("--bands", -5)])
def test_the_study_refuses_senseless_settings(project, cli, option):
    project.close()
    assert option[0] in cli("run", project.folder, "separation-study", *option, status=2).err


def test_a_point_inventory_is_refused_in_words(project, cli, tmp_path):
    read_vectors(project.path(project["inventory"])).centroid.to_file(tmp_path / "points.gpkg")
    project.close()
    cli("add", project.folder, "inventory", tmp_path / "points.gpkg", "--replace")
    for step in ("separate", "separation-study"):
        assert "only points" in cli("run", project.folder, step, status=2).err


def test_corrections_follow_their_landslides_into_a_combined_inventory_and_its_copy(project, tmp_path):
    landslides = read_vectors(project.path(project["inventory"]))
    landslides[:1].to_file(tmp_path / "first.gpkg")
    add_file(project, "inventory", tmp_path / "first.gpkg", AddOptions(name="first"))
    bench = Workbench.load(project, "inventory")
    source = bench.close_up(last := int(bench.ids[-1]), 0).runout
    write_corrections(project, "inventory", [(last, source)])
    (combined,) = run_step(project, "combine", {"inventories": ["first", "inventory"]})
    name = editable_copy(project, combined).name

    def corrected():
        parts = read_vectors(project.path(run_step(project, "separate", {"inventory": name})[0]))
        return parts.query("split_by == 'corrected' and part == 'source'")

    assert corrected().area.tolist() == [pytest.approx(source.area)]
    assert corrected()["landslide_id"].tolist() == [1_000_000 + last]
    assert [id_ for id_, _ in read_corrections(project, name)] == [1_000_000 + last]
    write_corrections(project, name, [])
    assert "parts" in project.stale() and corrected().empty
    assert len(read_corrections(project, "inventory")) == 1


def split(cli, folder, dem, labels, *more):
    """The sources that the command line finds, by the data set's own ids."""
    if not folder.exists():
        cli("new", folder, "--dem", dem, *more)
        cli("add", folder, "inventory", labels, "--layer", "labels", "--where", "part='whole'")
    cli("run", folder, "separate")
    cli("export", folder, "parts", folder.parent / "parts.gpkg", "--overwrite")
    parts = gpd.read_file(folder.parent / "parts.gpkg", layer="parts")
    return parts[parts["part"] == "source"].set_index("slide_id").geometry


def scored(found, labels):
    true = gpd.read_file(labels).set_index("slide_id")
    true = true.to_crs(found.crs) if true.crs else true
    whole, source = (
        true[true["part"] == name].geometry[found.index].to_numpy() for name in ("whole", "source")
    )
    return accuracy(whole, source, found.to_numpy())


@pytest.mark.parametrize("dem", ["dem_60m.tif", "dem_srtm_3arcsec.tif"])
def test_swiss_debris_flows_without_examples_and_with_half(cli, tmp_path, dem):
    data, folder = data_set("swiss-hillslope-debris-flows"), tmp_path / "project"
    labels = data / "labels.gpkg"
    found = split(cli, folder, data / dem, labels)
    scores = scored(found, labels)
    assert scores.overall >= 0.88 and scores.median_overlap >= 0.60
    halves = []
    for seed in range(4):
        given, others = np.split(np.random.default_rng(seed).permutation(found.index), 2)
        where = f"part='source' and slide_id in ({','.join(map(str, given))})"
        cli("add", folder, "sources", labels, "--where", where, "--replace")
        halves.append(scored(split(cli, folder, data / dem, labels)[others], labels))
    assert json.loads(cli("show", folder, "parts", "--json").out)["mapped"] == 35
    assert np.mean([half.overall for half in halves]) >= 0.93
    assert np.mean([half.median_overlap for half in halves]) >= 0.72


def test_the_cascades_flow(cli, tmp_path):
    data = data_set("cascades-2021")
    found = split(
        cli, tmp_path / "project", data / "pre_runout_DEM.asc", data / "labels.gpkg", "--crs", "local"
    )
    assert scored(found, data / "labels.gpkg").median_overlap >= 0.55


def test_chilean_source_points_lie_in_sources(cli, tmp_path):
    data = data_set("chile-olivares")
    found = split(cli, tmp_path / "project", data / "dem_25m.tif", data / "labels.gpkg")
    points = gpd.read_file(data / "labels.gpkg", layer="source_points").set_index("slide_id")
    assert found.intersects(points.geometry[found.index]).sum() >= 70


def test_parts_saved_in_several_writes_keep_their_points_and_empty_fields(
    project, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("engine.io.chunks.CHUNK_VERTICES", 3_000)
    landslides = read_vectors(project.path(project["inventory"]))
    landslides["note"] = [None] * (len(landslides) - 1) + ["last"]
    landslides.loc[len(landslides) - 1, "geometry"] = landslides.geometry.iloc[-1].centroid
    landslides.to_file(tmp_path / "mixed.gpkg")
    project.close()
    cli("add", project.folder, "inventory", tmp_path / "mixed.gpkg", "--replace")
    cli("run", project.folder, "separate")
    cli("export", project.folder, "parts", tmp_path / "parts.gpkg")
    parts = gpd.read_file(tmp_path / "parts.gpkg", layer="parts")
    assert list(parts.query("part == 'source'")["landslide_id"]) == list(landslides["landslide_id"])
    assert (parts.geom_type.iloc[-1], parts["note"].iloc[-1]) == ("Point", "last")
