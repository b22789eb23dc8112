"""Projects saved by earlier releases open whole. Their archives are never remade."""

import tarfile

import numpy as np
import pytest

from engine.editing.corrections import read_corrections
from engine.editing.decisions import read_decisions
from engine.exports import export
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.project.manifest import FORMAT
from engine.workflow.registry import get_step, present
from engine.workflow.runner import run_step
from tests.saved_project import SAVED


@pytest.fixture(params=range(1, FORMAT + 1))
def saved(request, tmp_path):
    with tarfile.open(SAVED / f"format-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path / "saved", filter="data")
    with Project.open(tmp_path / "saved") as project:
        yield project


def test_everything_is_there_and_current(saved, tmp_path):
    assert saved.stale() == {}
    assert {"parts", "model", "study", "susceptibility", "test", "reach", "exposure"} <= {
        item.name for item in saved.items
    }
    for item in saved.items:
        for layer in item.layers:
            path = saved.path(item, layer.file)
            assert read_raster(path).size if layer.is_raster else read_vectors(path).crs == saved.grid.crs
        if item.recipe:
            get_step(item.recipe.step).settings.parse(item.recipe.settings)
            assert all(part.title for part in present(saved, item))
    assert export(saved, "sheet", tmp_path / "sheet.pdf")[0].stat().st_size


def test_what_a_person_did_is_kept(saved):
    assert read_vectors(saved.path(saved["inventory"]))["notes"][0] == "Трещина above the road"
    assert [id_ for id_, _ in read_corrections(saved, "inventory")] == [2]
    assert read_decisions(saved, "after")["accepted"].tolist() == [True, False]
    assert saved.manifest.details == {"office": "Synthetic survey"}


def test_the_stored_model_gives_the_stored_map(saved):
    again = run_step(saved, "map", {"model": "model"}, name="again")[0]
    np.testing.assert_allclose(
        read_raster(saved.path(again)), read_raster(saved.path(saved["susceptibility"])), atol=1e-6
    )
