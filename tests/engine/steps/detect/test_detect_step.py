from dataclasses import replace

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import rasterio.shutil
from rasterio.vrt import WarpedVRT

from benchmarks.detection_accuracy import detected, hillside, image_project, photograph
from engine.editing.decisions import open_review, save_decisions
from engine.errors import Cancelled, InputError
from engine.example.project import create_example
from engine.figures.content import Plot
from engine.figures.theme import draw, themed
from engine.imports.add import add_file
from engine.io.vector import read_vectors
from engine.progress import Progress
from engine.steps.detect import STEP
from engine.steps.detect.record import DetectionRecord
from engine.workflow.registry import describe
from engine.workflow.runner import run_step, update


def f1(found, truth):
    ours, theirs = found.union_all(), truth.union_all()
    return 2 * (ours & theirs).area / (ours.area + theirs.area)


@pytest.fixture
def example(tmp_path):
    with create_example(tmp_path / "example", small=True) as project:
        yield project


@pytest.fixture
def pair(tmp_path, country):
    """Make a project of the country, with either image swapped for another."""
    opened = []

    def make(dem=None, **images):
        scenes = {
            "before": (country.image_grid, country.before),
            "after": (country.image_grid, country.after),
        }
        opened.append(image_project(tmp_path, dem or (country.grid, country.elevation), **scenes | images))
        return opened[-1]

    yield make
    for project in opened:
        project.close()


def test_the_examples_landslides_are_found_on_defaults(tmp_path, cli):
    create_example(tmp_path / "p").close()
    cli("run", tmp_path / "p", "detect", "--before", "before", "--after", "after", "--red", 1, "--nir", 4)
    for name in ("detected", "inventory"):
        cli("export", tmp_path / "p", name, tmp_path / f"{name}.gpkg")
    found = gpd.read_file(tmp_path / "detected.gpkg", layer=0)
    assert f1(found, gpd.read_file(tmp_path / "inventory.gpkg", layer=0)) > 0.9
    assert found.is_valid.all()
    assert found["confidence"].between(0, 1).all()


def stretched(values):
    low, high = np.percentile(values, [2, 98], axis=(1, 2))[:, :, None, None]
    return np.round(1 + 254 * np.clip((values - low) / (high - low), 0, 1)).astype("uint8")


def coarser(grid, values):
    averaged = values.reshape(4, grid.height // 2, 2, grid.width // 2, 2).mean(axis=(2, 4))
    return replace(grid, cell=10, width=grid.width // 2, height=grid.height // 2), averaged.astype("uint16")


HAZE = np.reshape([900, 1000, 1100, 600], (4, 1, 1))
VARIANTS = {
    "reflectance": lambda grid, values: (grid, (values / 10_000).astype("float32")),
    "landsat scaling": lambda grid, values: (grid, (values / 0.275 + 7273).astype("uint16")),
    "thick haze": lambda grid, values: (grid, (0.7 * values + HAZE).astype("uint16")),
    "stretched band by band": lambda grid, values: (grid, stretched(values)),
    "other band order": lambda grid, values: (grid, values[[3, 0]]),
    "colour photograph": lambda grid, values: (grid, photograph(values)),
    "coarser cells": coarser,
    "offset cells": lambda grid, values: (replace(grid, left=grid.left + 2, top=grid.top - 1), values),
}  # fmt: skip


@pytest.mark.parametrize("changed", ["before", "after"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_either_image_may_come_in_another_form(pair, country, variant, changed):
    project = pair(**{changed: VARIANTS[variant](country.image_grid, getattr(country, changed))})
    assert f1(detected(project), country.inventory) > 0.85


def test_an_image_in_degrees(pair, country, tmp_path):
    project = pair()
    with rasterio.open(tmp_path / "after.tif") as source, WarpedVRT(source, crs="EPSG:4326") as warped:
        rasterio.shutil.copy(warped, tmp_path / "degrees.tif")
    add_file(project, "image", tmp_path / "degrees.tif")
    assert f1(detected(project, before="before", after="degrees"), country.inventory) > 0.85


def test_only_the_ground_in_both_images_is_searched(pair, country):
    block = np.s_[30:384, 100:480]
    part = country.image_grid.part(block)
    found = detected(pair(before=(part, country.before[:, *block])))
    assert f1(found, country.inventory.clip(part.bounds)) > 0.9


@pytest.mark.parametrize("convert", [np.asarray, photograph])
@pytest.mark.parametrize(
    ("colour", "dates"),
    [((250, 400, 600, 150), ("before", "after")), ((6000, 6000, 6100, 6500), ("after",))],
    ids=["sea", "cloud"],
)
def test_most_of_the_scene_may_be_sea_or_cloud(pair, country, colour, dates, convert):
    images = {"before": country.before.copy(), "after": country.after.copy()}
    random = np.random.default_rng(0)
    for date in dates:
        images[date][:, :, :300] = np.reshape(colour, (4, 1, 1)) + random.normal(0, 20, (4, 384, 300))
    project = pair(**{date: (country.image_grid, convert(values)) for date, values in images.items()})
    land = country.image_grid.part(np.s_[0:384, 300:480])
    assert f1(detected(project), country.inventory.clip(land.bounds)) > 0.8


def test_images_out_of_register_are_moved_together(pair, country):
    grid = country.image_grid
    project = pair(before=(replace(grid, left=grid.left + 20, top=grid.top - 15), country.before))
    assert f1(detected(project), country.inventory) > 0.9
    assert "25 m apart" in describe(project, project["detected"]).notices[0]


def test_one_image_is_enough(pair, country):
    project = pair()
    assert f1(detected(project, after="after"), country.inventory) > 0.7
    assert "no image from before" in describe(project, project["detected"]).verdict


def test_a_pair_without_landslides_gives_none(pair, country):
    noise = np.random.default_rng(0).normal(400, 60, country.before.shape)
    project = pair(after=(country.image_grid, (0.8 * country.before + noise).astype("uint16")))
    assert detected(project).empty
    assert describe(project, project["detected"]).verdict == "No landslides were found."


def test_a_flat_dem_and_swapped_images_are_pointed_out(pair, country):
    project = pair(dem=hillside(country.grid, 0))
    assert detected(project).empty
    assert "gentlest slope to 0" in describe(project, project["detected"]).notices[0]
    detected(project, before="after", after="before", min_slope=0)
    assert any("swapped" in notice for notice in describe(project, project["detected"]).notices)


def test_the_stated_agreement_is_that_of_the_outlines(example):
    found = detected(example, reference="inventory")
    item = example["detected"]
    assert item.read(DetectionRecord).by_area.f1 == pytest.approx(
        f1(found, read_vectors(example.path(example["inventory"])))
    )
    content = STEP.present(example, item)
    assert [part.key for part in content] == ["agreement", "masks", "vegetation-loss", "found-by-size"]
    with themed():
        assert all(draw(part).axes[0].has_data() for part in content if isinstance(part, Plot))
    assert f"{item.read(DetectionRecord).threshold:.2f}" in STEP.method(example, item)


def test_decisions_survive_a_rerun_with_other_settings(example):
    first = detected(example).sort_values("area_m2")
    smallest, largest = first.geometry.iloc[[0, -1]]
    save_decisions(example, "after", first.iloc[[0, -1]].assign(accepted=[True, False]))
    assert update(example) == ["detected"]
    review = open_review(example, example["detected"]).candidates["review"].value_counts()
    assert (review["accepted"], review["rejected"]) == (1, 1) and review["open"] > 0.85 * len(first)
    again = detected(example, threshold=0.5, min_area=2000)
    assert again[again.intersects(smallest)]["review"].tolist() == ["accepted"]
    assert not again.intersects(largest.point_on_surface()).any()
    assert len(detected(example, keep="accepted")) == 1


def test_images_alone_lead_to_sources(pair, country):
    project = pair()
    detected(project)
    parts = read_vectors(project.path(run_step(project, "separate")[0]))
    assert f1(parts[parts["part"] == "source"], country.true_sources) > 0.55


def test_the_result_is_the_same_on_any_number_of_threads(example, monkeypatch):
    results = []
    for threads in "13":
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        results.append(example.path(run_step(example, "detect", force=True)[0]).read_bytes())
    assert results[0] == results[1]


def test_cancel_leaves_no_result(example):
    progress = Progress(on_update=lambda fraction, _: fraction > 0.3 and progress.stop.set())
    with pytest.raises(Cancelled):
        run_step(example, "detect", progress=progress)
    assert example.get("detected") is None


@pytest.mark.parametrize(
    ("settings", "field", "cause"),
    [
        ({"nir": 5}, "nir", "has no band 5"),
        ({"red": 2, "nir": 2}, "red", "two colours"),
        ({"red": 4, "nir": 1}, "nir", "no vegetation"),
        ({"before": "after", "after": "after"}, "before", "cannot be both"),
        ({"after": "later"}, "after", "named 'later'"),
    ],
)
def test_wrong_settings_are_named(example, settings, field, cause):
    with pytest.raises(InputError, match=cause) as caught:
        run_step(example, "detect", settings)
    assert caught.value.field == field


def test_a_single_band_and_images_that_do_not_meet_are_refused(pair, country):
    grid = country.image_grid
    west, east = grid.blocks(grid.height, grid.width // 2)
    project = pair(
        before=(grid.part(west), country.before[:, *west]),
        after=(grid.part(east), country.after[:, *east]),
        grey=(grid, country.after[:1]),
    )
    with pytest.raises(InputError, match="no ground in common"):
        detected(project)
    with pytest.raises(InputError, match="No band of 'grey'"):
        detected(project, after="grey")
