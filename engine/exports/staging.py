"""The hidden folder beside an export's destination, and how its files change places with the old ones.

What it holds always tells how far an export came, so a later one can clear up after a kill or a lost drive.
"""

import json
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from engine.progress import Progress
from engine.project.safe_writes import move, replace_file
from engine.text.phrases.files import OLD_FILES_KEPT, OLD_FILES_RESTORED

PREFIX = ".scarpline-"
LOCK, MADE, OLD, JOURNAL = "lock", "made", "old", "moves.json"
# A folder that holds no sign of a lock may be that of an export which is about to take one.
UNLOCKED_SECONDS = 3600


@dataclass(frozen=True)
class Staging:
    folder: Path

    @property
    def made(self) -> Path:
        """The new files. It is made once the lock is held."""
        return self.folder / MADE

    @property
    def old(self) -> Path:
        """Files that have made way, under their own names."""
        return self.folder / OLD

    @property
    def is_half_done(self) -> bool:
        return (self.folder / JOURNAL).exists()

    def exchange(self, places: dict[Path, Path], retired: Sequence[Path], progress: Progress) -> None:
        """Move `retired` away, then each new file to its place. The last move completes the export."""
        home = self.folder.parent
        marks = {place.relative_to(home).as_posix(): _mark(path) for path, place in places.items()}
        replace_file(self.folder / JOURNAL, json.dumps(marks).encode(), progress)
        away = [(place, self.old / place.relative_to(home)) for place in retired]
        for source, place in (*away, *places.items()):
            place.parent.mkdir(parents=True, exist_ok=True)
            move(source, place, progress)

    def settle(self) -> list[Path]:
        """Undo an exchange that was not completed, or drop the old files of one that was. Return those put back."""
        home, restored = self.folder.parent, []
        try:
            marks = dict(json.loads((self.folder / JOURNAL).read_bytes()))
        except FileNotFoundError:
            return []
        if files_in(self.made):
            for name, mark in marks.items():
                place = home / name
                if (
                    place.resolve().is_relative_to(home.resolve())
                    and place.is_file()
                    and _mark(place) == mark
                ):
                    place.unlink()
            for path in files_in(self.old) if self.old.exists() else ():
                if not (place := home / path.relative_to(self.old)).exists():
                    move(path, place)
                    restored.append(place)
        elif self.old.exists():
            shutil.rmtree(self.old)
        (self.folder / JOURNAL).unlink()
        return restored

    def clear(self) -> Path | None:
        """Delete the folder. If it still holds old files, it is given a plain name instead, which is returned."""
        # Release 1.1.0 kept them as old-0, old-1 and so on.
        if not any(path.relative_to(self.folder).parts[0].startswith(OLD) for path in files_in(self.folder)):
            shutil.rmtree(self.folder, ignore_errors=True)
            return None
        for name in (MADE, "new"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / LOCK).unlink(missing_ok=True)
        return self.folder.rename(self.folder.with_name(self.folder.name.replace(PREFIX, "scarpline-kept-")))


@contextmanager
def staging_in(home: Path, progress: Progress) -> Iterator[Staging]:
    staging = Staging(home / f"{PREFIX}{secrets.token_hex(4)}")
    lock = FileLock(staging.folder / LOCK, timeout=0)
    staging.folder.mkdir()
    try:
        # Where a drive has no locks, no other export can take this one for abandoned either.
        with suppress(OSError, NotImplementedError):
            lock.acquire()
        staging.made.mkdir()
        yield staging
    finally:
        lock.release()
        with suppress(OSError):
            if not staging.is_half_done and (kept := staging.clear()):
                progress.notice(OLD_FILES_KEPT(folder=str(kept)))


def clear_abandoned(home: Path, progress: Progress) -> None:
    """Clear up after exports into `home` that were killed. What cannot be cleared now is left for the next."""
    for folder in list(home.glob(PREFIX + "[0-9a-f]" * 8)):
        staging = Staging(folder)
        with suppress(OSError, NotImplementedError, ValueError, TypeError):
            if folder.is_symlink() or staging.old.is_symlink():
                continue
            if not staging.made.exists() and time.time() - folder.stat().st_mtime < UNLOCKED_SECONDS:
                continue
            with FileLock(folder / LOCK, timeout=0):
                if staging.settle():
                    progress.notice(OLD_FILES_RESTORED(folder=str(home)))
            if kept := staging.clear():
                progress.notice(OLD_FILES_KEPT(folder=str(kept)))


def files_in(folder: Path) -> list[Path]:
    """Unlike `rglob`, this never takes a folder that cannot be read for an empty one."""

    def fail(error: OSError) -> None:
        raise error

    return sorted(Path(parent, name) for parent, _, names in os.walk(folder, onerror=fail) for name in names)


def _mark(path: Path) -> list[int]:
    """Tells a file that an export moved from one that somebody has put in its place since."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
