"""The names that users give to items."""

import unicodedata

from engine.errors import InputError
from engine.text import tr

MAX_LENGTH = 100
# What `export` takes besides the name of an item.
RESERVED = ("report", "sheet", "atlas", "handover")


def checked_name(given: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    if not 0 < len(name) <= MAX_LENGTH or any(
        unicodedata.category(letter) in ("Cc", "Cs") for letter in name
    ):
        raise InputError(
            tr("{name} cannot be a name.", name=repr(given)),
            tr("Use 1 to {most} printable characters.", most=MAX_LENGTH),
            field="name",
        )
    if name in RESERVED:
        raise InputError(
            tr("The name '{name}' is reserved for exports.", name=name),
            tr("Choose another name."),
            field="name",
        )
    return name


def name_taken(name: str) -> InputError:
    return InputError(
        tr("The project already contains another '{name}'.", name=name),
        tr("Choose another name."),
        field="name",
    )
