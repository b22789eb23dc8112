"""Our quick ways of drawing, against matplotlib's own."""

import io
from itertools import combinations

import geopandas as gpd
import numpy as np
import pypdfium2
import pytest
import shapely
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from engine.figures import map_shapes
from engine.figures.artists import Lettering
from engine.figures.content import Plot
from engine.figures.map_layers import MapLayer, Pen
from engine.figures.maps import draw_map
from engine.figures.page import Page
from engine.figures.theme import rendered, save, themed, titled
from engine.project import Style


def ink(picture):
    """How much there is, where its middle lies, and how far it spreads, in pixels."""
    dark = 255.0 - np.asarray(picture)[..., 0]
    places = np.indices(dark.shape).reshape(2, -1)
    middle = np.average(places, axis=1, weights=dark.ravel())
    spread = np.average((places.T - middle) ** 2, axis=0, weights=dark.ravel()) ** 0.5
    return dark.sum(), [*middle, *spread]


@pytest.mark.parametrize("text", ["Share (gy) 20%", r"$5 \$ a", "گڑھی حبیب", "∮ fallback"])
@pytest.mark.parametrize(
    ("kind", "look"),
    [
        (Text, {"ha": "right"}),
        (Lettering, {}),
        (Lettering, {"ha": "center", "rotation": 90}),
        (lambda *words, **look: Lettering(*words, halo=(2, 1), **look), {"ha": "center", "va": "center"}),
    ],
)
def test_words_stand_where_matplotlib_puts_them(text, kind, look):
    with themed(), rc_context({"text.hinting": "no_hinting"}):
        ours, canvas = Figure((3, 3)), FigureCanvasAgg(Figure((3, 3), dpi=200))
        ours.add_artist(kind(0.5, 0.5, text, **look))
        canvas.figure.text(0.5, 0.5, text, rotation_mode="anchor", **look)
        canvas.draw()
        (amount, place), (expected, its_place) = ink(rendered(ours, 200)), ink(canvas.buffer_rgba())
    assert amount == pytest.approx(expected, rel=0.03)
    assert place == pytest.approx(its_place, abs=2)


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_a_picture_keeps_its_place_its_colours_and_its_gaps(suffix):
    colours = np.array([[(255, 0, 0, 255), (0, 0, 255, 255)], [(0, 255, 0, 255), (0, 0, 0, 0)]], np.uint8)
    with themed():
        (page := Page(50, 50)).picture(10, 20, 20, 20, colours)
        if suffix == ".png":
            picture = rendered(page.figure, 25.4).convert("RGB")
        else:
            document = pypdfium2.PdfDocument(io.BytesIO(save(page.figure, suffix, 200)))
            picture = document[0].render(scale=25.4 / 72).to_pil().convert("RGB")
    seen = [picture.getpixel(at) for at in ((12, 22), (28, 22), (12, 38), (28, 38), (8, 22), (12, 18))]
    assert np.abs(np.subtract(seen, [*colours.reshape(4, 4)[:3, :3], *[(255, 255, 255)] * 3])).max() < 8


@pytest.mark.parametrize("pen", [Pen(), Pen(0.2, casing="#ffffff")])
def test_specks_as_dots_leave_as_much_ink_as_their_outlines(monkeypatch, pen):
    x, y, width, height = np.random.default_rng(0).uniform(0, 1, (4, 3000)) * [[6000], [9000], [35], [35]]
    layer = MapLayer(
        gpd.GeoDataFrame(geometry=shapely.box(x, y, x + width, y + height)),
        Style(kind="shapes", colour="#000000", fill=1),
        pen=pen,
    )

    def drawn(most):
        monkeypatch.setattr(map_shapes, "MOST_SPECKS", most)
        with themed():
            axes = (page := Page(100, 100)).axes(0, 0, 100, 100)
            draw_map(axes, [layer], (0, 0, 10_000, 10_000))
            axes.set_axis_off()
            return bool(axes.collections), *ink(rendered(page.figure, 200))

    (are_outlined, amount, place), (were_outlined, expected, its_place) = drawn(100), drawn(5000)
    assert (are_outlined, were_outlined) == (False, True)
    assert amount == pytest.approx(expected, rel=0.1)
    assert place == pytest.approx(its_place, abs=2)


@pytest.mark.parametrize("side", ["upper center", "lower center", "right center"])
def test_a_title_a_legend_and_their_plot_keep_apart(side):
    def draw(figure):
        figure.subplots().plot([0, 1], label="Line")
        figure.legend(loc=f"outside {side}")

    with themed():
        figure = titled(Plot("key", "", draw), "A long title. " * 12, 100)
        boxes = [one.get_tightbbox() for one in (*figure.texts, *figure.legends, *figure.axes)]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
