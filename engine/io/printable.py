"""Users' text made fit for the formats that limit it."""

import re
from collections.abc import Sequence
from itertools import count

from engine.text import shortened

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\s.!#%]+')
DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def printable(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def one_line(text: object, limit: int | None = None) -> str:
    line = " ".join(printable(str(text)).split())
    return line if limit is None else shortened(line, limit)


def file_stem(name: str) -> str:
    """A name that every system takes for a file's."""
    stem = NOT_IN_NAMES.sub("-", one_line(name)).strip("-") or "item"
    return f"{stem}-1" if DEVICES.fullmatch(stem) else stem


def distinct(names: Sequence[str], most_bytes: int) -> list[str]:
    """Shorten names so that no two are alike in any case. Those that fit have first claim on themselves."""

    def cut(name: str, ending: str) -> str:
        return name.encode()[: most_bytes - len(ending)].decode(errors="ignore") + ending

    short, taken = list(names), set()
    for n in sorted(range(len(names)), key=lambda n: len(names[n].encode()) > most_bytes):
        candidates = (cut(names[n], f"_{number}" if number > 1 else "") for number in count(1))
        short[n] = next(name for name in candidates if name.casefold() not in taken)
        taken.add(short[n].casefold())
    return short
