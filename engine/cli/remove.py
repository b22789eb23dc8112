from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.project import Project
from engine.text import tr


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", metavar="NAME", help=tr("the item to delete, with its files"))


def run(parsed: Namespace, progress: Progress) -> None:
    # Unchecked, so that an item whose record is damaged can be removed.
    with Project.open(parsed.project) as project:
        project.remove(parsed.name)
    say(tr("Removed {name}.", name=parsed.name))
