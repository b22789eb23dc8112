"""A small map of the whole study area that shows where a sheet lies."""

from dataclasses import replace

import shapely
from matplotlib.patches import Rectangle

from engine.figures.map_layers import MapView
from engine.figures.maps import draw_map
from engine.figures.page import Page, Row, paragraph, stack
from engine.figures.palette import ALERT, MUTED
from engine.grid import Bounds
from engine.text import tr

WIDTH, HEIGHT, SMALLEST_MARK = 44.0, 28.0, 1.5


def locator(view: MapView, shown: Bounds, width: float) -> Row:
    left, bottom, right, top = view.ground
    metres_a_unit = max((right - left) / min(width, WIDTH), (top - bottom) / HEIGHT)
    across, down = (right - left) / metres_a_unit, (top - bottom) / metres_a_unit
    borders = [replace(layer, names=None) for layer in view.layers if layer.is_borders]

    def draw(page: Page, x: float, y: float) -> None:
        axes = page.axes(x, y, across, down)
        draw_map(axes, borders, view.ground, view.dem, weight=0.35 * page.zoom)
        axes.spines[:].set(linewidth=0.4 * page.zoom, color=MUTED)
        middle = shapely.box(*shown).centroid
        wide, high = (max(shown[n + 2] - shown[n], SMALLEST_MARK * metres_a_unit) for n in range(2))
        corner = middle.x - wide / 2, middle.y - high / 2
        axes.add_artist(
            Rectangle(corner, wide, high, fc=(ALERT, 0.25), ec=ALERT, lw=page.zoom, zorder=4, clip_on=False)
        )

    return stack(
        [paragraph(tr("Location of this sheet"), width, 8, weight="bold"), Row(1), Row(down + 3, draw)]
    )
