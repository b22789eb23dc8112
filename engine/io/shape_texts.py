"""Shapes as the text of GeoJSON or KML. Both are spelled from the same flat arrays, without the GIL."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import Transformer

from engine.io.chunks import chunks
from engine.io.decimals import DECIMALS, MOST_DECIMALS, needed_decimals
from engine.kernels import inner, kernel
from engine.progress import SILENT, Progress

LONGEST_NUMBER = 2 + 2 * MOST_DECIMALS
_MINUS, _COMMA, _POINT, _ZERO = b"-,.0"


class Part(IntEnum):
    """What a format has an opening and a closing word for. The shapes are numbered as in WKB."""

    BETWEEN = 0
    """Its words stand between two members of a shape, and between two vertices."""
    POINT = 1
    LINE = 2
    POLYGON = 3
    POINTS = 4
    LINES = 5
    POLYGONS = 6
    COLLECTION = 7
    ONE_OF_POINTS = 8
    ONE_OF_LINES = 9
    ONE_OF_POLYGONS = 10
    OUTER_RING = 11
    INNER_RING = 12


@dataclass(frozen=True)
class FlatShapes:
    """A run of steps, each a word and the vertices that follow it. Outer rings run anticlockwise."""

    words: np.ndarray
    """Twice a `Part` to open it, and one more to close it."""
    starts: np.ndarray
    """The first vertex of each step, and then the number of vertices."""
    firsts: np.ndarray
    """The first step of each shape, and then the number of steps."""
    vertices: np.ndarray
    decimals: np.ndarray
    """Of each shape: more than usual where rounding might make it invalid."""

    def texts(self, syntax: Mapping[Part, tuple[str, str]]) -> list[memoryview]:
        """A shape that is missing or empty has no text."""
        words = [word.encode() for part in Part for word in syntax[part]]
        lengths = np.array(list(map(len, words)))
        room = lengths[self.words].sum() + len(self.vertices) * (2 * LONGEST_NUMBER + 1 + lengths[1])
        text = np.empty(room, np.uint8)
        spelling = np.frombuffer(b"".join(words), np.uint8), np.append(0, lengths.cumsum())
        ends = _spell(self.words, self.starts, self.firsts, self.vertices, self.decimals, *spelling, text)
        whole = text.data
        return [whole[start:end] for start, end in pairwise(ends.tolist())]


class Piece(NamedTuple):
    fields: pd.DataFrame
    shapes: FlatShapes


def pieces(features: gpd.GeoDataFrame, crs: str | None, progress: Progress = SILENT) -> Iterator[Piece]:
    """In degrees, if they have a `crs`."""
    to_degrees = Transformer.from_crs(crs, 4326, always_xy=True) if crs else None
    for chunk in chunks(features, progress):
        yield Piece(chunk.drop(columns="geometry"), flat_shapes(chunk.geometry.to_numpy(), to_degrees))


def flat_shapes(shapes: np.ndarray, to_degrees: Transformer | None = None) -> FlatShapes:
    there = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
    packed = b"".join(shapely.to_wkb(shapes[there], output_dimension=2, byte_order=1).tolist())
    words, starts, firsts, numbers = _unpack(np.frombuffer(packed, np.uint8))
    vertices, firsts = numbers.view(np.float64).reshape(-1, 2), firsts[np.append(0, there.cumsum())]
    if not np.isfinite(vertices).all():
        return flat_shapes(np.where(list(map(_lies_somewhere, shapes)), shapes, np.array(None)), to_degrees)
    if to_degrees and len(vertices):
        # Edges are straight in one projection only, so a vertex that lies on one may end up across it.
        fragile = needed_decimals(starts, firsts, vertices) > DECIMALS
        vertices = np.column_stack(to_degrees.transform(*vertices.T))
        if fragile.any() or not (np.isfinite(vertices).all() and np.ptp(vertices[:, 0]) <= 180):
            placed = shapely.transform(shapes, to_degrees.transform, interleaved=False)
            return flat_shapes(np.array(list(map(_mended, placed, fragile))))
    _orient(words, starts, vertices)
    return FlatShapes(words, starts, firsts, vertices, needed_decimals(starts, firsts, vertices))


def warm_up() -> None:
    flat_shapes(np.array([shapely.Point(0, 0)])).texts(dict.fromkeys(Part, ("", "")))


def _lies_somewhere(shape: shapely.Geometry | None) -> bool:
    places = shapely.get_coordinates(shape)
    return bool(len(places) and np.isfinite(places).all())


def _mended(shape: shapely.Geometry, is_fragile: bool) -> shapely.Geometry | None:
    """In degrees: valid, and cut at the antimeridian."""
    if not _lies_somewhere(shape):
        return None
    west, _, east, _ = shape.bounds
    if east - west <= 180:
        is_broken = is_fragile and not shape.is_valid
        return shapely.make_valid(shape, method="structure", keep_collapsed=False) if is_broken else shape
    whole = shapely.transform(shape, lambda places: np.column_stack([places[:, 0] % 360, places[:, 1]]))
    west, east = shapely.intersection(shapely.make_valid(whole), shapely.box([0, 180], -90, [180, 360], 90))
    return shapely.union(west, shapely.transform(east, lambda places: places - (360, 0)))


@inner
def _whole(wkb: np.ndarray, at: int) -> int:
    number = 0
    for n in range(4):
        number |= wkb[at + n] << 8 * n
    return number


@kernel
def _unpack(wkb: np.ndarray) -> tuple[np.ndarray, ...]:
    """`words`, `starts` and `firsts`, and the bytes of the vertices."""
    words, starts, firsts = [0][:0], [0][:0], [0]
    opened, lacking = [0][:0], [0][:0]
    numbers, at, filled = np.empty(wkb.size, np.uint8), 0, 0
    while at < wkb.size:
        parent = opened[-1] if opened else Part.COLLECTION.value
        if parent == Part.POLYGON or parent == Part.ONE_OF_POLYGONS:
            kind = Part.LINE.value
            part = Part.OUTER_RING.value if words[-1] == 2 * parent else Part.INNER_RING.value
        else:
            kind, at = _whole(wkb, at + 1), at + 5
            part = kind if parent == Part.COLLECTION else kind + Part.COLLECTION.value
        count, at = (1, at) if kind == Part.POINT else (_whole(wkb, at), at + 4)
        words.append(2 * part)
        starts.append(filled // 16)
        if kind <= Part.LINE:
            source, target = wkb[at : at + 16 * count], numbers[filled:]
            for n in range(source.size):
                target[n] = source[n]
            at, filled, count = at + source.size, filled + source.size, 0
        opened.append(part)
        lacking.append(count)
        while opened and not lacking[-1]:
            lacking.pop()
            words.append(2 * opened.pop() + 1)
            starts.append(filled // 16)
            if not opened:
                firsts.append(len(words))
                break
            lacking[-1] -= 1
            if lacking[-1]:
                words.append(2 * Part.BETWEEN.value)
                starts.append(filled // 16)
    starts.append(filled // 16)
    return np.array(words), np.array(starts), np.array(firsts), numbers[:filled]


@kernel
def _orient(words: np.ndarray, starts: np.ndarray, vertices: np.ndarray) -> None:
    for step in range(len(words)):
        if words[step] < 2 * Part.OUTER_RING.value:
            continue
        ring, area = vertices[starts[step] : starts[step + 1]], 0.0
        for n in range(1, len(ring) - 1):
            area += (ring[n, 0] - ring[0, 0]) * (ring[n + 1, 1] - ring[n - 1, 1])
        if (area < 0) == (words[step] == 2 * Part.OUTER_RING.value):
            for n in range(len(ring) // 2):
                for axis in range(2):
                    ring[n, axis], ring[-1 - n, axis] = ring[-1 - n, axis], ring[n, axis]


@kernel
def _spell(
    words: np.ndarray,
    starts: np.ndarray,
    firsts: np.ndarray,
    vertices: np.ndarray,
    decimals: np.ndarray,
    letters: np.ndarray,
    word_starts: np.ndarray,
    text: np.ndarray,
) -> np.ndarray:
    """Return where in `text` each shape begins, and where the last one ends."""
    ends, at = np.zeros(len(firsts), np.int64), 0
    for shape in range(len(decimals)):
        scale = 10 ** decimals[shape]
        for step in range(firsts[shape], firsts[shape + 1]):
            at = _put_word(text, at, letters, word_starts, words[step])
            for n in range(starts[step], starts[step + 1]):
                if n > starts[step]:
                    at = _put_word(text, at, letters, word_starts, 2 * Part.BETWEEN.value + 1)
                at = _put_number(text, at, vertices[n, 0], decimals[shape], scale)
                text[at] = _COMMA
                at = _put_number(text, at + 1, vertices[n, 1], decimals[shape], scale)
        ends[shape + 1] = at
    return ends


@inner
def _put_word(text: np.ndarray, at: int, letters: np.ndarray, word_starts: np.ndarray, word: int) -> int:
    for n in range(word_starts[word], word_starts[word + 1]):
        text[np.uint64(at)] = letters[np.uint64(n)]
        at += 1
    return at


@inner
def _put_number(text: np.ndarray, at: int, value: float, decimals: int, scale: int) -> int:
    size = min(abs(value), 10.0**MOST_DECIMALS - 1)
    whole = int(size)
    fraction = int((size - whole) * scale + 0.5)
    if fraction == scale:
        whole, fraction = whole + 1, 0
    text[np.uint64(at)] = _MINUS
    at += value < 0
    digits, limit = 1, 10
    while whole >= limit:
        digits, limit = digits + 1, 10 * limit
    at = _put_digits(text, at, whole, digits)
    text[np.uint64(at)] = _POINT
    at = _put_digits(text, at + 1, fraction, decimals)
    while text[np.uint64(at - 1)] == _ZERO and text[np.uint64(at - 2)] != _POINT:
        at -= 1
    return at


@inner
def _put_digits(text: np.ndarray, at: int, number: int, digits: int) -> int:
    rest, ten = np.uint64(number), np.uint64(10)
    for n in range(digits):
        text[np.uint64(at + digits - 1 - n)] = np.uint64(_ZERO) + rest % ten
        rest //= ten
    return at + digits
