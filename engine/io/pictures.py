"""The pictures of tiles and overlays. A pixel is one 32-bit word, whose bytes are red, green, blue and opacity."""

import numpy as np

from engine.io.png import png_of_rows
from engine.kernels import kernel

FAINTEST, SOLID = 0x01000000, 0xFF000000


def is_clear(pixels: np.ndarray) -> bool:
    return bool(pixels.max() < FAINTEST)


def png_bytes(pixels: np.ndarray) -> bytes:
    (height, width), pixels = pixels.shape, np.ascontiguousarray(pixels)
    is_solid = pixels.min() >= SOLID
    rows = np.zeros(
        (height, 1 + width * (3 if is_solid else 4)), np.uint8
    )  # Each begins with its filter, none.
    if is_solid:
        _put_colours(pixels, rows)
    else:
        rows[:, 1:] = pixels.view(np.uint8)
    return png_of_rows(rows, width)


@kernel
def warped(pixels: np.ndarray, across: np.ndarray, down: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`across` and `down` are the lines of a mesh, up to the new picture's edges.

    `places` holds the column and the row in `pixels` of each crossing. What falls outside them is clear.
    """
    new = np.zeros((down[-1], across[-1]), np.uint32)
    height, width = pixels.shape
    for j in range(len(down) - 1):
        for row in range(down[j], down[j + 1]):
            share = (row + 0.5 - down[j]) / (down[j + 1] - down[j])
            for i in range(len(across) - 1):
                x0 = places[j, i, 0] + share * (places[j + 1, i, 0] - places[j, i, 0])
                y0 = places[j, i, 1] + share * (places[j + 1, i, 1] - places[j, i, 1])
                x1 = places[j, i + 1, 0] + share * (places[j + 1, i + 1, 0] - places[j, i + 1, 0])
                y1 = places[j, i + 1, 1] + share * (places[j + 1, i + 1, 1] - places[j, i + 1, 1])
                line = new[row, across[i] : across[i + 1]]
                step_x, step_y = (x1 - x0) / len(line), (y1 - y0) / len(line)
                for n in range(len(line)):
                    x, y = x0 + (n + 0.5) * step_x, y0 + (n + 0.5) * step_y
                    if 0 <= x < width and 0 <= y < height:
                        line[n] = pixels[np.uint32(y), np.uint32(x)]
    return new


@kernel
def halved(pixels: np.ndarray) -> np.ndarray:
    """Each colour counts by its opacity, so that no dark rim forms along clear ground."""
    height, width = pixels.shape
    half = np.zeros(((height + 1) // 2, (width + 1) // 2), np.uint32)
    for row in range(len(half)):
        upper, lower = pixels[2 * row], pixels[min(2 * row + 1, height - 1)]
        for column in range(half.shape[1]):
            left, right = 2 * column, min(2 * column + 1, width - 1)
            red = green = blue = weight = 0
            for word in (upper[left], upper[right], lower[left], lower[right]):
                opacity = word >> 24
                red += opacity * (word & 255)
                green += opacity * (word >> 8 & 255)
                blue += opacity * (word >> 16 & 255)
                weight += opacity
            if weight:
                share = 1 / weight
                colour = (
                    int(red * share + 0.5) | int(green * share + 0.5) << 8 | int(blue * share + 0.5) << 16
                )
                half[row, column] = colour | (weight + 2) // 4 << 24
    return half


@kernel
def looked_up(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """As `table[codes]`, which would first widen every code to 64 bits."""
    found = np.empty(codes.shape, table.dtype)
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            found[row, column] = table[codes[row, column]]
    return found


def warm_up() -> None:
    pixels, lines = np.full((1, 1), SOLID, np.uint32), np.arange(2)
    png_bytes(halved(warped(pixels, lines, lines, np.zeros((2, 2, 2)))))
    looked_up(pixels[0], looked_up(np.zeros(1, np.uint32), np.zeros((1, 1), np.uint8)))


@kernel
def _put_colours(pixels: np.ndarray, rows: np.ndarray) -> None:
    for row in range(len(pixels)):
        words, line = pixels[row], rows[row, 1:]
        for n in range(len(words)):
            line[3 * n], line[3 * n + 1], line[3 * n + 2] = words[n], words[n] >> 8, words[n] >> 16
