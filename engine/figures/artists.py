"""Words and pictures that go straight to matplotlib's renderer. Its own artists for them take many times as long."""

from functools import lru_cache
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path as Outline
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from engine.figures.fonts import families
from engine.grid import Bounds

MM_AN_INCH = 25.4
MM_A_POINT = MM_AN_INCH / 72
SIDES = {"left": 0.0, "center": 0.5, "right": 1.0}
MIDDLE = 0.335
"""Of a line above its baseline, for each point of type size."""


class Lettering(Text):
    """One line, which is turned about its anchor. That lies on the baseline, unless `va` is `center`.

    A `halo` is a width in points and an opacity, of a white edge that parts the letters from a map.
    """

    def __init__(self, *place_and_text: Any, halo: tuple[float, float] | None = None, **look: Any) -> None:
        super().__init__(*place_and_text, **look)
        self.halo = halo

    def draw(self, renderer: RendererBase) -> None:
        if not (text := self.get_text()):
            return
        size, weight, angle = float(self.get_fontsize()), str(self.get_fontweight()), self.get_rotation()
        side, point = SIDES[self.get_horizontalalignment()], cast(float, renderer.points_to_pixels(1.0))
        start = -side and -side * _width(text, weight), -MIDDLE * (self.get_verticalalignment() == "center")
        placed = Affine2D().translate(*start).scale(size * point).rotate_deg(angle)
        placed.translate(*self.get_transform().transform(self.get_position()))
        pen = renderer.new_gc()
        if self.halo:
            pen.set_foreground(("white", self.halo[1]))
            pen.set_linewidth(self.halo[0])
            pen.set_snap(False)
            renderer.draw_path(pen, _outline(text, weight), placed)
            pen.set_linewidth(0)
            renderer.draw_path(pen, _outline(text, weight), placed, to_rgba(self.get_color()))
        else:
            x, y = placed.get_matrix()[:2, 2]
            pen.set_foreground(self.get_color())
            y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            renderer.draw_text(pen, x, y, text, self.get_fontproperties(), angle)
        pen.restore()


class Pixels(Artist):
    """RGBA bytes that cover `bounds`, with their first row at its top. They are never smoothed."""

    def __init__(self, colours: np.ndarray, bounds: Bounds, zorder: float = 0) -> None:
        super().__init__()
        self.colours, self.bounds, self.zorder = colours, bounds, zorder

    def draw(self, renderer: RendererBase) -> None:
        box = Bbox(self.get_transform().transform(np.reshape(self.bounds, (2, 2))))
        pen = renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box())
        if renderer.option_scale_image():
            renderer.draw_image(pen, box.x0, box.y0, self.colours[::-1], Affine2D().scale(*box.size))
        else:
            left, bottom, right, top = map(round, box.extents)
            words = self.colours.view(np.uint32)[..., 0]
            rows, columns = (
                ((np.arange(pixels) + 0.5) * cells / pixels).astype(int)
                for cells, pixels in zip(
                    words.shape, (max(top - bottom, 1), max(right - left, 1)), strict=True
                )
            )
            fitted = words.take(columns, 1).take(rows[::-1], 0)
            renderer.draw_image(pen, left, bottom, fitted.view(np.uint8).reshape(*fitted.shape, 4))
        pen.restore()


def text_width(text: str, size: float, weight: str = "normal") -> float:
    """In millimetres."""
    return _width(text, weight) * size * MM_A_POINT


@lru_cache(8192)  # Every layout that is tried, and every page of an atlas, measures the same words.
def _width(text: str, weight: str) -> float:
    return text_to_path.get_text_width_height_descent(text, _font(weight), ismath=False)[0]


@lru_cache(1024)
def _outline(text: str, weight: str) -> Outline:
    vertices, codes = text_to_path.get_text_path(_font(weight), text, ismath=False)
    return Outline(np.divide(vertices, text_to_path.FONT_SCALE), codes)


def _font(weight: str) -> FontProperties:
    return FontProperties(family=families(), size=1, weight=weight)
