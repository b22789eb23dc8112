from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project
from engine.cli.show import as_text
from engine.progress import Progress
from engine.steps.map.transfer import apply_model
from engine.text import tr
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("source", type=Path, metavar="OTHER", help=tr("the project that contains the model"))
    parser.add_argument("--model", help=tr("which of its models; by default the latest"))
    parser.add_argument("--name", help=tr("what to call the model here"))


def run(parsed: Namespace, progress: Progress) -> None:
    with open_project(parsed.project) as project:
        say(as_text(project, apply_model(project, parsed.source, parsed.model, parsed.name, progress)))
