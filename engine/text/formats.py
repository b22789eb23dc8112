"""Lists, numbers, dates and long labels, put the same way everywhere."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from engine.text.language import current_language
from engine.text.messages import Phrase, Stored, Words, fill, phrase, tr

MORE = phrase("text.more", "{count:,} more", "{count:,} more")
QUOTED = phrase("text.quoted", "'{name}'")
IDS = phrase("text.ids", "id {ids}", "ids {ids}")


def number(value: float, spec: str = ",") -> str:
    """As `format`, with the reader's marks."""
    return fill("{value:" + spec + "}", (), {"value": value})


def day(value: date) -> str:
    from babel.dates import format_date

    return format_date(value, "long", current_language().locale)


def abridged(things: Sequence[Any], most: int | None) -> tuple[Any, ...]:
    """For a list in a sentence. Past `most`, the others are counted."""
    shown = tuple(things[:most])
    return (*shown, MORE(count=more)) if (more := len(things) - len(shown)) else shown


def quoted(names: Iterable[Stored], most: int | None = None) -> tuple[Phrase, ...]:
    return abridged([QUOTED(name=name) for name in names], most)


def listed(words: Sequence[Words], most: int | None = None, last: str = "and") -> str:
    """As in 'a, b and c'; with `last` as "or", 'a, b or c'."""
    return fill("{words:" + last + "}", (), {"words": abridged(words, most)})


def listed_ids(ids: Sequence[object]) -> Phrase:
    return IDS(count=len(ids), ids=abridged([str(id_) for id_ in ids], 12))


def sentences(*said: Words | None) -> str:
    """Whole sentences as a paragraph, leaving out the empty ones."""
    return " ".join(str(sentence) for sentence in said if sentence)


def quantity(value: float, unit: str) -> str:
    """To about three digits."""
    digits = number(value, ",.0f" if abs(value) >= 100 else ".3g")
    if unit == "1/m":
        return tr("{number} per m", number=digits)
    return digits + unit if unit == "°" else f"{digits} {unit}".strip()


def shortened(text: Words, length: int = 34) -> str:
    text = str(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
