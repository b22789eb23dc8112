import shutil

import pytest

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.project import Project
from tests.engine.exports.plain import make_plain
from tests.files import heights, raster_file, shapes_file, square


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    return make_plain(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    dem = raster_file(folder / "dem.tif", heights(), crs=None)
    with create_project(folder / "local", dem, DemOptions(crs="local")) as project:
        add_file(project, "inventory", shapes_file(folder / "slides.gpkg", [square(100, 100)], None))
    return folder / "local"


@pytest.fixture
def own(plain, tmp_path):
    """A copy that a test may change, open for writing."""
    with Project.open(shutil.copytree(plain, tmp_path / "own")) as project:
        yield project


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    from main import main

    folder = tmp_path_factory.mktemp("demo") / "demo"
    assert main(["demo", str(folder), "--small"]) == 0
    return folder
