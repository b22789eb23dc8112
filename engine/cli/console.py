"""Progress and notices on standard error, and Ctrl+C as Cancel."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.progress import Progress
from engine.text import Stored, tr


class _Console:
    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self.text, self.shown_at, self.width = "", 0.0, 0

    def update(self, fraction: float, text: str) -> None:
        now = time.monotonic()
        if not text or (text == self.text and now - self.shown_at < (0.1 if self.live else 10)):
            return
        self.text, self.shown_at = text, now
        line = f"{fraction:4.0%} {text}"
        self.clear()
        print(line, end="" if self.live else "\n", file=sys.stderr, flush=True)
        self.width = len(line) if self.live else 0

    def notice(self, text: Stored) -> None:
        self.clear()
        print(tr("Note: {notice}", notice=text), file=sys.stderr)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)
            self.width = 0


_console: _Console | None = None


def say(text: str) -> None:
    """Print a result to standard output, clear of the progress line."""
    if _console:
        _console.clear()
    print(text)


def warn(text: str) -> None:
    print("scarpline:", text, file=sys.stderr)


@contextmanager
def console_progress() -> Iterator[Progress]:
    global _console
    _console = _Console()
    progress = Progress(_console.update, _console.notice)
    previous = signal.signal(signal.SIGINT, lambda *_: progress.stop.set())
    try:
        yield progress
    finally:
        signal.signal(signal.SIGINT, previous)
        _console.clear()
