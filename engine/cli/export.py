from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say, warn
from engine.cli.options import add_project, add_settings, parse_settings
from engine.errors import InputError, ProjectError
from engine.exports import Details, ExportOptions, export, own_formats
from engine.exports.contents import FORMATS, contents
from engine.exports.details import changed_details
from engine.progress import Progress
from engine.project import Project
from engine.text import ENGLISH, Language, phrase, tr, trn
from engine.text.languages import code_for, load_language
from engine.workflow.opening import open_project

NOT_REMEMBERED = phrase("cli.details_not_remembered", "The details were used, but not saved. {cause}")


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument(
        "name", metavar="NAME", help=tr("an item, or report, site, sheet, atlas, hillshade or handover")
    )
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        metavar="FILE",
        help=tr(
            "its extension sets the format: {formats}; for handover, a folder", formats=" ".join(FORMATS)
        ),
    )
    parser.add_argument("--overwrite", action="store_true", help=tr("replace existing files"))
    parser.add_argument(
        "--language",
        metavar="CODE",
        help=tr(
            "the language of the document: en, es, id or one that you added; by default, that of the commands"
        ),
    )
    add_settings(parser, ExportOptions)
    add_settings(parser, Details)


def run(parsed: Namespace, progress: Progress) -> None:
    project = open_project(parsed.project, read_only=True)
    options = parse_settings(parsed, ExportOptions, progress)
    if parsed.file is None:
        _list_contents(project, parsed.name, options)
        return
    given = parse_settings(parsed, Details, progress)
    details, remembered = changed_details(project, given), project.manifest.details
    project.manifest = project.manifest.model_copy(update={"details": details})
    language = _language(parsed.language, parsed.file)
    written = export(
        project,
        parsed.name,
        parsed.file,
        options,
        overwrite=parsed.overwrite,
        language=language,
        progress=progress,
    )
    if details != remembered:
        _remember(project.folder, given, progress)
    if parsed.name == "handover":
        say(
            trn(
                "Wrote {count} file to {folder}.",
                "Wrote {count} files to {folder}.",
                len(written),
                folder=parsed.file.absolute(),
            )
        )
    elif beside := [path.name for path in written[1:]]:
        say(tr("Wrote {path}, with {others}.", path=written[0], others=beside))
    else:
        say(tr("Wrote {path}.", path=written[0]))


def _language(asked: str | None, file: Path) -> Language | None:
    if asked:
        return load_language(code_for(asked), warn)
    return ENGLISH if file.suffix.lower() == ".csv" else None  # Scripts find its columns by their headings.


def _list_contents(project: Project, name: str, options: ExportOptions) -> None:
    if (formats := own_formats(project, name, options)) is not None:
        remedy = (
            tr("Give a file name, such as {file}.", file=name + formats[0])
            if formats
            else tr("Give the name of a new folder.")
        )
        raise InputError(tr("The export '{name}' needs a file or folder to write to.", name=name), remedy)
    found = list(contents(project, project[name]))
    width = max(len(content.key) for content in found)
    for content in found:
        say(f"{content.key:{width}}  {content.noun}: {content.title} ({' '.join(content.formats)})")


def _remember(folder: Path, given: Details, progress: Progress) -> None:
    try:
        with open_project(folder) as project:
            project.amend(details=changed_details(project, given))
    except ProjectError as error:
        progress.notice(NOT_REMEMBERED(cause=error.cause))
