"""What a person drew or decided is an item without a recipe, which each change replaces whole."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.project import Draft, Item, Need, Project


def first_found(project: Project, need: Need) -> Item | None:
    return next(iter(need.find(project.items)), None)


@contextmanager
def replacing(
    project: Project, earlier: Item | None, name: str, kind: str, about: str | None = None
) -> Iterator[Draft]:
    """The draft that takes the place of `earlier`. Without one, it is called `name` or the like."""
    with project.change() as change:
        yield change.draft(earlier.name if earlier else project.free_name(name), kind, about=about)


def withdraw(project: Project, earlier: Item | None) -> None:
    if earlier:
        project.remove(earlier.name)
