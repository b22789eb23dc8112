"""Files are written aside, flushed, and moved into place."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MOVE_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0)


@contextmanager
def scratch_folder(parent: Path, prefix: str = "") -> Iterator[Path]:
    """Not `tempfile`'s: on Windows, what is moved out of those stays closed to colleagues on a shared drive."""
    folder = parent / f"{prefix}{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def explain(error: OSError) -> tuple[str, str]:
    """Why a write failed, and the remedy. GDAL and SQLite tell only where, at times in lines of SQL."""
    if error.errno == errno.ENOSPC:
        return "the drive is full", "Free some space on it."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
        remedy = "Close it if it is open in another program, and check that the folder is not read-only."
        return os.strerror(error.errno).lower(), remedy
    reason = "a write was cut short" if error.errno in (None, errno.EIO) else os.strerror(error.errno).lower()
    return reason, "Check the name, and that the drive is connected and has free space."


def replace_file(path: Path, content: bytes) -> None:
    """After a power cut at any moment, `path` holds either its old content or the new."""
    aside = path.with_name(path.name + ".part")
    try:
        aside.unlink(missing_ok=True)
        aside.write_bytes(content)
        flush(aside)
        move(aside, path)
    finally:
        aside.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Windows refuses for as long as a virus scanner, the indexer or a reader has either one open."""
    for pause in MOVE_PAUSES:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    source.replace(target)


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk itself."""
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
