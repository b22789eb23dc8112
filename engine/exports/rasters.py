"""A raster as a GeoTIFF."""

from pathlib import Path

from engine.exports.qgis_style import raster_qml
from engine.io.raster import Raster
from engine.io.raster_writer import TILE, RasterWriter
from engine.parallel import thread_count
from engine.progress import Progress
from engine.project import Item, Layer, Project

QGIS_STRETCH = (1, 99)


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
