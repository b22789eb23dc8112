from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--outline", type=Path, metavar="FILE", help=tr("polygons of the area, such as a KML file")
    )
    action.add_argument("--remove", type=int, metavar="NUMBER", help=tr("the override to remove"))
    parser.add_argument("--zone", default="", help=tr("the name of the class to give it"))
    parser.add_argument("--reason", default="", help=tr("the reason; the report lists it"))
    parser.add_argument("--author", default="", help=tr("who decided it"))
    parser.add_argument("--date", help=tr("such as 2025-06-30; by default today"))
    parser.add_argument("--crs", help=tr("the coordinate system of a file that states none"))
    parser.add_argument("--datum-shift", help=tr("as for 'add'"))


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.editing.overrides import add_overrides, listed_overrides, remove_override
    from engine.imports.options import AddOptions
    from engine.imports.placer import Placer
    from engine.imports.shapes import read_shapes

    if parsed.zone and not parsed.outline:
        parsed.parser.error(tr("--zone needs --outline"))
    with open_project(parsed.project) as project:
        if parsed.outline:
            placer = Placer(
                project.grid, AddOptions(crs=parsed.crs, datum_shift=parsed.datum_shift), progress
            )
            shapes = read_shapes(parsed.outline, placer).geometry.to_numpy()
            add_overrides(project, shapes, parsed.zone, parsed.reason, parsed.author, parsed.date)
        elif parsed.remove is not None:
            remove_override(project, parsed.remove)
        lines = [line for _, line, _ in listed_overrides(project)]
    say("\n".join(lines) or tr("No zone is set by hand."))
    if parsed.outline or parsed.remove is not None:
        say(tr("Run 'zoning' or 'update' to apply this change."))
