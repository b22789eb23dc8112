"""Text and marks on a page, measured from its top left corner."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from PIL import Image

from engine.figures.palette import INK
from engine.io.printable import one_line

MM_AN_INCH = 25.4
MM_A_POINT = MM_AN_INCH / 72
LEADING = 1.32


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
        self.marks = self.axes(0, 0, width, height)
        self.marks.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False, zorder=5)
        self.marks.set_axis_off()

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        return self.figure.add_axes(
            (x / self.width, 1 - (y + height) / self.height, width / self.width, height / self.height)
        )

    def text(self, x: float, y: float, text: str, size: float, **look: Any) -> None:
        """`y` is the baseline."""
        self.marks.text(x, y, text, size=size * self.zoom, **{"color": INK, **look})

    def line(self, x: Sequence[float], y: Sequence[float], width: float = 0.5, colour: str = INK) -> None:
        self.marks.plot(x, y, lw=width * self.zoom, color=colour, solid_capstyle="butt")

    def box(self, x: float, y: float, width: float, height: float, edge: float = 0.4, **look: Any) -> None:
        self.marks.add_artist(Rectangle((x, y), width, height, linewidth=edge * self.zoom, **look))

    def picture(self, x: float, y: float, width: float, height: float, pixels: np.ndarray) -> None:
        self.marks.imshow(pixels, extent=(x, x + width, y + height, y), aspect="auto", interpolation="none")


@lru_cache(8192)  # Every layout that is tried, and every page of an atlas, measures the same words.
def text_width(text: str, size: float, weight: str = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] * MM_A_POINT


def wrap(text: str, width: float, size: float, weight: str = "normal", most: int = 20) -> list[str]:
    lines, used = [""], 0.0
    space = text_width("n n", size, weight) - text_width("nn", size, weight)
    for word in one_line(text, 1500).split():
        for fragment, length in _fragments(word, width, size, weight):
            if lines[-1] and used + space + length > width:
                lines.append("")
            used = used + space + length if lines[-1] else length
            lines[-1] = f"{lines[-1]} {fragment}".lstrip()
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1][:-1] + "…"]


def _fragments(word: str, width: float, size: float, weight: str) -> Iterator[tuple[str, float]]:
    """Chinese and Thai have no spaces, and file names can be long."""
    while word:
        end = len(word)
        while (length := text_width(word[:end], size, weight)) > width and end > 1:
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
    lines, step = wrap(text, width, size, weight, most), size * MM_A_POINT * LEADING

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
    return np.asarray(image), image.width * scale, image.height * scale
