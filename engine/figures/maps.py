"""Layers over hillshade on a matplotlib axes, in map coordinates."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar
from PIL import Image, ImageFilter

from engine.figures.artists import MM_AN_INCH, Pixels
from engine.figures.map_layers import MapLayer
from engine.figures.painting import paint, values_on
from engine.figures.palette import INK
from engine.grid import Bounds, Grid
from engine.io.raster import Raster
from engine.progress import SILENT, Progress
from engine.text import number

MOST_PIXELS, PIXELS_A_PIECE = 16_000_000, 2_000_000
MOST_PIXELS_A_CELL = 6
HATCH, HATCH_SHARE = "//////", 0.42
HATCH_PIXEL, HATCH_BLUR = 0.3, 0.8
"""Millimetres on paper."""


def draw_map(
    axes: Axes,
    layers: Sequence[MapLayer],
    bounds: Bounds,
    dem: Path | None = None,
    *,
    dpi: float = 200,
    weight: float = 1.0,
    progress: Progress = SILENT,
) -> None:
    """Draw from the bottom up, shapes above rasters. Only what the axes can show at `dpi` is read."""
    left, bottom, right, top = bounds
    pixel = max((right - left) / axes.bbox.width, (top - bottom) / axes.bbox.height) * axes.figure.dpi / dpi
    rasters = [layer for layer in layers if layer.is_surface and layer.style.kind != "hatch"]
    if rasters or dem:
        files = [source for source in (*(layer.source for layer in rasters), dem) if isinstance(source, Path)]
        frame = _frame(bounds, pixel, [] if any(layer.covers for layer in rasters) else files)
        picture = paint(rasters, frame, dem, progress, printed=True)
        # Pieces of a PDF are packed side by side. They overlap, so that no viewer shows a seam.
        for rows, columns in frame.blocks(PIXELS_A_PIECE // frame.width):
            piece = slice(max(rows.start - 2, 0), rows.stop), columns
            axes.add_artist(Pixels(picture[piece], frame.part(piece).bounds))
    for layer in layers:
        if layer.style.kind == "hatch":
            _hatch(axes, layer, bounds, pixel * dpi / MM_AN_INCH * weight, weight)
        elif not layer.is_raster:
            from engine.figures.map_shapes import draw_shapes  # loads geopandas

            progress.check()
            draw_shapes(axes, layer, bounds, weight, progress.quiet())
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.xaxis.set_visible(False)
    axes.yaxis.set_visible(False)
    axes.spines[:].set_visible(True)


def _hatch(axes: Axes, layer: MapLayer, bounds: Bounds, metres_a_unit: float, weight: float) -> None:
    """Outlined patches. Spots too small to hold a few lines would look like dirt, and are left out."""
    frame = _frame(bounds, HATCH_PIXEL * metres_a_unit, [])
    marked = Image.fromarray((values_on(layer, frame) > 0) * np.uint8(255))
    share = (
        np.pad(np.asarray(marked.filter(ImageFilter.GaussianBlur(HATCH_BLUR / HATCH_PIXEL))), 1, "edge") / 255
    )
    if share.max() > HATCH_SHARE:
        x, y = frame.centres(np.arange(-1, frame.height + 1), np.arange(-1, frame.width + 1))
        patches = axes.contourf(x, y, share, (HATCH_SHARE, 2), colors="none", hatches=[HATCH], zorder=1.2)
        patches.set(edgecolor=layer.style.colour, linewidth=0.3 * weight, hatch_linewidth=0.35 * weight)


def _frame(bounds: Bounds, pixel: float, files: Sequence[Path]) -> Grid:
    """Pixels that divide the cells of the finest raster evenly, where they are smaller than those."""
    left, bottom, right, top = bounds
    smallest = math.sqrt((right - left) * (top - bottom) / MOST_PIXELS)
    pixel = max(pixel, smallest)
    grids = []
    for path in files:
        with Raster(path) as raster:
            grids.append(raster.grid)
    if grids and (finest := min(grids, key=lambda grid: grid.cell)).cell > pixel:
        pixel = finest.cell / min(round(finest.cell / pixel), int(finest.cell / smallest), MOST_PIXELS_A_CELL)
        left -= (left - finest.left) % pixel
        top += (finest.top - top) % pixel
    return Grid(left, top, pixel, math.ceil((right - left) / pixel), math.ceil((top - bottom) / pixel))


def add_scale_bar(axes: Axes, corner: str = "lower left") -> None:
    left, right = axes.get_xlim()
    length = round_down((right - left) / 4)
    bar = AnchoredSizeBar(
        axes.transData,
        length,
        length_text(length),
        corner,
        pad=0.35,
        borderpad=0.4,
        sep=2,
        label_top=True,
        color=INK,
        fontproperties=FontProperties(size=7),
    )
    bar.patch.set(facecolor="white", alpha=0.8, linewidth=0)
    axes.add_artist(bar)


def round_down(value: float) -> float:
    """The largest of 1, 2, 5, 10, 20, ... that is no more than `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return max((step * power for step in (1, 2, 5) if step * power <= value), default=power)


def length_text(metres: float) -> str:
    return f"{number(metres / 1000, 'g')} km" if metres >= 1000 else f"{number(metres, 'g')} m"
