"""The handle through which long work reports progress and learns that it should stop."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TypeVar

from engine.errors import Cancelled
from engine.text import Phrase

T = TypeVar("T")


def _ignore(*_: object) -> None:
    pass


GIVE_WAY: ContextVar[Callable[[], None]] = ContextVar("give_way", default=_ignore)
"""Called at each `check`, even of `SILENT`. The window's workers pause in it while the window is busy."""


@dataclass(frozen=True)
class Progress:
    """A share of one job. `Progress()` reports to nobody. Safe to use from any thread."""

    on_update: Callable[[float, str], None] = _ignore
    on_notice: Callable[[Phrase], None] = _ignore
    on_partial: Callable[[object], None] = _ignore
    stop: threading.Event = field(default_factory=threading.Event)
    start: float = 0.0
    span: float = 1.0
    text: str = ""

    def check(self) -> None:
        """Raise `Cancelled` if the user has asked to stop. Call at least once a second."""
        GIVE_WAY.get()()
        if self.stop.is_set():
            raise Cancelled

    def update(self, fraction: float, text: str = "") -> None:
        self.check()
        self.on_update(self.start + self.span * min(fraction, 1.0), text or self.text)

    def part(self, start: float, end: float, text: str = "") -> Progress:
        """Begin the stretch from `start` to `end` of this work, and return a handle for it."""
        self.update(start, text)
        return replace(
            self, start=self.start + self.span * start, span=self.span * (end - start), text=text or self.text
        )

    def quiet(self) -> Progress:
        """A handle that only cancels, for work that runs beside other work."""
        return replace(self, on_update=_ignore)

    def each(self, things: Collection[T]) -> Iterator[T]:
        for done, thing in enumerate(things):
            self.update(done / len(things))
            yield thing
        self.update(1.0)

    def notice(self, text: Phrase) -> None:
        """Tell the user something. A step's notices are kept with its result."""
        self.on_notice(text)

    def partial(self, result: object) -> None:
        """Hand over a finished piece of the result, for display while the rest runs."""
        self.on_partial(result)


SILENT = Progress()
