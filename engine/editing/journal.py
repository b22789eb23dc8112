"""An inventory's history, in a file beside it that only grows.

It is written before the edit. Should a kill part the two, a merge asks about that landslide.
"""

import getpass
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from engine.inventory.history import EditEntry

JOURNAL_FILE = "history.jsonl"
# The window waits for as long as one line takes to write or read.
ENTRIES_A_LINE = 1000


class _Line(BaseModel):
    entries: Sequence[EditEntry] = ()
    withdrawn: Sequence[tuple[str, int]] = ()
    """The entries of a merge that was undone."""


def default_author() -> str:
    """The name of the computer's account, if it has one."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


class Journal:
    def __init__(self, folder: Path) -> None:
        self._path = folder / JOURNAL_FILE
        self.entries: dict[tuple[str, int], EditEntry] = {}
        """By their marks, in the order in which they came to this copy."""
        self.latest: dict[int, EditEntry] = {}
        """By the landslides' ids."""
        for text in self._lines():
            with suppress(ValidationError):  # cut short by a kill
                self._take(_Line.model_validate_json(text))

    def key(self, id_: int) -> str:
        return self.latest[id_].key if id_ in self.latest else str(id_)

    @contextmanager
    def adding(self, entries: Sequence[EditEntry], withdrawn: Sequence[EditEntry]) -> Iterator[None]:
        """Around the writing of an edit. If that fails, the history stays as it was."""
        if not entries and not withdrawn:
            yield
            return
        lines = [_Line(withdrawn=[entry.mark for entry in withdrawn])] * bool(withdrawn)
        lines += [
            _Line(entries=entries[n : n + ENTRIES_A_LINE]) for n in range(0, len(entries), ENTRIES_A_LINE)
        ]
        size = self._path.stat().st_size if self._path.exists() else 0
        try:
            with self._path.open("ab") as file:
                for line in lines:
                    file.write(b"\n" + line.model_dump_json(exclude_defaults=True).encode())
                file.flush()
                os.fsync(file.fileno())
            yield
        except BaseException:
            with suppress(OSError):
                if size:
                    os.truncate(self._path, size)
                else:
                    self._path.unlink()
            raise
        for line in lines:
            self._take(line)

    def _lines(self) -> list[bytes]:
        return self._path.read_bytes().splitlines() if self._path.is_file() else []

    def _take(self, line: _Line) -> None:
        for mark in line.withdrawn:
            self.entries.pop(mark, None)
        self.entries |= {entry.mark: entry for entry in line.entries}
        if line.withdrawn:
            self.latest = {}
        news = self.entries.values() if line.withdrawn else line.entries
        self.latest |= {entry.id: entry for entry in news if entry.id is not None}
