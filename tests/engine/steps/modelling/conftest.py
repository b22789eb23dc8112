import shutil

import pytest

from engine.example.project import create_example
from engine.project import Project
from engine.workflow.runner import run_step


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """The small example with its terrain and parts."""
    folder = tmp_path_factory.mktemp("modelling") / "example"
    with create_example(folder, small=True) as project:
        for step in ("terrain", "separate"):
            run_step(project, step)
    return folder


@pytest.fixture
def project(prepared, tmp_path):
    with Project.open(shutil.copytree(prepared, tmp_path / "example")) as opened:
        yield opened
