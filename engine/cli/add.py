from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.imports.add import add_file
from engine.imports.options import ROLES, AddOptions
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project
from engine.workflow.registry import describe


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument(
        "role",
        choices=ROLES,
        metavar="ROLE",
        help=tr("what the file contains: {roles}", roles=", ".join(ROLES)),
    )
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help=tr("the file, or its tiles or bands")
    )
    add_settings(parser, AddOptions)


def run(parsed: Namespace, progress: Progress) -> None:
    options = parse_settings(parsed, AddOptions, progress)
    with open_project(parsed.project) as project:
        item = add_file(project, parsed.role, parsed.files, options, progress)
    say(f"{item.name}: {describe(project, item).verdict}")
