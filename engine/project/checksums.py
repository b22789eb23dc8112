"""Whether a file is still as it was written, told by its content, so that a copy counts as the same."""

import hashlib
import os
import struct
import zlib
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from pathlib import Path

# A GeoTIFF lists the length of each compressed tile at one of its ends.
END_BYTES = 2**15
SOUND, MISSING = "sound", ""


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(files: Iterable[Path], hashes: Mapping[Path, str]) -> dict[str, str]:
    """A sum that is quick to take for each file of a result. An import brings `hashes` of all its files' bytes.

    Only its rasters are watched, since its other files are edited in place.
    """
    if hashes:
        return {path.name: f"{_quick_sum(path)} {hashes[path]}" for path in files if path.suffix == ".tif"}
    return {path.name: _quick_sum(path) for path in files}


def as_now(folder: Path, recorded: Mapping[str, str], since: str | None) -> dict[str, str]:
    """The sums that the files have now. Those written or copied after the time `since` are read in full."""
    found = dict(recorded)
    try:
        # A FAT drive may list short names in capitals.
        present = {p.name.lower(): p for p in folder.iterdir() if p.is_file() and not p.is_symlink()}
        for name, was in recorded.items():
            quick, _, whole = was.partition(" ")
            if (path := present.get(name.lower())) is None:
                found[name] = MISSING
            elif (now := _quick_sum(path)) != quick:
                found[name] = now
            elif whole and since and (modified := path.stat().st_mtime) > _seconds(since):
                found[name] = f"{quick} {_remembered_hash(path, modified)}"
    except (OSError, ValueError):
        # A drive that does not answer has changed nothing. Whatever needs the content will say why.
        return dict(recorded)
    return found


def remembered_hash(path: Path) -> str:
    return _remembered_hash(path, path.stat().st_mtime)


def _seconds(time: str) -> float:
    """A FAT drive rounds the times of files up, by as much as two seconds."""
    return datetime.fromisoformat(time).timestamp() + 3


@lru_cache(256)
def _remembered_hash(path: Path, modified: float) -> str:
    return content_hash(path)


def _quick_sum(path: Path) -> str:
    with path.open("rb") as file:
        size, head = os.fstat(file.fileno()).st_size, file.read(END_BYTES)
        if path.suffix.lower() == ".gpkg":
            return SOUND if _is_whole_database(head, size) else "cut short"
        file.seek(max(0, size - END_BYTES))
        return f"{size}-{zlib.crc32(head + file.read()):08x}"


def _is_whole_database(head: bytes, size: int) -> bool:
    """Merely opening a GeoPackage in a GIS changes its bytes. Its header says how long it must be."""
    if len(head) < 100 or not head.startswith(b"SQLite format 3"):
        return False
    page, pages = struct.unpack_from(">H10xI", head, 16)
    return size >= page * pages
