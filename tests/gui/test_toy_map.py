"""A map step of twenty lines gets all that a model's map gets, with no edit outside its module and the registry."""

import re
import shutil
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

from engine.exports import export
from engine.exports.report import compose
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.maps.why import Explainer
from engine.progress import SILENT
from engine.project.staleness import inputs_behind
from engine.report import pictures
from engine.report.content import Alert, Heading
from engine.workflow import registry
from engine.workflow.kinds import TEST
from engine.workflow.opening import open_project as opened
from engine.workflow.registry import describe
from engine.workflow.runner import run_step, update
from gui.site.panel import SitePanel
from tests import toy_map
from tests.engine.exports.reading import pdf_pages
from tests.files import shapes_file
from tests.gui.driving import click_map, panel, settle, texts

FITTED = re.compile(r"(?<!elevation )\bmodel|fitted|trained|(map|it) (was )?learned", re.IGNORECASE)
FAILED = "Do not base decisions on this map"


@pytest.fixture(scope="module", autouse=True)
def registered():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.STEP_MODULES, "steep", toy_map.__name__)
        patch.setattr(
            pictures, "rendered", lambda *_: Image.new("RGB", (1, 1))
        )  # The report's pictures take most of its time.
        yield


@pytest.fixture(scope="module")
def folder(registered, example_folder, tmp_path_factory):
    folder = shutil.copytree(example_folder, tmp_path_factory.mktemp("toy") / "toy")
    with opened(folder) as project:
        run_step(project, "steep", {"worst": 60})
        run_step(project, "reach")
        run_step(project, "exposure")
    return folder


@pytest.fixture
def project(folder, tmp_path):
    with opened(shutil.copytree(folder, tmp_path / "toy")) as project:
        yield project


def hold_out(project, name, cells):
    """Landslides on some of these cells, away from the mapped ones."""
    rows, columns = np.nonzero(cells & (read_raster(project.path(project["steep"], "landslides.tif")) == 0))
    chosen = np.random.default_rng(0).choice(len(rows), 200, replace=False)
    points = shapely.points(*project.grid.centres(rows[chosen], columns[chosen]))
    path = shapes_file(project.folder.with_name(f"{name}.gpkg"), list(points), project.grid.crs)
    add_file(project, "inventory", path, AddOptions(name=name))
    return TEST.read(
        run_step(project, "test", {"inventory": name, "map": "steep"}, name=f"test of {name}")[0]
    )


def slope_of(project):
    return read_raster(project.path(project["slope"]))


def test_the_manual_shows_this_very_module():
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    assert f"```python\n{Path(toy_map.__file__).read_text('utf-8')}```" in page


def test_it_gets_a_test_a_reach_exposure_and_a_sheet_and_none_speaks_of_fitting(project, tmp_path):
    assert hold_out(project, "later", slope_of(project) > 35).auroc > 0.8
    update(project)
    for name in ("reach", "exposure"):
        assert "steep" in inputs_behind(project.items, name)
    assert "Do not base" not in describe(project, project["steep"]).verdict
    sheet = pdf_pages(export(project, "sheet", tmp_path / "sheet.pdf")[0])[0]
    assert "Landslide zoning" in sheet and "Moderate" in sheet
    said = [sheet, compose(project, SILENT).text]
    said += [str(astuple(describe(project, item))) for item in project.items]
    claims = [sentence for text in said for sentence in text.split(". ") if FITTED.search(sentence)]
    assert not claims, "\n".join(claims)


def test_why_answers_in_the_engine_and_in_the_window(open_project, folder, tmp_path):
    ws = open_project(shutil.copytree(folder, tmp_path / "toy"))
    project, slope = ws.project, slope_of(ws.project)
    zones = read_raster(project.path(project["steep"], "zones.tif"))
    row, column = np.argwhere(zones[60:130, 90:150] == 3)[0] + (60, 90)
    place = project.grid.centres(row, column)
    answer = Explainer.of(project, project["steep"]).at(*place)
    assert answer.value == pytest.approx(slope[row, column] / 60)
    why = panel(ws, "map", SitePanel, "why")
    click_map(ws, *place)
    settle(ws)
    assert f"Moderate: the value is {answer.value:.2f}." == str(answer)
    assert why.cell.value == pytest.approx(answer.value) and "Zone: " in texts(why)


def test_a_failed_test_warns_on_it_and_its_results_and_not_on_a_models_map(project, tmp_path):
    assert hold_out(project, "gentle", (slope_of(project) > 8) & (slope_of(project) < 20)).skill.has_failed
    update(project)
    for name in ("steep", "reach", "exposure"):
        assert FAILED in describe(project, project[name]).warnings[0]
    assert FAILED in pdf_pages(export(project, "sheet", tmp_path / "sheet.pdf")[0])[0]

    run_step(project, "train", {"learner": "logistic", "folds": 3, "factors": ["slope", "geology"]})
    run_step(project, "map")
    blocks = compose(project, SILENT).blocks
    after = {
        name: blocks[blocks.index(Heading(f"Where slopes may fail: {name}", 2)) + 1]
        for name in ("steep", "susceptibility")
    }
    assert isinstance(after["steep"], Alert) and FAILED in after["steep"].text
    assert "'gentle'" not in after["susceptibility"].text
