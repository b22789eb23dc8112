from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.cli.show import as_text
from engine.errors import InputError
from engine.progress import Progress
from engine.project import Need
from engine.text import tr
from engine.workflow.kinds import STUDY
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument(
        "workflow",
        nargs="?",
        metavar="WORKFLOW",
        help=tr("such as random-3_spatial-tuning; by default the best"),
    )
    parser.add_argument("--study", metavar="NAME", help=tr("by default the latest"))


def run(parsed: Namespace, progress: Progress) -> None:
    from engine.steps.compare.use import use_workflow  # slow to load, and --help does without

    with open_project(parsed.project) as project:
        found = Need(kinds=(STUDY.name,), name=parsed.study).find(project.items)
        if not found:
            cause = (
                tr("The project has no study named '{name}'.", name=parsed.study)
                if parsed.study
                else tr("The project has no study.")
            )
            raise InputError(cause, tr("Run the step 'compare' first."))
        say(as_text(project, use_workflow(project, found[0], parsed.workflow, progress)))
