from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, given_settings
from engine.errors import InputError, ProjectError
from engine.exports import Details, ExportOptions, export
from engine.exports.contents import FORMATS, contents
from engine.exports.details import changed_details
from engine.progress import Progress
from engine.project import Project
from engine.workflow.names import RESERVED


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", metavar="NAME", help="an item, or report, sheet or handover")
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        metavar="FILE",
        help=f"its extension picks the format: {' '.join(FORMATS)}; for handover, a folder",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace what is there")
    add_settings(parser, ExportOptions)
    add_settings(parser, Details)


def run(parsed: Namespace, progress: Progress) -> None:
    project = Project.open(parsed.project, read_only=True)
    if parsed.file is None:
        _list_contents(project, parsed.name)
        return
    options = ExportOptions.parse(given_settings(parsed, ExportOptions))
    given = Details.parse(given_settings(parsed, Details))
    details, remembered = changed_details(project, given), project.manifest.details
    project.manifest = project.manifest.model_copy(update={"details": details})
    written = export(
        project, parsed.name, parsed.file, options, overwrite=parsed.overwrite, progress=progress
    )
    if details != remembered:
        _remember(project.folder, given, progress)
    if parsed.name == "handover":
        say(f"Wrote {len(written)} files to {parsed.file.absolute()}.")
    else:
        beside = ", ".join(path.name for path in written[1:])
        say(f"Wrote {written[0]}{f', with {beside}' if beside else ''}.")


def _list_contents(project: Project, name: str) -> None:
    if name in RESERVED:
        example = {"report": "report.pdf", "sheet": "sheet.pdf"}.get(name, "a new folder")
        raise InputError(f"The {name} needs a place to go.", f"Name one, such as {example}.")
    found = list(contents(project, project[name]))
    width = max(len(content.key) for content in found)
    for content in found:
        say(f"{content.key:{width}}  {content.noun}: {content.title} ({' '.join(content.formats)})")


def _remember(folder: Path, given: Details, progress: Progress) -> None:
    try:
        with Project.open(folder) as project:
            project.amend(details=changed_details(project, given))
    except ProjectError as error:
        progress.notice(f"The details were used, but not remembered. {error.cause}")
