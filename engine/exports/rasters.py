"""A raster as a GeoTIFF, and a classed one as polygons."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.exports.qgis_style import raster_qml
from engine.grid import Block
from engine.io.raster import Raster, read_raster
from engine.io.raster_writer import TILE, RasterWriter
from engine.parallel import in_threads, thread_count
from engine.progress import Progress
from engine.project import Category, Item, Layer, Project
from engine.text import ENGLISH, speaking
from engine.text.phrases.exports import MARKED

if TYPE_CHECKING:
    import geopandas as gpd

# Polygons end at the edges of squares this wide, so that none has more holes than a GIS can draw.
POLYGON_CELLS = 1024
QGIS_STRETCH = (1, 99)
CODE, LABEL = "code", "class"


def write_geotiff(project: Project, item: Item, layer: Layer, path: Path, progress: Progress) -> None:
    """Deflate without a predictor, which every GIS reads. The style goes beside it."""
    source, style = project.path(item, layer.file), layer.style
    with Raster(source) as raster:
        grid, dataset = raster.grid, raster.dataset
        dtype, options = dataset.dtypes[0], {"nodata": dataset.nodata}
        if small_codes := style.kind == "classes" and all(0 <= int(c.value) < 255 for c in style.classes):
            dtype, options = "uint8", {}
        options |= {"compress": "deflate", "zlevel": 1, "num_threads": thread_count()}
        with RasterWriter(
            path, grid, dtype, bands=dataset.count, overviews=True, progress=progress, **options
        ) as writer:
            if small_codes:
                colours = {int(c.value): (*bytes.fromhex(c.colour[1:]), 255) for c in style.classes}
                writer.dataset.write_colormap(1, colours)
            for block in progress.part(0, 0.8).each(grid.blocks(TILE)):
                for band in dataset.indexes:
                    writer.write(raster.read(block, band), block, band)
    limits = []
    if style.kind == "image":
        from engine.figures.painting import band_limits  # loads matplotlib

        limits = band_limits(source, (style.bands * 3)[:3], QGIS_STRETCH)
    path.with_suffix(".qml").write_text(raster_qml(layer, limits), "utf-8")


def as_shapes(layer: Layer) -> Layer:
    """How the polygons of a classed raster look."""
    style = layer.style
    classes = style.classes or (Category(value=1, label=layer.title or MARKED, colour=style.colour),)
    look = {"kind": "shapes", "field": CODE, "classes": classes, "fill": 1.0 if style.classes else 0.4}
    return layer.model_copy(update={"style": style.model_copy(update=look)})


def polygons(project: Project, item: Item, layer: Layer, progress: Progress) -> Iterator[gpd.GeoDataFrame]:
    """One table for each square of the raster."""
    import geopandas as gpd

    from engine.io.outlines import outlines  # loads numba

    with speaking(ENGLISH):  # Programs read these values.
        labels = {category.value: str(category.label) for category in as_shapes(layer).style.classes}
    path = project.path(item, layer.file)
    with Raster(path) as raster:
        grid = raster.grid

    def trace(block: Block) -> gpd.GeoDataFrame:
        values = read_raster(path, block)
        values = (values > 0).astype(np.float32) if layer.style.kind == "hatch" else values
        known = np.isin(values, list(labels))
        shapes, codes = outlines(np.where(known, values, 0), known, grid.part(block))
        table = gpd.GeoDataFrame({CODE: codes}, geometry=shapes, crs=project.grid.crs)
        table.insert(1, LABEL, table[CODE].map(labels).astype(object))
        table.insert(2, "area_m2", table.area.round(1))
        return table

    return in_threads(trace, grid.blocks(POLYGON_CELLS, POLYGON_CELLS), progress)
