"""The release in which each step last began to give other results. Older results are out of date."""

import re

from engine.project.items import Item

METHOD_CHANGED_IN = {
    "terrain": "1.2.0",
    "detect": "1.2.0",
    "combine": "1.2.0",
    "check": "1.2.0",
    "describe": "1.2.0",
    "separate": "1.2.0",
    "separation-study": "1.2.0",
    "train": "1.2.0",
    "compare": "1.2.0",
    "map": "1.2.0",
    "test": "1.2.0",
    "reach": "1.2.0",
    "exposure": "1.2.0",
}
"""A step that is not listed has never changed."""


def has_old_method(item: Item) -> bool:
    """A result that a person has edited in a GIS is their work, and no new release is a cause to replace it."""
    if item.recipe is None or item.edited_elsewhere:
        return False
    return _release(item.version) < _release(METHOD_CHANGED_IN.get(item.recipe.step, ""))


def made_before_1_2(item: Item) -> bool:
    """Such a result ranked level ground too, gave mapped landslides no zone of their own, and stored every notice."""
    return _release(item.version) < [1, 2]


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", version)[:3]]
