"""argparse's own texts. It asks gettext for them, but Python ships no translations."""

import argparse
import re

from engine.text import ENGLISH, msg
from engine.text.language import current_language

# argparse fills in the values, so each placeholder stands for one of its own.
TEXTS = {
    "usage: ": msg("usage:{rest}", rest=" "),
    "positional arguments": msg("arguments"),
    "options": msg("options"),
    "show this help message and exit": msg("show this help, and exit"),
    "%(prog)s: error: %(message)s\n": msg(
        "{command}: error: {problem}", command="%(prog)s", problem="%(message)s\n"
    ),
    "argument %(argument_name)s: %(message)s": msg(
        "argument {name}: {problem}", name="%(argument_name)s", problem="%(message)s"
    ),
    "the following arguments are required: %s": msg("these arguments are required: {names}", names="%s"),
    "one of the arguments %s is required": msg("one of these arguments is required: {names}", names="%s"),
    "unrecognized arguments: %s": msg("unknown arguments: {names}", names="%s"),
    "not allowed with argument %s": msg("it cannot be used with {name}", name="%s"),
    "ignored explicit argument %r": msg("it takes no value, but was given {value}", value="%r"),
    "expected one argument": msg("it needs one value"),
    "expected at least one argument": msg("it needs at least one value"),
    "invalid %(type)s value: %(value)r": msg("it cannot be {value}", value="%(value)r"),
    "invalid choice: %(value)r (choose from %(choices)s)": msg(
        "it cannot be {value} (choose from {choices})", value="%(value)r", choices="%(choices)s"
    ),
}


def translate_argparse() -> None:
    argparse._ = _translated  # type: ignore[attr-defined]


def _translated(text: str) -> str:
    if text not in TEXTS or current_language() == ENGLISH:
        return text
    said = str(TEXTS[text])
    # A translation's own percent sign must not be taken for a placeholder.
    return re.sub(r"%(?![(sr])", "%%", said) if "%" in text else said
