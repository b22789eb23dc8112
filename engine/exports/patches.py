"""A raster of classes as polygons."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

import geopandas as gpd
import numpy as np

from engine.exports.layers import LayerSource
from engine.grid import Block, Grid
from engine.io.geopackage_export import write_polygons
from engine.io.outlines import Rings, polygons, traced
from engine.io.patch_blobs import patch_blobs
from engine.io.raster import Raster, read_raster
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Category, Layer
from engine.text import ENGLISH, speaking
from engine.text.phrases.exports import MARKED

T = TypeVar("T")

# Polygons end at the edges of squares this wide, so that none has more holes than a GIS can draw.
POLYGON_CELLS = 1024
CODE, LABEL, AREA = "code", "class", "area_m2"


def as_shapes(layer: Layer) -> Layer:
    """How the polygons look."""
    style = layer.style
    classes = style.classes or (Category(value=1, label=layer.title or MARKED, colour=style.colour),)
    look = {"kind": "shapes", "field": CODE, "classes": classes, "fill": 1.0 if style.classes else 0.4}
    return layer.model_copy(update={"style": style.model_copy(update=look)})


def patch_tables(source: LayerSource, progress: Progress) -> Iterator[gpd.GeoDataFrame]:
    """One for each square of the raster."""

    def table(rings: Rings, labels: list[str], square: Grid) -> gpd.GeoDataFrame:
        shapes = gpd.GeoSeries(polygons(rings, square), crs=square.crs)
        fields = {CODE: rings.codes, LABEL: np.array(labels, object), AREA: shapes.area.round(1)}
        return gpd.GeoDataFrame(fields, geometry=shapes)

    return _each_square(source, table, progress)


def write_patches(source: LayerSource, path: Path, name: str, progress: Progress) -> None:
    """As the layer `name` of a GeoPackage."""

    def rows(system: int) -> Iterator[tuple[object, ...]]:
        def of_square(rings: Rings, labels: list[str], square: Grid) -> Iterator[tuple[object, ...]]:
            blobs, areas = patch_blobs(rings, square, system)
            return zip(blobs, rings.codes.tolist(), labels, areas.round(1).tolist(), strict=True)

        return chain.from_iterable(_each_square(source, of_square, progress.part(0, 0.7)))

    write_polygons(
        path, name, _grid(source), {CODE: "MEDIUMINT", LABEL: "TEXT", AREA: "REAL"}, rows, progress
    )


def _grid(source: LayerSource) -> Grid:
    with Raster(source.path) as raster:
        return replace(raster.grid, crs=source.project.grid.crs)


def _each_square(
    source: LayerSource, work: Callable[[Rings, list[str], Grid], T], progress: Progress
) -> Iterator[T]:
    """`work` gets the square's patches and their labels."""
    grid, path = _grid(source), source.path
    with speaking(ENGLISH):  # Programs read these values.
        labels = {category.value: str(category.label) for category in as_shapes(source.layer).style.classes}

    def trace(block: Block) -> T:
        values = read_raster(path, block)
        values = (values > 0).astype(np.float32) if source.layer.style.kind == "hatch" else values
        known = np.isin(values, list(labels))
        rings = traced(np.where(known, values, 0), known)
        return work(rings, [labels[code] for code in rings.codes.tolist()], grid.part(block))

    return in_threads(trace, grid.blocks(POLYGON_CELLS, POLYGON_CELLS), progress)
