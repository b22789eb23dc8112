from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.progress import Progress
from engine.text import tr
from engine.text.languages import write_starting_file


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    parser.add_argument("code", metavar="CODE", help=tr("the code of the language, such as es, ne or pt_BR"))
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        metavar="FILE",
        help=tr("the .po file to write; by default, in the folder of your own translations"),
    )


def run(parsed: Namespace, progress: Progress) -> None:
    say(tr("Wrote {path}.", path=write_starting_file(parsed.code, parsed.file)))
