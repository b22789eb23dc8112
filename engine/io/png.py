"""PNG without filters. With ISA-L, a map or a plot is a little smaller than by Pillow, in a tenth of the time."""

import struct

import numpy as np
from isal import isal_zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {3: 2, 4: 6}
"""By the bytes of a pixel."""
DATA = slice(41, -16)


def png_of_rows(rows: np.ndarray, width: int) -> bytes:
    """Each row is a zero, for no filter, and then RGB or RGBA bytes."""
    chunks = (
        (
            b"IHDR",
            struct.pack(">IIBBBBB", width, len(rows), 8, COLOUR_TYPES[(rows.shape[1] - 1) // width], 0, 0, 0),
        ),
        (b"IDAT", isal_zlib.compress(rows.data, 2)),
        (b"IEND", b""),
    )
    return SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))
        for kind, data in chunks
    )


def packed_rows(png: bytes) -> tuple[int, int, bytes]:
    """Of a file by `png_of_rows`: its width, its height and its data, which a PDF takes as they are."""
    width, height = struct.unpack_from(">II", png, 16)
    return width, height, png[DATA]
