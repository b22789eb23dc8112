"""Which of a project's inventories count, so that no landslide is ignored and none is taken twice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from engine.project.items import Item

Use = Literal["learned", "mapped", "known"]
"""Each takes in the one before. `mapped` adds those held out for tests, and `known` unreviewed detections."""


def inventories_for(use: Use, inventories: Sequence[Item]) -> list[Item]:
    """A merged or edited inventory stands in for its originals. A filtered one adds nothing to them."""
    by_name = {item.name: item for item in inventories}

    def lineage(item: Item) -> list[Item]:
        found = [item]
        for heir in found:
            found += [by_name[name] for name in heir.supersedes if name in by_name.keys() - _names(found)]
        return found

    def is_excerpt(item: Item) -> bool:
        links = item.recipe.inputs.values() if item.recipe and not item.supersedes else ()
        return any(link.need.kinds == (item.kind,) and link.found.keys() & by_name for link in links)

    whole = [item for item in inventories if not is_excerpt(item)]
    if use != "known":
        vouched = [item for item in whole if any(not older.recipe for older in lineage(item))]
        whole = vouched or whole
    if use == "learned":
        tests = [item for item in inventories if item.held_out]
        barred = {older.name for test in tests for older in lineage(test)}
        whole = [item for item in whole if not barred & _names(lineage(item))]
    replaced = {older.name for item in whole for older in lineage(item)[1:]}
    return [item for item in whole if item.name not in replaced]


def _names(items: Sequence[Item]) -> set[str]:
    return {item.name for item in items}
