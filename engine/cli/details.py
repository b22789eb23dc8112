from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.errors import InputError
from engine.exports import Details
from engine.exports.details import changed_details
from engine.exports.office import LONGEST_SECTION, SECTIONS, layers, save_office_text
from engine.io.files import require_file
from engine.io.printable import one_line
from engine.progress import Progress
from engine.project import Project
from engine.project.items import Credit
from engine.text import tr
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    add_settings(parser, Details)
    for key, title in SECTIONS.items():
        either = parser.add_mutually_exclusive_group()
        about = tr("the text of the section '{title}'; each line is a paragraph", title=title)
        either.add_argument(f"--{key}", metavar="TEXT", help=about)
        either.add_argument(
            f"--{key}-file", type=Path, metavar="FILE", help=tr("the same, from a UTF-8 text file")
        )
    parser.add_argument("--layer", metavar="NAME", help=tr("the layer whose source or date is given"))
    parser.add_argument("--source", metavar="TEXT", help=tr("who made the layer, and at what scale"))
    parser.add_argument(
        "--date", metavar="TEXT", help=tr("when its data were collected, such as 2006 to 2011")
    )


def run(parsed: Namespace, progress: Progress) -> None:
    given = parse_settings(parsed, Details, progress).model_dump(exclude_none=True)
    for key in SECTIONS:
        file = getattr(parsed, f"{key}_file")
        if (text := _read(file) if file else getattr(parsed, key)) is not None:
            given[key] = text
    credit = {key: text for key in Credit.model_fields if (text := getattr(parsed, key)) is not None}
    if bool(credit) != bool(parsed.layer):
        raise InputError(
            tr("A source or date belongs to a layer."), tr("Give --layer together with --source or --date.")
        )
    with open_project(parsed.project, read_only=not (given or credit)) as project:
        if logo := given.get("logo"):
            given["logo"] = changed_details(project, Details(logo=logo))["logo"]
        credits = {parsed.layer: project[parsed.layer].credit.model_copy(update=credit)} if credit else {}
        save_office_text(project, given, credits)
        _show(project)


def _read(file: Path) -> str:
    try:
        with require_file(file).open(encoding="utf-8-sig") as opened:
            if "\0" not in (text := opened.read(10 * LONGEST_SECTION)):
                return text
    except (UnicodeDecodeError, OSError):
        pass
    raise InputError(tr("{path} cannot be read as text.", path=file), tr("Save it as plain text, in UTF-8."))


def _show(project: Project) -> None:
    details, unset = project.manifest.details, tr("not stated")
    labels = {name: setting.label for name, setting in Details.declared().items()} | SECTIONS
    shown = details | ({"logo": tr("yes")} if "logo" in details else {})
    rows = [(str(label), one_line(shown.get(key, unset), 80)) for key, label in labels.items()]
    rows += [
        (item.name, one_line("; ".join(filter(None, (item.credit.source, item.credit.date))) or unset))
        for item in layers(project)
    ]
    width = max(len(label) for label, _ in rows)
    for n, (label, text) in enumerate(rows):
        if n == len(labels):
            say("")
            say(tr("The source and date of each layer:"))
        say(f"{label:{width}}  {text}")
