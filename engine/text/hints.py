"""Sentences that tell the user what to do next in the program. The reader of a report does not get them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SHOWN = ContextVar("hints_shown", default=True)


def hint(sentence: object) -> str:
    return str(sentence) if _SHOWN.get() else ""


@contextmanager
def without_hints() -> Iterator[None]:
    token = _SHOWN.set(False)
    try:
        yield
    finally:
        _SHOWN.reset(token)
