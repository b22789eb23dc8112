"""Long texts in ZIP archives."""

from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from isal import isal_zlib


def deflated_entry(archive: ZipFile, name: str) -> IO[bytes]:
    """ISA-L is several times as fast as zlib, and `zipfile` has no setting for it."""
    entry = ZipInfo(name)
    entry.compress_type = ZIP_DEFLATED
    file = archive.open(entry, "w")
    file._compressor = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)  # type: ignore[attr-defined]
    return file
