"""Which of a project's inventories count, so that no landslide is ignored and none is taken twice."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeVar

Use = Literal["learned", "mapped", "known"]
"""Each takes in the one before. `mapped` adds those held out for tests, and `known` unreviewed detections."""


class Descended(Protocol):
    """What an item tells of where it came from."""

    @property
    def name(self) -> str: ...
    @property
    def recipe(self) -> object: ...
    @property
    def supersedes(self) -> tuple[str, ...]: ...
    @property
    def excerpt_of(self) -> set[str]: ...
    @property
    def held_out(self) -> bool: ...


D = TypeVar("D", bound=Descended)


def inventories_for(use: Use, inventories: Sequence[D]) -> list[D]:
    """A merged or edited inventory stands in for its originals. A filtered one adds nothing to them."""
    by_name = {item.name: item for item in inventories}

    def lineage(item: D) -> list[D]:
        found = [item]
        for heir in found:
            found += [by_name[name] for name in heir.supersedes if name in by_name.keys() - _names(found)]
        return found

    whole = [item for item in inventories if not item.excerpt_of & by_name.keys()]
    if use != "known":
        vouched = [item for item in whole if any(not older.recipe for older in lineage(item))]
        whole = vouched or whole
    if use == "learned":
        tests = [item for item in inventories if item.held_out]
        barred = {older.name for test in tests for older in lineage(test)}
        whole = [item for item in whole if not barred & _names(lineage(item))]
    replaced = {older.name for item in whole for older in lineage(item)[1:]}
    return [item for item in whole if item.name not in replaced]


def _names(items: Sequence[Descended]) -> set[str]:
    return {item.name for item in items}
