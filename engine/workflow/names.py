"""The names that users give to items."""

import unicodedata

from engine.errors import InputError

MAX_LENGTH = 100
# What `export` takes besides the name of an item.
RESERVED = ("report", "sheet", "handover")


def checked_name(given: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    if not 0 < len(name) <= MAX_LENGTH or any(
        unicodedata.category(letter) in ("Cc", "Cs") for letter in name
    ):
        raise InputError(
            f"{given!r} cannot be a name.", f"Use 1 to {MAX_LENGTH} printable characters.", field="name"
        )
    if name in RESERVED:
        raise InputError(f"The name '{name}' is kept for exports.", "Choose another name.", field="name")
    return name


def name_taken(name: str) -> InputError:
    return InputError(f"The project already holds another '{name}'.", "Choose another name.", field="name")
