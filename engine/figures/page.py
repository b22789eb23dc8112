"""Text and marks on a page, measured from its top left corner."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D
from PIL import Image

from engine.figures.artists import MM_A_POINT, MM_AN_INCH, Lettering, Pixels, text_width
from engine.figures.palette import INK
from engine.io.printable import one_line

LEADING = 1.32
BETWEEN_WORDS = re.compile(r"(?<!\d) | (?!(?:k?m[²³]?|ha|%)(?!\w))")
"""A unit stays with its number."""


@dataclass(frozen=True)
class Row:
    """One line of a panel. `draw` takes the page, and its own left and top."""

    height: float
    draw: Callable[["Page", float, float], object] = lambda page, x, y: None


class Page:
    """Lengths are millimetres and type sizes are points, both times `zoom`, which grows with the paper."""

    def __init__(self, width: float, height: float, zoom: float = 1.0) -> None:
        self.width, self.height, self.zoom = width, height, zoom
        self.figure = Figure((width * zoom / MM_AN_INCH, height * zoom / MM_AN_INCH))
        self._on_paper = (
            Affine2D().translate(0, -height).scale(1 / width, -1 / height) + self.figure.transFigure
        )

    def add(self, mark: Artist) -> None:
        mark.set_transform(self._on_paper)
        self.figure.add_artist(mark)

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        return self.figure.add_axes(
            (x / self.width, 1 - (y + height) / self.height, width / self.width, height / self.height)
        )

    def text(self, x: float, y: float, text: str, size: float, **look: Any) -> None:
        """`y` is the baseline."""
        self.add(Lettering(x, y, text, size=size * self.zoom, **{"color": INK, **look}))

    def line(
        self, x: Sequence[float], y: Sequence[float], width: float = 0.5, colour: str = INK, **look: Any
    ) -> None:
        self.add(Line2D(x, y, linewidth=width * self.zoom, color=colour, solid_capstyle="butt", **look))

    def box(self, x: float, y: float, width: float, height: float, edge: float = 0.4, **look: Any) -> None:
        self.add(Rectangle((x, y), width, height, linewidth=edge * self.zoom, **look))

    def picture(self, x: float, y: float, width: float, height: float, colours: np.ndarray) -> None:
        self.add(Pixels(colours, (x, y + height, x + width, y)))


def wrap(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    lines, used, space = [""], 0.0, measure("n n") - measure("nn")
    for word in BETWEEN_WORDS.split(text):
        for fragment, length in _fragments(word, width, measure):
            if lines[-1] and used + space + length > width:
                lines.append("")
            used = used + space + length if lines[-1] else length
            lines[-1] = f"{lines[-1]} {fragment}".lstrip()
    return lines


def _fragments(word: str, width: float, measure: Callable[[str], float]) -> Iterator[tuple[str, float]]:
    """Chinese and Thai have no spaces, and file names can be long."""
    while word:
        end = len(word)
        while (length := measure(word[:end])) > width and end > 1:
            end = max(1, min(end - 1, int(end * width / length)))
        yield word[:end], length
        word = word[end:]


def paragraph(
    text: str,
    width: float,
    size: float = 7,
    *,
    weight: str = "normal",
    colour: str = INK,
    most: int = 20,
    to_right: bool = False,
) -> Row:
    lines = wrap(one_line(text, 1500), width, partial(text_width, size=size, weight=weight))
    if len(lines) > most:
        lines = [*lines[: most - 1], lines[most - 1][:-1] + "…"]
    step = size * MM_A_POINT * LEADING

    def draw(page: Page, x: float, y: float) -> None:
        for n, line in enumerate(lines):
            at, side = (x + width, "right") if to_right else (x, "left")
            page.text(at, y + (n + 0.76) * step, line, size, weight=weight, color=colour, ha=side)

    return Row(len(lines) * step, draw)


def stack(rows: Sequence[Row]) -> Row:
    def draw(page: Page, x: float, y: float) -> None:
        for row in rows:
            row.draw(page, x, y)
            y += row.height

    return Row(sum(row.height for row in rows), draw)


def side_by_side(rows: Sequence[Row], count: int, pitch: float) -> Row:
    """Flow rows into `count` columns, as short as their order allows."""

    def fill(height: float) -> list[list[Row]]:
        columns: list[list[Row]] = [[]]
        for row in rows:
            if columns[-1] and sum(other.height for other in columns[-1]) + row.height > height:
                columns.append([])
            columns[-1].append(row)
        return columns

    total = sum(row.height for row in rows)
    columns = next(
        found for height in np.arange(total / count, total + 2) if len(found := fill(height)) <= count
    )
    stacks = [stack(column) for column in columns]
    return Row(
        max(column.height for column in stacks),
        lambda page, x, y: [column.draw(page, x + n * pitch, y) for n, column in enumerate(stacks)],
    )


def logo_pixels(png: bytes, width: float, height: float) -> tuple[np.ndarray, float, float]:
    """A picture, with the size at which it fits a box."""
    image = Image.open(io.BytesIO(png))
    scale = min(width / image.width, height / image.height)
    return np.asarray(image.convert("RGBA")), image.width * scale, image.height * scale
