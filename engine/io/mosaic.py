"""Several tiles read as one raster. Nothing is joined before it is asked for, so a mosaic may be of any size."""

import math
from collections.abc import Sequence

import numpy as np
import rasterio
from rasterio.coords import disjoint_bounds
from rasterio.merge import merge
from rasterio.windows import Window

from engine.errors import InputError
from engine.grid import Block
from engine.io.crs import crs_name, earthly
from engine.io.raster import Raster, UserRaster
from engine.text import tr


class Mosaic(UserRaster):
    """One band of the tiles, at the finest one's cells. Where they overlap, `fills` give way to values."""

    def __init__(self, tiles: Sequence[Raster], band: int, fills: Sequence[float]) -> None:
        self.path, self._band, self._fills = tiles[0].path, band, fills
        self._tiles = tiles
        for tile in tiles:
            _require_alike(tiles[0], tile)
        dx, dy = min((tile.dataset.res for tile in tiles), key=math.prod)
        edges = np.array([tile.dataset.bounds for tile in tiles])
        (left, bottom), (right, top) = edges[:, :2].min(axis=0), edges[:, 2:].max(axis=0)
        # It holds no cells, and only says where they lie.
        self.dataset = rasterio.open(
            f'<VRTDataset rasterXSize="{round((right - left) / dx)}" rasterYSize="{round((top - bottom) / dy)}">'
            f"<GeoTransform>{left},{dx},0,{top},0,{-dy}</GeoTransform>"
            '<VRTRasterBand dataType="Float32"/></VRTDataset>'
        )

    def read(
        self,
        block: Block | None = None,
        band: int = 1,
        *,
        shape: tuple[int, int] | None = None,
        **_: object,
    ) -> np.ndarray:
        window = Window.from_slices(*block or (slice(None),) * 2, *self.dataset.shape)
        left, bottom, right, top = bounds = self.dataset.window_bounds(window)
        height, width = shape or (window.height, window.width)
        cell = (right - left) / width, (top - bottom) / height
        joined = np.full((height, width), np.nan, np.float32)
        for tile in (tile for tile in self._tiles if not disjoint_bounds(tile.dataset.bounds, bounds)):
            with tile.read_errors():
                values = merge([tile.dataset], bounds, cell, np.nan, "float32", indexes=[self._band])[0][0]
            np.copyto(
                joined, values, where=(np.isnan(joined) | np.isin(joined, self._fills)) & ~np.isnan(values)
            )
        return joined


def _require_alike(first: Raster, tile: Raster) -> None:
    if tile.dataset.crs != first.dataset.crs:
        ours, theirs = (crs_name(earthly(raster.dataset.crs)) for raster in (first, tile))
        cause = tr(
            "{first} is in {ours} and {other} in {theirs}, so the tiles cannot be joined.",
            first=first.path.name,
            ours=ours,
            other=tile.path.name,
            theirs=theirs,
        )
    elif tile.dataset.count != first.dataset.count:
        cause = tr(
            "{first} and {other} differ in their number of bands, so the tiles cannot be joined.",
            first=first.path.name,
            other=tile.path.name,
        )
    elif (cells := tile.dataset.transform).b or cells.d or not cells.a > 0 > cells.e:
        cause = tr(
            "The rows of {file} do not run from north to south, so the tiles cannot be joined.",
            file=tile.path.name,
        )
    else:
        return
    raise InputError(cause, tr("Choose tiles of one product, in one coordinate system."), field="file")
