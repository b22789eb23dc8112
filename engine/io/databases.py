"""SQLite files that are written aside, and thrown away if anything fails."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from engine.progress import Progress

STEPS_UNCHECKED = 100_000


@contextmanager
def scratch_database(path: Path, progress: Progress) -> Iterator[sqlite3.Connection]:
    """A failure is an `OSError`, as with any other file. Cancel stops even one long command."""
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            database.set_progress_handler(progress.stop.is_set, STEPS_UNCHECKED)
            yield database
    except sqlite3.OperationalError as error:
        progress.check()
        full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
        raise OSError(errno.ENOSPC if full else errno.EIO, str(error)) from error
