import shutil

from engine.example.project import create_example
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import train


def zoned_copy(tmp_path_factory, folder):
    """The small example with its zoning, made once in each process."""
    made = tmp_path_factory.getbasetemp() / "zoned-for-sites"
    if not made.exists():
        with create_example(made, small=True) as project:
            train(project)
            run_step(project, "zoning")
    return shutil.copytree(made, folder)
