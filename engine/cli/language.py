from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say, warn
from engine.progress import Progress
from engine.text import speaking, tr
from engine.text.languages import (
    SYSTEM,
    code_for,
    language_codes,
    language_name,
    load_language,
    own_folder,
    remember_choice,
)


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    parser.add_argument(
        "code",
        nargs="?",
        metavar="CODE",
        help=tr("such as en, es or id, or system to follow the system; leave it out to list the languages"),
    )


def run(parsed: Namespace, progress: Progress) -> None:
    if parsed.code is None:
        for code in language_codes():
            say(f"{code:6} {language_name(code)}")
        say(tr("Your own translations go in {folder}.", folder=own_folder()))
        return
    code = code_for(parsed.code)
    remember_choice(SYSTEM if parsed.code == SYSTEM else code)
    with speaking(load_language(code, warn)):
        say(tr("The window and the commands now use this language: {name}.", name=language_name(code)))
