from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project
from engine.workflow.runner import update


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)


def run(parsed: Namespace, progress: Progress) -> None:
    with open_project(parsed.project) as project:
        remade = update(project, progress)
    say(tr("Updated: {names}.", names=remade) if remade else tr("Everything is up to date."))
