"""Format 1 read as format 2. This happens in memory: the project's next change saves it, as it saves anything."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

from engine.project.items import Item
from engine.text import Phrase
from engine.text.messages import load_phrases

BOOKKEEPING = ("checksums", "spoilt", "edited_elsewhere")


def rename_entries(items: Any) -> None:
    """Before the list is checked: the summary is now called `facts`, and verdicts and numbers are no longer stored."""
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            item["facts"] = item.pop("summary", {})
            item.pop("verdict", None)
            item.pop("numbers", None)


def from_format_1(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """Bookkeeping leaves the facts, and English that is today a phrase becomes that phrase."""
    phrases = _phrases_by_english()
    return tuple(Item.model_validate(_migrated(item, phrases)) for item in items)


def _migrated(item: Item, phrases: Mapping[str, Phrase]) -> dict[str, Any]:
    def worded(text: Any) -> Any:
        return phrases.get(text, text) if isinstance(text, str) else text

    fields = item.model_dump()
    fields |= {key: fields["facts"].pop(key) for key in BOOKKEEPING if key in item.facts}
    fields["origin"] = worded(fields["origin"])
    fields["notices"] = [*map(worded, fields["notices"])]
    for layer in fields["layers"]:
        layer["title"], style = worded(layer["title"]), layer["style"]
        style["ends"] = style["ends"] and [*map(worded, style["ends"])]
        if item.kind != "category":  # Its classes are the user's own.
            for category in style["classes"]:
                category["label"] = worded(category["label"])
    return fields


def _phrases_by_english() -> dict[str, Phrase]:
    english = load_phrases()
    # A phrase that is declared elsewhere would be unknown to a command that does not load its module.
    books = [
        vars(book) for name, book in list(sys.modules.items()) if name.startswith("engine.text.phrases.")
    ]
    keys = {key for book in books for name in book if name.isupper() for key in _keys(book[name])}
    return {
        text: Phrase(key)
        for key, (text, plural) in sorted(english.items(), reverse=True)
        if key in keys and plural is None and "{" not in text
    }


def _keys(declared: object) -> Iterator[str]:
    if isinstance(declared, Phrase):
        yield declared.key
    elif isinstance(declared, dict | tuple | list):
        for part in declared.values() if isinstance(declared, dict) else declared:
            yield from _keys(part)
