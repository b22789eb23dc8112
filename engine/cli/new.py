from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.io.crs import LOCAL
from engine.progress import Progress
from engine.text import tr
from engine.workflow.registry import describe


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument(
        "--dem",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help=tr("the DEM, or its tiles"),
    )
    add_settings(parser, DemOptions)


def run(parsed: Namespace, progress: Progress) -> None:
    options = parse_settings(parsed, DemOptions, progress, crs=LOCAL)
    with create_project(parsed.project, parsed.dem, options, progress) as project:
        say(describe(project, project["dem"]).verdict)
