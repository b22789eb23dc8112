"""The goals for the score, on a real inventory and on the same outlines with nothing to learn."""

import numpy as np
import pytest
import shapely

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_shapes, outlines, train
from tests.real_data import data_set


@pytest.fixture(scope="module")
def balakot(tmp_path_factory):
    data = data_set("pakistan-balakot")
    with create_project(tmp_path_factory.mktemp("balakot") / "project", data / "AW3D30.tif") as project:
        add_file(project, "inventory", data / "landslides.shp")
        for role, file in (
            ("category", "Geology.tif"),
            ("category", "Landcover.tif"),
            ("distance", "Confirmed_faults.shp"),
        ):
            add_file(project, role, data / file, AddOptions())
        yield project


def test_later_landslides_are_foreseen(balakot):
    summary = run_step(balakot, "test", {"date_field": "Year_obs", "until": "2006"})[0].facts
    assert summary["landslides"] == 982
    assert summary["auroc"] >= 0.756  # what the smooth forest scores


def test_the_spatial_score_is_near_the_baseline(balakot):
    summary = train(balakot, trees=100, folds=10).facts
    assert summary["auroc"] == pytest.approx(0.81, abs=0.02)
    assert summary["suspect_factors"] == []


def test_scattered_outlines_score_as_chance_but_fool_the_published_protocol(balakot):
    shapes, bounds = outlines(balakot).geometry.to_numpy(), np.array(balakot.grid.bounds)
    shifts = np.random.default_rng(0).uniform(bounds[:2], bounds[2:], (len(shapes), 2))
    shifts -= shapely.get_coordinates(shapely.centroid(shapes))
    corners, owners = shapely.get_coordinates(shapes, return_index=True)
    add_shapes(balakot, "inventory", "scattered", shapely.set_coordinates(shapes, corners + shifts[owners]))
    plain = train(balakot, name="plain", inventory="scattered", folds=10)
    assert 0.44 <= plain.facts["auroc"] <= 0.56
    trap = train(
        balakot, name="trap", inventory="scattered", sampling="random-10", protocol="published"
    ).facts
    assert 0.44 <= trap["auroc"] <= 0.56
    assert trap["auroc_published"] >= 0.85
    assert "is not clearly better than guessing" in describe(balakot, plain).verdict
