"""A figure as pixels, for paper."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.ft2font import LoadFlags, RenderMode
from PIL import Image


class _Glyph(NamedTuple):
    """In pixels from the start of the baseline, upwards."""

    ink: np.ndarray
    left: int
    bottom: int


class _Renderer(RendererAgg):
    """Sets each text once. matplotlib would do so to measure it, again to draw it, and anew for every figure."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if not (glyphs := _glyphs(s, prop.copy(), self.dpi, 0)):
            return 0, 0, 0
        bottom = min(glyph.bottom for glyph in glyphs)
        top = max(glyph.bottom + glyph.ink.shape[0] for glyph in glyphs)
        return max(glyph.left + glyph.ink.shape[1] for glyph in glyphs), top - bottom, -bottom

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        for ink, left, bottom in _glyphs(s, prop.copy(), self.dpi, angle):
            self._renderer.draw_text_image(ink, round(x) + left, round(y) - bottom, 0, gc)


class _Canvas(FigureCanvasAgg):
    def get_renderer(self) -> RendererAgg:
        return self.renderer


def pixels_of(figure: Figure, dpi: float) -> Image.Image:
    """In the mode RGBX."""
    figure.set_dpi(dpi)
    canvas = _Canvas(figure)
    renderer = canvas.renderer = _Renderer(*canvas.get_width_height(), dpi)
    figure.draw(renderer)
    image = Image.frombuffer(
        "RGBX", canvas.get_width_height(), np.asarray(renderer.buffer_rgba()), "raw", "RGBX", 0, 1
    )
    vars(renderer).clear()  # The figure's cycles would keep its megabytes until they are collected.
    FigureCanvasAgg(figure)
    return image


@lru_cache(1024)
def _glyphs(text: str, look: FontProperties, dpi: float, angle: float) -> list[_Glyph]:
    """Without hinting, which is slow and only helps on a screen."""
    font: Any = get_font(fontManager._find_fonts_by_props(look))
    font.clear()
    font.set_size(look.get_size_in_points(), dpi)
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    # FreeType counts a turn in 65,536ths, and places in 64ths.
    turn = [[round(0x10000 * value) for value in row] for row in ((cosine, -sine), (sine, cosine))]
    glyphs = []
    for one in font._layout(text, flags=LoadFlags.NO_HINTING):
        place = round(64 * (one.x * cosine - one.y * sine)), round(64 * (one.x * sine + one.y * cosine))
        one.ft_object._set_transform(turn, place)
        drawn = one.ft_object._render_glyph(one.glyph_index, LoadFlags.NO_HINTING, RenderMode.NORMAL)
        if (ink := np.array(drawn.buffer)).size:
            glyphs.append(_Glyph(ink, drawn.left, drawn.top - len(ink)))
    return glyphs
