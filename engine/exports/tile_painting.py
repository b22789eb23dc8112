"""Layers as pictures in degrees or in Web Mercator.

These have tens of millions of pixels, but few colours. So each combination of the layers' colours and the
light is blended once, and the pixels look it up.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pyproj import Transformer
from rasterio.windows import Window

from engine.figures.colours import HATCH_PERIOD, colourise
from engine.figures.map_layers import MapLayer
from engine.figures.memory import remembered
from engine.figures.painting import SMALL_CELL_PIXELS, blended, layer_painter, light_levels, relief_under
from engine.grid import Block, Grid
from engine.io.datums import crs_on_globe
from engine.io.pictures import looked_up, warped
from engine.io.raster import Raster
from engine.terrain.shading import USUAL_LIGHTING

# Within squares this wide, a change of projection is as good as linear.
MESH_PIXELS = 128

Coded = tuple[np.ndarray, np.ndarray]
"""A 32-bit code for each pixel, and the colour of each code as one word."""


def tile_painter(
    layers: Sequence[MapLayer], grid: Grid, crs: str, dem: Path | None = None, *, printed: bool = False
) -> Callable[[Grid, float], np.ndarray]:
    """Paints on the `grid`, as `painter` does, and moves the pixels into a frame whose rows are `squash` cells high."""
    to_project = Transformer.from_crs(crs, crs_on_globe(grid), always_xy=True)
    coders = [_coder(layer, grid) for layer in layers]
    relief = relief_under(layers, dem)

    def paint(block: Block, part: Grid) -> np.ndarray:
        coded = [coder(block, part) for coder in coders]
        if relief:
            light = remembered((relief, part), partial(light_levels, relief, part, USUAL_LIGHTING))
            coded.append((light, np.arange(256, dtype=np.uint8)))
        else:
            coded.append((np.zeros((), np.uint8), np.zeros(1, np.uint8)))
        keys = coded[0][0]
        for codes, table in coded[1:]:
            keys *= len(table)
            keys += codes
        *words, levels = np.meshgrid(*(table for _, table in coded), indexing="ij")
        colours = (one.reshape(1, -1, 1).view(np.uint8) for one in words)
        blends = blended(layers, colours, levels.reshape(1, -1), shaded=bool(relief), printed=printed)
        return looked_up(blends.view(np.uint32).flatten(), keys)

    def picture(frame: Grid, squash: float) -> np.ndarray:
        across, down = (np.append(np.arange(0, side, MESH_PIXELS), side) for side in frame.shape[::-1])
        x, y = to_project.transform(
            *np.meshgrid(frame.left + across * frame.cell, frame.top - down * frame.cell * squash)
        )
        block = grid.block_around((x.min(), y.min(), x.max(), y.max()), 1)
        if not (part := grid.part(block)).size:
            return np.zeros(frame.shape, np.uint32)
        n = max(1, round(grid.cell * across[1] / math.hypot(x[0, 1] - x[0, 0], y[0, 1] - y[0, 0])))
        part = replace(part, cell=part.cell / n, width=part.width * n, height=part.height * n)
        return warped(paint(block, part), across, down, np.dstack([x - part.left, part.top - y]) / part.cell)

    return picture


def _coder(layer: MapLayer, grid: Grid) -> Callable[[Block, Grid], Coded]:
    """It takes a block of the grid, and the same ground in pixels."""
    colours = layer_painter(layer)

    def by_colour(_block: Block, part: Grid) -> Coded:
        codes, table = pd.factorize(colours(part).view(np.uint32).ravel())
        return codes.astype(np.uint32).reshape(part.shape), table

    cells = layer.as_cells or layer
    if cells.style.kind not in ("classes", "hatch") or not isinstance(path := cells.source, Path):
        return by_colour
    with Raster(path) as raster:
        if (raster.dataset.dtypes[0], raster.dataset.shape) != ("uint8", grid.shape):
            return by_colour
        values = np.where(np.arange(256) == raster.dataset.nodata, np.nan, np.arange(256, dtype=np.float32))
    # What each byte looks like over one period of a hatching. Its first pixel has ink.
    swatches = colourise(np.tile(values.repeat(HATCH_PERIOD), (HATCH_PERIOD, 1)), cells.style).view(
        np.uint32
    )[..., 0]
    table, codes = np.unique(np.append(np.uint32(0), swatches[0, ::HATCH_PERIOD]), return_inverse=True)
    inked = swatches[:, HATCH_PERIOD : 2 * HATCH_PERIOD] > 0 if cells.style.kind == "hatch" else None

    def by_byte(block: Block, part: Grid) -> Coded:
        n = round(grid.cell / part.cell)
        if layer.as_cells and n > SMALL_CELL_PIXELS:
            return by_colour(block, part)
        with Raster(path) as raster, raster.read_errors():
            stored = raster.dataset.read(1, window=Window.from_slices(*block))
        found = looked_up(codes[1:].astype(np.uint32), stored)
        found = found.repeat(n, 0).repeat(n, 1) if n > 1 else found
        if inked is not None:
            found *= np.tile(inked, [side // HATCH_PERIOD + 1 for side in part.shape])[
                : part.height, : part.width
            ]
        return found, table

    return by_byte
