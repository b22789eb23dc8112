"""Learning, on a synthetic dry slope with round scars of two colours. Only the grey ones are landslides."""

import json

import geopandas as gpd
import numpy as np
import pytest
import shapely

from benchmarks.detection_accuracy import detected, hillside, image_project
from engine.detection import evidence
from engine.editing.decisions import save_decisions
from engine.editing.strokes import save_strokes
from engine.errors import InputError
from engine.exports import export
from engine.exports.options import ExportOptions
from engine.grid import Grid
from engine.imports.add import add_file
from engine.progress import SILENT
from engine.rasterise import burn
from engine.steps.detect import STEP
from engine.steps.detect.live import LiveSearch
from engine.steps.detect.record import DetectionRecord
from engine.steps.detect.settings import DetectSettings
from engine.steps.detect.weights import weights_file
from engine.workflow.registry import describe
from engine.workflow.runner import update

GRID = Grid(500_000, 1_000_000, 5, 240, 240, "EPSG:32631")
ROWS, COLUMNS = np.indices((6, 6)).reshape(2, -1)
SCARS = shapely.buffer(shapely.points(*GRID.centres(20 + 40 * ROWS, 20 + 40 * COLUMNS)), 40)
IS_GREY = (ROWS + COLUMNS) % 2 == 0
GREY, RED = SCARS[IS_GREY], SCARS[~IS_GREY]


def photo(seed=0, grey=(185, 185, 185)):
    colours = np.array([(125, 112, 95), grey, (205, 150, 110)]).T[
        :, burn(SCARS, GRID, 2 - IS_GREY.astype("int32"))
    ]
    return GRID, (colours * np.random.default_rng(seed).normal(1, 0.06, GRID.shape)).clip(1, 255).astype(
        "uint8"
    )


def share(found, scars):
    return (found.union_all() & shapely.union_all(scars)).area / shapely.area(scars).sum()


def add(project, role, shapes):
    path = project.folder.parent / f"{role}.gpkg"
    gpd.GeoDataFrame(geometry=list(shapes), crs=GRID.crs).to_file(path)
    add_file(project, role, path)


def record(project):
    return project["detected"].read(DetectionRecord)


def dabs(scars, is_landslide):
    return [(scar.centroid.buffer(38), is_landslide) for scar in scars]


@pytest.fixture
def project(tmp_path):
    with image_project(tmp_path, hillside(GRID), after=photo()) as project:
        yield project


@pytest.mark.parametrize("has_weights", [True, False])
def test_strokes_teach_what_is_and_is_not_a_landslide(project, tmp_path, monkeypatch, has_weights):
    if not has_weights:
        monkeypatch.setenv("SCARPLINE_WEIGHTS", str(tmp_path))
    elif not weights_file():
        pytest.skip("needs the network's weights")
    assert share(detected(project), RED) > 0.7
    save_strokes(project, "after", dabs(GREY[:6], True) + dabs(RED[:3], False))
    assert update(project) == ["detected"]
    found = detected(project)
    assert share(found, GREY[6:]) > 0.8 and share(found, RED[3:]) < 0.05
    assert ("weights" in " ".join(describe(project, project["detected"]).notices)) != has_weights
    assert ("ResNet" in STEP.method(project, project["detected"])) == has_weights


def test_decisions_teach_and_keep_their_outlines(project):
    first = detected(project)
    wrong, right = first[first.intersects(shapely.union_all(RED[:4]))], first[:6].set_geometry(GREY[:6])
    save_decisions(
        project, "after", gpd.pd.concat([wrong.assign(accepted=False), right.assign(accepted=True)])
    )
    found = detected(project)
    assert share(found, RED[4:]) < 0.1 and share(found, GREY[6:]) > 0.8
    assert found[found["review"] == "accepted"].union_all().equals(right.union_all())
    assert record(project).rejected == 4
    assert record(project).teaching.left_out is None


def test_points_serve_as_examples(project):
    add(project, "inventory", shapely.centroid(GREY[:9]))
    assert shapely.intersects(detected(project, examples="inventory").union_all(), GREY[9:]).all()


def test_unmarked_ground_is_unknown_until_it_is_surveyed(project):
    add(project, "inventory", GREY[:9])
    assert share(detected(project, examples="inventory"), GREY[9:]) > 0.8
    assert record(project).teaching.left_out.surveyed is None
    left, _, right, top = GRID.bounds
    add(project, "area", [shapely.box(left, top - 600, right, top)])
    assert update(project) == ["detected"]
    found = detected(project, examples="inventory")
    assert share(found, GREY[9:]) > 0.7 and share(found, RED[9:]) < 0.15


def test_the_stated_accuracy_is_low_for_examples_that_cannot_be_learned(project):
    add(project, "inventory", [shapely.affinity.translate(scar, 100, -100) for scar in SCARS[:30:4]])
    add(project, "area", [shapely.box(*GRID.bounds)])
    detected(project, examples="inventory")
    assert record(project).teaching.left_out.surveyed.f1 < 0.5


def test_a_saved_detector_serves_the_next_image(project, tmp_path, cli):
    save_strokes(project, "after", dabs(GREY[:6], True) + dabs(RED[:3], False))
    detected(project)
    export(project, "detected", tmp_path / "storm.json", ExportOptions(content="detector"))
    (tmp_path / "next").mkdir()
    grid, values = photo(seed=1)
    with image_project(
        tmp_path / "next", hillside(GRID), after=(grid, 7 * values.astype("uint16") + 900)
    ) as other:
        add_file(other, "detector", tmp_path / "storm.json")
        found = detected(other, detector="storm")
        assert share(found, GREY) > 0.8 and share(found, RED) < 0.05

        saved = json.loads((tmp_path / "storm.json").read_text())
        (tmp_path / "pair.json").write_text(json.dumps(saved | {"weights": {"loss.mean.1": 1}}))
        add_file(other, "detector", tmp_path / "pair.json")
        with pytest.raises(InputError, match="between two images"):
            detected(other, detector="pair")
        for change in (
            {"network": [1]},
            {"weights": {"x": 1}},
            {"bias": float("nan")},
            {"scarpline_detector": 2},
        ):
            (tmp_path / "bad.json").write_text(json.dumps(saved | change))
            with pytest.raises(InputError, match="not a detector"):
                add_file(other, "detector", tmp_path / "bad.json")


def test_tiles_and_threads_hardly_matter(project, monkeypatch):
    whole = detected(project).union_all()
    monkeypatch.setattr(evidence, "TILE", 96)
    tiled = []
    for threads, least in (("1", 199), ("3", 198)):
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        tiled.append(detected(project, min_area=least).union_all())
    assert tiled[0].equals(tiled[1])
    assert (whole ^ tiled[0]).area < 0.05 * whole.area


def test_a_click_outlines_a_scar_and_doubts_are_offered_once(project):
    live, settings = LiveSearch(project), DetectSettings()
    outline = live.scar_at(settings, *RED[7].centroid.coords[0], SILENT)
    assert (outline & RED[7]).area / (outline | RED[7]).area > 0.7
    with pytest.raises(InputError, match="No scar"):
        live.scar_at(settings, 0, 0, SILENT)
    first, second = (shapely.box(*live.next_doubt(settings, SILENT)) for _ in range(2))
    assert not first.intersects(second)


def test_examples_beyond_the_image_are_refused(tmp_path):
    grid, values = photo()
    with image_project(
        tmp_path, hillside(GRID), after=(grid.part(np.s_[0:80, 0:80]), values[:, :80, :80])
    ) as project:
        add(project, "inventory", GREY[-2:])
        with pytest.raises(InputError, match="within the images") as caught:
            detected(project, examples="inventory")
        assert caught.value.field == "examples"
