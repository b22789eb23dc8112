"""Files are written aside, flushed, and moved into place."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from engine.progress import SILENT, Progress
from engine.text import tr

T = TypeVar("T")

WAIT_SECONDS = 30.0
HELD = (errno.EACCES, errno.EPERM, errno.EBUSY)
CANNOT_FLUSH = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Not `tempfile`'s: on Windows, what is moved out of those stays closed to colleagues on a shared drive."""
    folder = parent / secrets.token_hex(4)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def explain(error: OSError) -> tuple[str, str]:
    """Why a write failed, and the remedy. GDAL and SQLite tell only where, at times in lines of SQL."""
    if error.errno == errno.ENOSPC:
        return tr("The drive is full."), tr("Free some space on it.")
    if error.errno in (*HELD, errno.EROFS):
        remedy = tr("Close it if it is open in another program, and check that the folder is not read-only.")
        return tr("Access was denied."), remedy
    remedy = tr("Check the name, and that the drive is connected and has free space.")
    if error.errno is None or error.errno == errno.EIO:
        return tr("A file was only partly written."), remedy
    return tr("The system says: {reason}.", reason=os.strerror(error.errno)), remedy


def replace_file(path: Path, content: bytes, progress: Progress = SILENT) -> None:
    """After a power cut at any moment, `path` holds either its old content or the new."""
    aside = path.with_name(path.name + ".part")
    try:
        aside.unlink(missing_ok=True)
        aside.write_bytes(content)
        flush(aside, progress)
        move(aside, path, progress)
    finally:
        aside.unlink(missing_ok=True)


def move(source: Path, target: Path, progress: Progress = SILENT) -> None:
    _when_released(lambda: source.replace(target), progress)


def move_or_copy(source: Path, target: Path, progress: Progress = SILENT) -> None:
    """A folder cannot be renamed while a virus scanner reads a file in it, but the files can be read."""
    try:
        move(source, target, progress)
    except OSError as error:
        if error.errno not in HELD:
            raise
        copy_folder(source, target, progress)


def copy_folder(source: Path, target: Path, progress: Progress = SILENT) -> None:
    target.mkdir()
    for file in filter(Path.is_file, source.iterdir()):
        progress.check()
        shutil.copyfile(file, target / file.name)
        flush(target / file.name, progress)
    flush(target)


def flush(path: Path, progress: Progress = SILENT) -> None:
    """Wait until a file, or a folder's list of files, is on the disk itself, where the drive can tell."""
    is_folder = path.is_dir()
    try:
        if is_folder:
            descriptor = os.open(path, os.O_RDONLY)
        else:
            # In text mode, Windows cuts a last byte of 0x1A (Ctrl+Z) off the file as it opens it.
            flags = os.O_RDWR | getattr(os, "O_BINARY", 0)
            descriptor = _when_released(lambda: os.open(path, flags), progress)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        # Windows and many shared drives cannot flush a folder, and each refuses in its own way.
        if not is_folder and error.errno not in CANNOT_FLUSH:
            raise


def _when_released(action: Callable[[], T], progress: Progress) -> T:
    """Windows refuses for as long as a virus scanner, the indexer or a reader has a file open."""
    deadline, pause = time.monotonic() + WAIT_SECONDS, 0.02
    while True:
        try:
            return action()
        except OSError as error:
            if error.errno not in HELD or time.monotonic() >= deadline:
                raise
        progress.check()
        time.sleep(pause := min(2 * pause, 0.25))
