from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project
from engine.workflow.registry import describe


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("the scan: JPEG, PNG or TIFF"))
    parser.add_argument(
        "--points",
        type=Path,
        required=True,
        metavar="TABLE",
        help=tr("the control points: column and row on the scan, with x and y, or longitude and latitude"),
    )
    parser.add_argument("--name", help=tr("its name in the project; by default that of the file"))
    parser.add_argument("--replace", action="store_true", help=tr("replace the scanned map of that name"))
    parser.add_argument("--crs", help=tr("the coordinate system of the control points"))
    parser.add_argument("--datum-shift", help=tr("as for 'add'"))


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.imports.options import AddOptions
    from engine.imports.placer import Placer
    from engine.imports.scans import place_scan, read_control_points

    with open_project(parsed.project) as project:
        placer = Placer(project.grid, AddOptions(crs=parsed.crs, datum_shift=parsed.datum_shift), progress)
        points = read_control_points(parsed.points, placer)
        item = place_scan(
            project, parsed.file, points, parsed.name, overwrite=parsed.replace, progress=progress
        )
        if placer.grid != project.grid:
            project.amend(grid=placer.grid)
    words = describe(project, item)
    numbers = (tr("{label}: {value}", label=label, value=value) for label, value in words.numbers)
    say("\n".join([f"{item.name}: {words.verdict}", *numbers]))
