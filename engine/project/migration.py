"""Format 1 read as format 2. This happens in memory: the project's next change saves it, as it saves anything."""

from typing import Any

from pydantic import TypeAdapter

from engine.project.earlier_english import as_phrase
from engine.project.items import Item
from engine.text import Stored

BOOKKEEPING = ("checksums", "spoilt", "edited_elsewhere")


def rename_entries(items: Any) -> None:
    """Before the list is checked: the summary is now called `facts`, and verdicts and numbers are no longer stored."""
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            item["facts"] = item.pop("summary", {})
            item.pop("verdict", None)
            item.pop("numbers", None)


def from_format_1(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """Bookkeeping leaves the facts, and stored English becomes phrases."""
    return tuple(Item.model_validate(_migrated(item)) for item in items)


def _migrated(item: Item) -> dict[str, Any]:
    def worded(text: Any) -> Any:
        return as_phrase(text) if isinstance(text, str) else text

    fields = item.model_dump()
    fields |= {key: fields["facts"].pop(key) for key in BOOKKEEPING if key in item.facts}
    for zone in fields["facts"].get("zones", ()) if item.kind == "map" else ():
        zone["label"] = _stored(zone["label"])
    for by_zone in fields["facts"].get("maps", {}).values() if item.kind == "exposure" else ():
        by_zone |= {key: [*map(_stored, by_zone[key])] for key in ("exposed", "highly_exposed")}
        for zone in by_zone["zones"]:
            zone["zone"] = _stored(zone["zone"])
    fields["origin"] = worded(fields["origin"])
    fields["notices"] = [*map(worded, fields["notices"])]
    for layer in fields["layers"]:
        layer["title"], style = worded(layer["title"]), layer["style"]
        style["ends"] = style["ends"] and [*map(worded, style["ends"])]
        if item.kind != "category":  # Its classes are the user's own.
            for category in style["classes"]:
                category["label"] = worded(category["label"])
    return fields


def _stored(text: str) -> Any:
    """As facts hold it."""
    return TypeAdapter(Stored).dump_python(as_phrase(text), mode="json")
