"""A user's raster, cleaned and brought onto a grid."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pyproj import CRS
from rasterio.enums import Resampling
from rasterio.io import MemoryFile
from rasterio.transform import array_bounds
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

from engine.errors import InputError
from engine.grid import Block, Bounds, Grid
from engine.io.crs import earthly, move_bounds, same_crs
from engine.io.datums import shifted_crs
from engine.io.mosaic import Mosaic
from engine.io.raster import Raster, UserRaster
from engine.progress import Progress
from engine.text import tr
from engine.text.phrases import imports as words

FILL_VALUES = (-999, -8888, -9998, -9999, -99999, -999999, -32766, -32767, -32768, -2147483648)
LARGEST_OF_TYPE = {"int16": 32767, "uint16": 65535, "int32": 2147483647, "uint32": 4294967295}
# The default, an eighth of a cell, shifts rows against each other and stripes the curvature.
WARP_TOLERANCE = 1e-4
# GDAL warps only between named systems; any will do when both sides are the same.
STAND_IN_CRS = "EPSG:3857"


class SourceCells(NamedTuple):
    """Values for a grid. Several threads may `read` at once, and each may change what it gets."""

    blocks: list[Block]
    read: Callable[[Block], np.ndarray]


class RasterSource:
    """One band of a file as a user brought it."""

    def __init__(self, raster: Raster, band: int, name: str) -> None:
        self._reading = threading.Lock()
        self.raster, self.band, self.name = raster, band, name
        self.dataset = raster.dataset
        self.stated_crs = self.dataset.crs
        self.crs: CRS | None = earthly(self.stated_crs)
        self.dtype: str = self.dataset.dtypes[band - 1]
        largest = LARGEST_OF_TYPE.get(self.dtype)
        self.fill_values: list[float] = [*FILL_VALUES, *([largest] if largest else [])]
        self.fills_found: set[float] = set()
        self.floor = -math.inf
        """Stored values under this are empty."""
        self.scale, self.offset = self.dataset.scales[band - 1], self.dataset.offsets[band - 1]
        axes = CRS.from_user_input(self.dataset.crs).axis_info if self.dataset.crs else []
        upward = (axis.unit_name for axis in axes if axis.direction == "up")
        self.unit: str = self.dataset.units[band - 1] or next(upward, "")

    @property
    def bounds(self) -> Bounds:
        left, bottom, right, top = array_bounds(*self.dataset.shape, self.dataset.transform)
        return min(left, right), min(bottom, top), max(left, right), max(bottom, top)

    @property
    def is_scaled(self) -> bool:
        return (self.scale, self.offset) != (1, 0)

    def read(self, block: Block | None = None) -> np.ndarray:
        with self._reading:
            values = self.raster.read(block, self.band)
        return self._clean(values)

    def preview(self, side: int = 2048) -> np.ndarray:
        return self._clean(self.raster.preview(self.band, side))

    def cells_under(self, grid: Grid, side: int = 1024) -> np.ndarray:
        """This file's own cells under the middle of `grid`, at most `side` across."""

        def middle(low: float, high: float, size: int) -> slice:
            low, high = np.clip(low, 0, size - 1), np.clip(high, 1, size)
            cut = max(0, high - low - side) / 2
            return slice(math.floor(low + cut), math.ceil(high - cut))

        across, down = self._span(grid)
        return self.read((middle(*down, self.dataset.height), middle(*across, self.dataset.width)))

    def matches(self, grid: Grid) -> bool:
        """Whether the cells of `grid` are cells of this file, so that values can be copied unchanged."""
        transform = self.dataset.transform
        upright = transform.b == transform.d == 0 and transform.a > 0 > transform.e
        if not upright or not same_crs(self.crs, shifted_crs(grid)):
            return False
        across, down = self._span(grid)
        left, top = round(across[0]), round(down[0])
        return np.allclose(
            (*across, *down), (left, left + grid.width, top, top + grid.height), rtol=0, atol=2e-3
        )

    def onto(self, grid: Grid, interpolation: str) -> SourceCells:
        """Finer cells are averaged; with `nearest`, their mode is taken."""
        across, down = self._span(grid)
        fineness = math.sqrt((across[1] - across[0]) * (down[1] - down[0]) / grid.size)
        resampling = Resampling[interpolation]
        if fineness >= 2:
            resampling = Resampling.mode if interpolation == "nearest" else Resampling.average
        # Copying is quickest in blocks that the processor's cache holds, and warping in large ones.
        side = 512 if self.matches(grid) else max(32, 1024 >> max(0, round(math.log2(fineness))))
        return SourceCells(
            grid.blocks(side, 2 * side),
            lambda block: self._block_onto(grid.part(block), resampling, math.ceil(fineness) + 3),
        )

    def notice_fills(self, progress: Progress) -> None:
        if self.fills_found:
            listed = ", ".join(f"{value:g}" for value in sorted(self.fills_found))
            progress.notice(words.FILL_CELLS(name=self.name, values=listed))

    def _clean(self, values: np.ndarray) -> np.ndarray:
        low, high = value_range(values)
        fills = np.array(self.fill_values, np.float32)
        suspects = [fill for fill in np.unique(fills[(low <= fills) & (fills <= high)]) if fill in values]
        if max(-low, high) > 1e30:
            suspects += list(np.unique(values[np.abs(values) > 1e30]))
        for value in map(float, suspects):
            if value in self.fills_found or self._stands_apart(value):
                self.fills_found.add(value)
                values[values == value] = np.nan
        if self.floor > -math.inf:
            values[values < self.floor] = np.nan
        return values * self.scale + self.offset if self.is_scaled else values

    def _stands_apart(self, value: float) -> bool:
        """9999 is a height, in feet or decimetres, where the heights around it occur too."""
        if abs(value) > 1e6:
            return True
        gaps = np.abs(self._sample - value)
        return not ((gaps > 1) & (gaps < abs(value) / 50)).any()

    @cached_property
    def _sample(self) -> np.ndarray:
        with self._reading:
            return self.raster.preview(self.band)

    def _span(self, grid: Grid) -> tuple[tuple[float, float], tuple[float, float]]:
        """The range of this file's columns and rows that `grid` covers."""
        left, bottom, right, top = move_bounds(grid.bounds, shifted_crs(grid), self.crs)
        if self.crs and self.crs.is_geographic:
            right += 360 * (right < left)
            turn = 360 * round((sum(self.bounds[::2]) - left - right) / 720)
            left, right = left + turn, right + turn
        corners = np.array([left, left, right, right]), np.array([bottom, top, bottom, top])
        columns, rows = ~self.dataset.transform @ corners
        return (columns.min(), columns.max()), (rows.min(), rows.max())

    def _block_onto(self, part: Grid, resampling: Resampling, margin: int) -> np.ndarray:
        (first_column, last_column), (first_row, last_row) = self._span(part)
        height, width = self.dataset.shape
        unmoved, aligned = same_crs(self.crs, shifted_crs(part)), self.matches(part)
        top, left = round(first_row), round(first_column)
        margin = 0 if aligned else margin
        rows = slice(max(0, top - margin), min(height, round(last_row) + margin))
        columns = slice(max(0, left - margin), min(width, round(last_column) + margin))
        if rows.start >= rows.stop or columns.start >= columns.stop:
            return np.full(part.shape, np.nan, np.float32)
        values = self.read((rows, columns))
        if aligned:
            beyond = (
                (rows.start - top, top + part.height - rows.stop),
                (columns.start - left, left + part.width - columns.stop),
            )
            return values if values.shape == part.shape else np.pad(values, beyond, constant_values=np.nan)
        source_crs, target_crs = (STAND_IN_CRS,) * 2 if unmoved else (self.crs, shifted_crs(part))
        placed = self.dataset.window_transform(Window.from_slices(rows, columns))
        # Left to itself, GDAL widens its kernel by a guess that differs from block to block.
        fineness = math.sqrt(abs((last_column - first_column) * (last_row - first_row)) / part.size)
        kernel = 1 if fineness < 1.3 else round(1 / fineness, 1) or 0.1
        with MemoryFile() as memory:
            with memory.open(
                "GTiff", *values.shape[::-1], 1, STAND_IN_CRS, placed, "float32", np.nan
            ) as cleaned:
                cleaned.write(values, 1)
            target = {
                "src_crs": source_crs,  # A GeoTIFF would not keep a datum as it is.
                "crs": target_crs,
                "transform": part.transform,
                "width": part.width,
                "height": part.height,
            }
            options = {
                "resampling": resampling,
                "tolerance": WARP_TOLERANCE,
                "XSCALE": kernel,
                "YSCALE": kernel,
            }
            with memory.open() as cleaned, WarpedVRT(cleaned, **target, **options) as warped:
                return warped.read(1)


def value_range(values: np.ndarray) -> tuple[float, float]:
    """Of those that are not empty. Without any, it runs backwards."""
    low, high = np.fmin.reduce(values, None, initial=np.inf), np.fmax.reduce(values, None, initial=-np.inf)
    return float(low), float(high)


@contextmanager
def open_source(
    paths: Sequence[Path], band: int | None, hints: Sequence[str] = (), variable: str | None = None
) -> Iterator[RasterSource]:
    """Open a file, or several tiles as one. Of several bands, one described by a word of `hints` is taken."""
    with ExitStack() as stack:
        tiles = [stack.enter_context(UserRaster(path, variable)) for path in paths]
        for tile in tiles:
            require_georeferencing(tile)
        band = _choose_band(tiles[0], band, hints)
        if len(tiles) == 1:
            yield RasterSource(tiles[0], band, tiles[0].path.name)
            return
        first = RasterSource(tiles[0], band, tiles[0].path.name)
        mosaic = stack.enter_context(Mosaic(tiles, band, [0, *first.fill_values]))
        source = RasterSource(mosaic, 1, f"{first.name} … {tiles[-1].path.name}")
        source.crs, source.unit, source.fill_values = first.crs, first.unit, first.fill_values
        source.scale, source.offset, source.stated_crs = first.scale, first.offset, first.stated_crs
        yield source


def require_georeferencing(raster: Raster) -> None:
    if raster.dataset.transform.is_identity:
        raise InputError(
            tr(
                "{path} has no georeferencing: its position and its cell size are unknown.",
                path=raster.path,
            ),
            tr("Put its world file (such as .tfw) beside it, or get a georeferenced copy from its provider."),
            field="file",
        )


def _choose_band(raster: Raster, band: int | None, hints: Sequence[str]) -> int:
    descriptions = dict(zip(raster.dataset.indexes, raster.dataset.descriptions, strict=True))
    if band is not None and band in descriptions:
        return band
    hinted = [index for index, text in descriptions.items() if (text or "").lower() in hints]
    data_bands = [i for i, kind in enumerate(raster.dataset.colorinterp, 1) if kind.name != "alpha"]
    if band is None and len(candidates := hinted or data_bands) == 1:
        return candidates[0]
    listed = ", ".join(f"{index} ({text})" if text else str(index) for index, text in descriptions.items())
    raise InputError(
        tr("{path} has several bands.", path=raster.path)
        if band is None
        else tr("{path} has no band {band}.", path=raster.path, band=band),
        tr("Choose the band: {bands}.", bands=listed),
        field="band",
        choices=tuple(map(str, descriptions)),
    )
