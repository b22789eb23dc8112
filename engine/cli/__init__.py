"""The command line. Each command is a module with `configure(parser, arguments)` and `run(parsed, progress)`."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from engine import __version__
from engine.cli.console import console_progress, warn
from engine.cli.parser_texts import translate_argparse
from engine.errors import Cancelled, ScarplineError
from engine.log import log_failure
from engine.text import msg, set_language, tr
from engine.text.languages import load_language, wanted_choice

COMMANDS = {
    "new": msg("Start a project from a DEM."),
    "add": msg("Add landslides, a factor, an image or other data."),
    "place": msg("Add a scanned map, placed by control points."),
    "columns": msg("Show or change which columns of an inventory hold the event date and the type."),
    "movement": msg("State which landslides are slides, flows or falls, or show what is proposed."),
    "merge": msg("Merge a colleague's edits from a copy of an inventory, or undo that merge."),
    "run": msg("Run a step, and first make the results that it needs."),
    "apply": msg("Map with a model that was trained in another project."),
    "use": msg("Train the model of one of the study's workflows."),
    "override": msg("Set the zone of an area by hand, or list or remove these overrides."),
    "update": msg("Update every result that is out of date."),
    "show": msg("List a project, or show one of its items."),
    "factor": msg("Show the area of each class of a factor, and the landslides in it."),
    "details": msg("Show or set the report's number, your own sections, and the source of each layer."),
    "export": msg("Write an item, the map sheet or the report to a file."),
    "rename": msg("Give an item another name."),
    "style": msg("Change how a layer is drawn, in the window and in exports."),
    "remove": msg("Remove an item from a project."),
    "language": msg("List the languages, or choose the one that the window and the commands use."),
    "translate": msg("Write a .po file, in which you can correct a translation or add a language."),
    "demo": msg("Make the synthetic example, with its map and report."),
    "self-test": msg("Check this installation: run a small analysis, and open the window once."),
}
# How the self-test starts the window.
INSPECT_WINDOW = "--inspect-window"
BAD_INPUT, INTERRUPTED = 2, 130


def is_command(arguments: Sequence[str]) -> bool:
    """The window takes nothing, the example or a path that exists. Anything else is a command, if a mistyped one."""
    if len(arguments) != 1:
        return bool(arguments)
    return arguments[0] in COMMANDS or not (arguments[0] == "--example" or Path(arguments[0]).exists())


def build_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command in `arguments` gets its options, so that no other's libraries load."""
    parser = argparse.ArgumentParser(
        "scarpline",
        description=tr("Landslide inventories and validated susceptibility maps."),
        epilog=tr(
            "'scarpline [PROJECT]' opens the window, and 'scarpline --example' opens it with the example."
        ),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"Scarpline {__version__}",
        help=tr("show the version, and exit"),
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, about in COMMANDS.items():
        command = commands.add_parser(name, help=str(about), description=str(about), allow_abbrev=False)
        if list(arguments[:1]) == [name]:
            # So that -752,-358,-179 is a value and no option, as it is from Python 3.14 on.
            command._negative_number_matcher = re.compile(r"-\.?\d")
            module = import_module(f"engine.cli.{name.replace('-', '_')}")
            module.configure(command, arguments[1:])
            command.set_defaults(handler=module.run, parser=command)
    return parser


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    set_language(load_language(wanted_choice(), warn))
    translate_argparse()
    parsed = build_parser(arguments).parse_args(arguments)
    try:
        with console_progress() as progress:
            return parsed.handler(parsed, progress) or 0
    except ScarplineError as error:
        from engine.workflow.settings import option_for  # loads pydantic, which the window starts without

        option = option_for(error.field or "")
        hint = f" ({option})" if error.field and f"[{option}" in parsed.parser.format_usage() else ""
        print(f"scarpline: {error}{hint}", file=sys.stderr)
        return BAD_INPUT
    except Cancelled:
        print("scarpline:", tr("stopped. Finished results are kept."), file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        return 0
    except Exception as error:  # noqa: BLE001  No traceback reaches the user.
        print(
            "scarpline:",
            tr(
                "an unexpected error ({error}). The details are in {path}",
                error=repr(error),
                path=log_failure(error),
            ),
            file=sys.stderr,
        )
        return 1
