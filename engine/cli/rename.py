from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project
from engine.workflow.renaming import rename


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", metavar="NAME", help=tr("the item to rename"))
    parser.add_argument("new_name", metavar="NEW_NAME", help=tr("its new name"))


def run(parsed: Namespace, progress: Progress) -> None:
    with open_project(parsed.project) as project:
        item = rename(project, parsed.name, parsed.new_name)
    say(tr("'{old}' is now called '{new}'.", old=parsed.name, new=item.name))
