"""PNG files for tiles. With ISA-L and no filter they are a little smaller than Pillow's, in a tenth of the time."""

import struct

import numpy as np
from isal import isal_zlib

COLOUR_TYPES = {3: 2, 4: 6}


def png_bytes(pixels: np.ndarray) -> bytes:
    """Of RGB or RGBA bytes."""
    height, width, channels = pixels.shape
    rows = np.zeros((height, 1 + width * channels), np.uint8)  # Each begins with the number of its filter.
    rows[:, 1:] = pixels.reshape(height, -1)
    chunks = (
        (b"IHDR", struct.pack(">IIBBBBB", width, height, 8, COLOUR_TYPES[channels], 0, 0, 0)),
        (b"IDAT", isal_zlib.compress(rows.data, 2)),
        (b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))
        for kind, data in chunks
    )
