"""Tiled, compressed GeoTIFFs."""

import errno
from pathlib import Path
from typing import Any, Self

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.io import MemoryFile
from rasterio.windows import Window

from engine.grid import Block, Grid
from engine.io.derived import TAG
from engine.io.overviews import STEP, Overviews
from engine.progress import SILENT, Progress

TILE = 256
NODATA = {"float32": np.nan, "uint8": 255, "uint16": 65535, "int16": -(2**15), "int32": -(2**31)}


class RasterWriter:
    """Write a raster block by block; blocks that are whole tiles are fastest.

    NaN becomes the type's nodata value. `overviews` are for what is often looked at whole; making
    them heeds the Cancel of `progress`.
    `options` are GDAL's creation options, or another `nodata`.
    """

    def __init__(
        self,
        path: Path,
        grid: Grid,
        dtype: str = "float32",
        *,
        bands: int = 1,
        overviews: bool = False,
        progress: Progress = SILENT,
        **options: Any,
    ) -> None:
        self.path, self.grid, self.dtype, self.progress = path, grid, dtype, progress
        profile = {
            "nodata": NODATA[dtype],
            "tiled": True,
            "blockxsize": TILE,
            "blockysize": TILE,
            "interleave": "band",
            "compress": "zstd",
            "zstd_level": 1,
            "bigtiff": "if_safer",
        }
        self.dataset = rasterio.open(
            path,
            "w",
            "GTiff",
            grid.width,
            grid.height,
            bands,
            grid.crs,
            grid.transform,
            dtype,
            **profile | options,
        )
        self._levels = sum(max(grid.shape) / STEP**level >= TILE for level in range(1, 6)) if overviews else 0
        self._overviews = Overviews(self.dataset, self._levels) if self._levels else None

    def write(self, values: np.ndarray, block: Block | None = None, band: int = 1) -> None:
        if values.dtype.kind == "f" and self.dtype != "float32":
            values = np.where(np.isnan(values), self.dataset.nodata, values)
        values, (rows, columns) = values.astype(self.dtype, copy=False), block or np.s_[0:, 0:]
        window = Window.from_slices(rows, columns, *self.grid.shape)
        self.dataset.write(values[np.newaxis], [band], window=window)
        if self._overviews:
            self._overviews.note(values, window.row_off, window.col_off, band)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self.dataset.close()
            if not failure:
                self._verify()
                if self._overviews:
                    self._overviews.add_to(self.path, self.progress)
                    for level in range(self._levels):
                        self._verify(overview_level=level)
        except (RasterioError, CPLE_BaseError) as error:
            raise OSError(errno.EIO, f"{self.path.name} was cut short") from error

    def _verify(self, **options: int) -> None:
        """GDAL only logs a write that fails while the file closes, as on a full disk."""
        size = self.path.stat().st_size
        with rasterio.open(self.path, GEOREF_SOURCES="NONE", **options) as written:
            for band in written.indexes:
                for (row, column), _ in written.block_windows(band):
                    offset = written.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", bidx=band)
                    if int(offset or size) + written.block_size(band, row, column) > size:
                        raise RasterioError("a tile is missing")


def rounded(values: np.ndarray, bits: int) -> np.ndarray:
    """As float32, to so many of its 23 binary places. With `predictor=2` they then compress far better."""
    last_place = 1 << (23 - bits)
    digits = values.astype(np.float32, copy=False).view(np.int32) + last_place // 2
    return np.bitwise_and(digits, -last_place, out=digits).view(np.float32)


def write_derived(path: Path, grid: Grid, tag: str) -> None:
    """A raster without values, whose `tag` says how they are derived."""
    layout = {"nodata": np.nan, "sparse_ok": True, "compress": "zstd", "blockysize": TILE}
    with MemoryFile() as memory:  # GDAL would only log a full disk
        with memory.open(
            "GTiff", grid.width, grid.height, 1, grid.crs, grid.transform, "float32", **layout
        ) as raster:
            raster.update_tags(**{TAG: tag})
            raster.descriptions = (
                "Empty: Scarpline derives this factor when it is read. Export it for a GIS.",
            )
        path.write_bytes(memory.read())


def write_raster(path: Path, grid: Grid, values: np.ndarray, dtype: str = "float32", **options: Any) -> None:
    with RasterWriter(path, grid, dtype, **options) as writer:
        for block in writer.progress.quiet().each(grid.blocks()):
            writer.write(values[block], block)
