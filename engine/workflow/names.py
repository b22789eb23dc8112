"""The names that users give to items."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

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


def name_for_files(role: str, stems: Sequence[str]) -> str:
    """For files that become one item: `slides 2011-2021` for slides_2011 to slides_2021."""
    if len(set(stems)) == 1:
        return stems[0]
    words = zip(*(re.findall(r"[^\W\d_]+|\d+", stem) for stem in stems), strict=False)
    shared = " ".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, words))
    years = [re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", stem) for stem in stems]
    first, last = (
        pick(year for found in years for year in found) if all(years) else "" for pick in (min, max)
    )
    if first != last:
        return f"{shared or role} {first}-{last}"
    return shared or f"{stems[0]} and others"


def name_taken(name: str) -> InputError:
    return InputError(
        tr("The project already contains another '{name}'.", name=name),
        tr("Choose another name."),
        field="name",
    )
