"""Releases 1.0 and 1.1 stored English sentences. Each is read back into the phrase that says the same today.

`resources/format-1-english.json` holds their wording, and never changes when today's English does.
"""

import json
import re
from functools import cache
from string import Formatter
from typing import Any

from engine.text import Phrase, Stored
from resources import FOLDER

NUMBER = r"-?[\d,]+(?:\.\d+)?(?:e[-+]\d+)?"
# Besides the formats of numbers, the wording marks an argument as one of these.
PHRASE, LIST, CLAUSES = "phrase", "list", "clauses"


def as_phrase(text: str) -> Stored:
    """Text that no release wrote, such as a file's name, stays as it is."""
    for pattern, formats, key, fixed in _wordings():
        if found := pattern.fullmatch(text):
            values = {name: _value(part, formats[name]) for name, part in found.groupdict().items()}
            return Phrase(key)(**values, **fixed)
    return text


def _value(text: str, form: str) -> Any:
    if form in (LIST, CLAUSES):
        return [*map(as_phrase, re.split(", | and " if form == LIST else "; ", text))]
    if form in (PHRASE, ""):
        return as_phrase(text) if form else text
    number = float(text.removesuffix("%").replace(",", ""))
    return number / 100 if form.endswith("%") else int(number) if form == "," else number


@cache
def _wordings() -> list[tuple[re.Pattern[str], dict[str, str], str, dict[str, int]]]:
    """In the file's order, which has the most exact first."""
    wordings = []
    for english, (key, *fixed) in json.loads((FOLDER / "format-1-english.json").read_bytes()).items():
        pattern, formats = "", {}
        for literal, name, form, _ in Formatter().parse(english):
            pattern += re.escape(literal)
            if name:
                formats[name] = form or ""
                pattern += f"(?P<{name}>{'.+?' if form in (PHRASE, LIST, CLAUSES, '') else NUMBER + '%?'})"
        wordings.append((re.compile(pattern), formats, key, dict(*fixed)))
    return wordings
