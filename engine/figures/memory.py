"""What several maps of one document need is read or worked out once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_kept: ContextVar[dict[Hashable, Any] | None] = ContextVar("kept", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Files must not change meanwhile."""
    kept = _kept.get()
    before = _kept.set({} if kept is None else kept)
    try:
        yield
    finally:
        _kept.reset(before)


def remembered(key: Hashable, make: Callable[[], T]) -> T:
    """Leave it unchanged, since others get the same object."""
    if (kept := _kept.get()) is None:
        return make()
    if key not in kept:
        kept[key] = make()
    return kept[key]
