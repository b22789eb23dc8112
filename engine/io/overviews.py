"""A GeoTIFF's overviews, made from its blocks as they are written. GDAL would read the whole file again."""

from ctypes import c_int, c_void_p
from pathlib import Path

import numpy as np
import rasterio._base
from rasterio.errors import RasterioError

from engine.io.gdal_library import GdalLibrary
from engine.progress import Progress

STEP = 4
"""The cells across one of the next overview."""
_UPDATE = _WRITE = 1
_call = GdalLibrary(rasterio._base.__file__).call


class Overviews:
    def __init__(self, dataset: rasterio.io.DatasetWriter, levels: int) -> None:
        """Measurements and pictures are averaged. Of classes, one cell stands for those around it."""
        dtype, self._nodata, self._levels = dataset.dtypes[0], dataset.nodata, levels
        self._smooth = dtype == "float32" or dataset.count > 1
        shape = dataset.count, -(-dataset.height // STEP), -(-dataset.width // STEP)
        self._first = np.full(shape, self._nodata or 0, dtype)

    def note(self, values: np.ndarray, top: int, left: int, band: int) -> None:
        assert top % STEP == left % STEP == 0
        thinned = self._thinned(values)
        self._first[band - 1, top // STEP :, left // STEP :][: len(thinned), : thinned.shape[1]] = thinned

    def add_to(self, path: Path, progress: Progress) -> None:
        """rasterio cannot add overviews without working them out."""
        factors = (c_int * self._levels)(*(STEP**level for level in range(1, self._levels + 1)))
        with rasterio.Env(ZSTD_LEVEL_OVERVIEW=1, ZLEVEL_OVERVIEW=1):
            if not (file := _call("GDALOpen", c_void_p, str(path), _UPDATE)):
                raise RasterioError("it cannot be opened again")
            try:
                _require("GDALBuildOverviews", file, "NONE", self._levels, factors, 0, None, None, None)
                for number, values in enumerate(self._first, 1):
                    self._fill(_call("GDALGetRasterBand", c_void_p, file, number), values, progress)
            finally:
                _require("GDALClose", file)

    def _fill(self, band: c_void_p, values: np.ndarray, progress: Progress) -> None:
        kind = _call("GDALGetRasterDataType", c_int, band)
        for level in range(self._levels):
            progress.check()
            values = np.ascontiguousarray(self._thinned(values)) if level else values
            overview, size = _call("GDALGetOverview", c_void_p, band, level), values.shape[::-1]
            _require("GDALRasterIO", overview, _WRITE, 0, 0, *size, values.ctypes, *size, kind, 0, 0)

    def _thinned(self, values: np.ndarray) -> np.ndarray:
        if not self._smooth:
            return values[::STEP, ::STEP]
        empty = np.isnan(values) if self._nodata and np.isnan(self._nodata) else values == self._nodata
        if empty.any():
            sums, counts = _sums(np.where(empty, 0, values)), _sums(~empty)
        else:
            rows, columns = (_row_sums(np.ones(side, bool)) for side in values.shape)
            sums, counts = _sums(values), np.outer(rows, columns)
        means = np.divide(sums, counts, out=np.full_like(sums, self._nodata or 0), where=counts > 0)
        return means if values.dtype.kind == "f" else np.rint(means).astype(values.dtype)


def _sums(values: np.ndarray) -> np.ndarray:
    return _row_sums(_row_sums(values).T).T


def _row_sums(values: np.ndarray) -> np.ndarray:
    sums = values[::STEP].astype(np.float32)
    for row in range(1, STEP):
        sums[: len(values[row::STEP])] += values[row::STEP]
    return sums


def _require(name: str, *arguments: object) -> None:
    if _call(name, c_int, *arguments):
        raise RasterioError(f"{name} failed")
