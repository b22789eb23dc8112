"""Rasters painted over hillshade into one picture, strip by strip."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageColor

from engine.figures.colours import HATCH_PERIOD, colourise
from engine.figures.map_layers import MapLayer
from engine.grid import Bounds, Grid
from engine.io.raster import Raster
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.shading import LEVEL_BRIGHTNESS, USUAL_LIGHTING, Lighting, hillshade

# Whole periods, so that hatching runs on from one strip to the next.
STRIP = 48 * HATCH_PERIOD
# What the deepest shadow leaves of the ground below the layers, and then of the whole. It is faint over the
# layers, or a zone in shadow would pass for the next higher one.
GROUND_SHADOW, SHADOW = 0.66, 0.85
BARE_SHADOW = 0.38
"""With no raster over it, the relief is stronger, so that small scarps show. Any darker, and it would hide outlines."""
# On paper, level ground has exactly the legend's colour. Slopes are darkened or lightened by at most these shares.
LEVEL_LIGHT, PRINTED_SHADOW, PRINTED_GLOW = 1 + 254 * LEVEL_BRIGHTNESS, 0.36, 0.2
PRINTED_GROUND = "#f1f0ec"
# A satellite's raw values leave forest near black; a photograph in bytes has been brightened already.
RAW_GAMMA = 0.7
# Cells up to so many pixels wide look no coarser than their smooth outlines.
SMALL_CELL_PIXELS = 2

Painter = Callable[[Grid], np.ndarray]
"""Gives RGBA bytes for the pixels of a frame."""


def painter(
    layers: Sequence[MapLayer],
    dem: Path | None = None,
    *,
    printed: bool = False,
    lighting: Lighting = USUAL_LIGHTING,
) -> Painter:
    """The first layer is lowest. Pixels are clear where there is neither ground nor layer."""
    painters = [layer_painter(layer) for layer in layers]
    relief = relief_under(layers, dem)

    def paint_frame(frame: Grid) -> np.ndarray:
        levels = light_levels(relief, frame, lighting) if relief else np.zeros(frame.shape, np.uint8)
        colours = (paint_layer(frame) for paint_layer in painters)
        return blended(layers, colours, levels, shaded=bool(relief), printed=printed)

    return paint_frame


def relief_under(layers: Sequence[MapLayer], dem: Path | None) -> Path | None:
    """A photograph has shadows of its own."""
    return None if any(layer.style.is_photograph for layer in layers) else dem


def blended(
    layers: Sequence[MapLayer],
    colours: Iterable[np.ndarray],
    levels: np.ndarray,
    *,
    shaded: bool,
    printed: bool,
) -> np.ndarray:
    """From each layer's colours and the levels of light. No pixel depends on any other."""
    shadow = GROUND_SHADOW if any(layer.is_surface for layer in layers) else BARE_SHADOW
    picture = _bare_ground(levels) if printed else _greys(shadow, levels)
    for layer, own in zip(layers, colours, strict=True):
        over = Image.fromarray(own)
        if layer.opacity < 1:
            over.putalpha(over.getchannel("A").point([round(n * layer.opacity) for n in range(256)]))
        picture = Image.alpha_composite(picture, over)
    if printed and shaded:
        return np.asarray(_shaded(picture, levels))
    return np.asarray(
        ImageChops.multiply(picture, _greys(SHADOW, levels, off_ground=255)) if shaded else picture
    )


def paint(
    layers: Sequence[MapLayer],
    frame: Grid,
    dem: Path | None = None,
    progress: Progress = SILENT,
    *,
    printed: bool = False,
    lighting: Lighting = USUAL_LIGHTING,
) -> np.ndarray:
    colours = painter(layers, dem, printed=printed, lighting=lighting)
    return np.concatenate(
        list(in_threads(lambda block: colours(frame.part(block)), frame.blocks(STRIP), progress))
    )


def layer_painter(layer: MapLayer) -> Painter:
    if not layer.is_raster:
        from engine.figures.map_shapes import shape_painter  # loads geopandas

        if not (layer.as_cells and isinstance(layer.as_cells.source, Path)):
            return shape_painter(layer)
        with Raster(layer.as_cells.source) as raster:
            finest = raster.grid.cell / SMALL_CELL_PIXELS
        of_cells, of_shapes = layer_painter(layer.as_cells), cache(partial(shape_painter, layer))
        return lambda frame: of_cells(frame) if frame.cell >= finest else of_shapes()(frame)
    if layer.style.kind != "image":
        return lambda frame: colourise(values_on(layer, frame), layer.style)
    assert isinstance(layer.source, Path)
    bands = (layer.style.bands * 3)[:3] or (1, 1, 1)
    as_given = [(layer.style.low, layer.style.high)] * 3
    limits = band_limits(layer.source, bands, layer.stretch) if layer.style.is_photograph else as_given
    with Raster(layer.source) as raster:
        gamma = 1.0 if raster.dataset.dtypes[0] == "uint8" else RAW_GAMMA

    def photograph(frame: Grid) -> np.ndarray:
        colours = np.empty((*frame.shape, 4), np.uint8)
        for channel, (band, (low, high)) in enumerate(zip(bands, limits, strict=True)):
            values = values_on(layer, frame, band)
            colours[..., channel] = 255 * np.fmin(np.fmax((values - low) / (high - low or 1), 0), 1) ** gamma
        colours[..., 3] = np.where(np.isnan(values), 0, 255)
        return colours

    return photograph


@lru_cache(32)  # The window paints an image anew at each pan.
def band_limits(
    path: Path, bands: tuple[int, ...], stretch: tuple[float, float]
) -> list[tuple[float, float]]:
    """The values of an image that are shown as black and as white."""
    with Raster(path) as raster:
        samples = [raster.preview(band, 512) for band in bands]
    found = [sample[~np.isnan(sample)] for sample in samples]
    limits = [np.percentile(values, stretch) if len(values) else (0, 1) for values in found]
    return [(float(low), float(high)) for low, high in limits]


def values_on(layer: MapLayer, frame: Grid, band: int = 1) -> np.ndarray:
    if isinstance(layer.source, tuple):
        return _placed(layer.source, frame, Image.Resampling.NEAREST)
    with Raster(layer.source) as raster:
        return _placed(raster.view(frame.bounds, frame.cell, band), frame, Image.Resampling.NEAREST)


def light_levels(dem: Path, frame: Grid, lighting: Lighting) -> np.ndarray:
    """From 1 in deep shadow to 255 in full light, and 0 where there is no ground."""
    left, bottom, right, top = frame.bounds
    with Raster(dem) as raster:
        margin, direction = 2 * max(frame.cell, raster.grid.cell), lighting.on_grid(raster.grid)
        seen = raster.view(
            (left - margin, bottom - margin, right + margin, top + margin), frame.cell, smooth=True
        )
    if seen is None:
        return np.zeros(frame.shape, np.uint8)
    heights, bounds = seen
    cell = (bounds[2] - bounds[0]) / heights.shape[1]
    light = 1.5 + 254 * hillshade(
        heights, cell, direction, lighting.exaggeration, lighting.several_directions
    )
    enlarged = cell > 1.2 * frame.cell
    placed = _placed(
        (light, bounds), frame, Image.Resampling.BILINEAR if enlarged else Image.Resampling.NEAREST
    )
    return np.fmax(placed, 0, out=placed).astype(np.uint8)


def _greys(shadow: float, levels: np.ndarray, off_ground: int = 0) -> Image.Image:
    table = np.full((256, 4), 255, np.uint8)
    table[0], table[1:, :3] = off_ground, np.linspace(255 * shadow, 255, 255).round()[:, np.newaxis]
    return _looked_up(table, levels)


def _bare_ground(levels: np.ndarray) -> Image.Image:
    table = np.zeros((256, 4), np.uint8)
    table[1:] = ImageColor.getcolor(PRINTED_GROUND, "RGBA")
    return _looked_up(table, levels)


def _shaded(picture: Image.Image, levels: np.ndarray) -> Image.Image:
    table, light = np.zeros((256, 4), np.uint8), np.arange(1, 256)
    table[1:, :3] = np.where(light > LEVEL_LIGHT, 255, 0)[:, np.newaxis]
    table[1:, 3] = 255 * np.interp(light, (1, LEVEL_LIGHT, 255), (PRINTED_SHADOW, 0, PRINTED_GLOW))
    return Image.alpha_composite(picture, _looked_up(table, levels))


def _looked_up(table: np.ndarray, levels: np.ndarray) -> Image.Image:
    image = Image.fromarray(levels)
    image.putpalette(table.tobytes(), "RGBA")
    return image.convert("RGBA")


def _placed(seen: tuple[np.ndarray, Bounds] | None, frame: Grid, resampling: Image.Resampling) -> np.ndarray:
    if seen is None:
        return np.full(frame.shape, np.nan, np.float32)
    values, (left, bottom, right, top) = seen
    across, down = values.shape[1] / (right - left), values.shape[0] / (top - bottom)
    affine = (
        frame.cell * across,
        0,
        (frame.left - left) * across,
        0,
        frame.cell * down,
        (top - frame.top) * down,
    )
    image = Image.fromarray(np.ascontiguousarray(values, np.float32))
    size = frame.width, frame.height
    return np.array(image.transform(size, Image.Transform.AFFINE, affine, resampling, fillcolor=np.nan))
