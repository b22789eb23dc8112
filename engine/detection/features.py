"""What is known about each cell of a tile: colour, texture, change, terrain, and what the network sees."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from engine.detection.clues import Clue
from engine.detection.filters import between, blurred
from engine.detection.network import STRIDES

NO_COLOUR = 0.4
"""The grey of empty cells."""
_SIDES = 1, 3, 9, 25
_SHADES = "brightness", "redness", "yellowness"


@dataclass(frozen=True)
class Exposure:
    """Brings an image of any scaling to what a photograph of it would show, from 0 to 1."""

    dark: np.ndarray
    gain: np.ndarray

    @classmethod
    def of(cls, cells: np.ndarray, balanced: bool = True) -> "Exposure":
        """From (bands, cells). Bands that are `balanced` share one gain, which keeps their colours."""
        dark, middle, bright = np.quantile(cells, [0.005, 0.5, 0.98], axis=1)
        middle, bright = (np.mean(level - dark) if balanced else level - dark for level in (middle, bright))
        middle = np.maximum(middle, np.maximum(0.02 * bright, 1e-12))
        # The limits keep unbroken forest from being stretched, and clouds from darkening the rest.
        gain = 0.8 / (middle * np.sqrt(np.clip(bright / middle, 1.5, 6)))
        return cls(dark.astype("float32")[:, None, None], np.float32(gain).reshape(-1, 1, 1))

    def light(self, bands: np.ndarray) -> np.ndarray:
        return np.maximum((bands - self.dark) * self.gain, 0)

    def picture(self, bands: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.tanh(self.light(bands)), copy=False, nan=NO_COLOUR)


@dataclass(frozen=True)
class TileFeatures:
    planes: Callable[[Clue], np.ndarray]
    """Gives what a clue's features are made from, as (planes, rows, columns)."""
    stages: list[np.ndarray]
    """The network's, if there is one."""

    def each(self, clues: Collection[Clue]) -> Iterator[tuple[str, np.ndarray]]:
        """Every feature that has a value for each cell, by name."""
        for clue in Clue:
            if clue in clues and clue != Clue.NETWORK:
                for name, plane in _MAKERS[clue](self.planes(clue)):
                    yield f"{clue}.{name}", plane

    def at(self, clues: Collection[Clue], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A row for each cell: the features of `each`, and then the network's."""
        found = [plane[rows, columns, None] for _, plane in self.each(clues)]
        for stage, stride in zip(self.stages, STRIDES, strict=False):
            above, below, down = between(rows, stride, stage.shape[0])
            left, right, across = between(columns, stride, stage.shape[1])
            upper, lower = (stage[r, left] * (1 - across) + stage[r, right] * across for r in (above, below))
            found.append(upper * (1 - down) + lower * down)
        return np.hstack(found)


def feature_names(clues: Collection[Clue]) -> list[str]:
    blank = TileFeatures(lambda _: np.zeros((3, 1, 1), "float32"), [])
    return [name for name, _ in blank.each(clues)]


def _shades(picture: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    red, green, blue = picture
    brightness = (red + green + blue) / 3
    planes = brightness, (red - green) / (brightness + 0.1), (green - blue) / (brightness + 0.1)
    return zip(_SHADES, planes, strict=True)


def _at_sides(name: str, plane: np.ndarray, sides: tuple[int, ...]) -> Iterator[tuple[str, np.ndarray]]:
    return ((f"{name}.{side}", blurred(plane, side)) for side in sides)


def _colour(picture: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    made = dict(feature for name, plane in _shades(picture) for feature in _at_sides(name, plane, _SIDES))
    yield from made.items()
    for name, finer, coarser, sides in (
        ("fine", 1, 3, (3, 9)),
        ("medium", 3, 9, (9,)),
        ("coarse", 9, 25, (25,)),
    ):
        detail = np.abs(made[f"brightness.{finer}"] - made[f"brightness.{coarser}"])
        for named, plane in _at_sides(f"{name}_texture", detail, sides):
            yield named, np.log(plane + 0.003)
    # Products let a straight rule single out one colour between two others.
    for one, other in combinations_with_replacement(_SHADES, 2):
        first, second = (made[f"{name}.3"] - NO_COLOUR * (name == "brightness") for name in (one, other))
        yield f"{one}*{other}", first * second


def _before(picture: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    for name, plane in _shades(picture):
        yield from _at_sides(name, plane, (3, 9))


def _terrain(planes: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """From the tangent of the slope, and the curvature."""
    steepness = np.arctan(planes[0])
    yield from _at_sides("slope", steepness, (3, 9))
    yield from _at_sides("level", np.exp(-((steepness / 0.25) ** 2)), (3,))
    yield from _at_sides("curvature", np.tanh(planes[1]), (3, 9))


def _plain(planes: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    return _at_sides("mean", planes[0], _SIDES)


_MAKERS = {
    Clue.COLOUR: _colour,
    Clue.FALSE_COLOUR: _colour,
    Clue.INFRARED: _plain,
    Clue.BEFORE: _before,
    Clue.LOSS: _plain,
    Clue.BARENESS: _plain,
    Clue.TERRAIN: _terrain,
}
