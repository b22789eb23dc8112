"""The one raster reader. Whatever marks a cell as empty in the file, it comes out as NaN."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, MaskFlags, Resampling
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from engine.errors import InputError
from engine.grid import Block, Bounds, Grid
from engine.io.derived import TAG, DerivedFactor
from engine.io.drivers import restrict_rasterio
from engine.io.files import require_file
from engine.parallel import in_threads
from engine.progress import Progress
from engine.text import tr

SAMPLE_BLOCK = 512
DEM_FILE = "dem.tif"
KEPT_TILE, KEPT_TILES = 512, 100

restrict_rasterio()

# We say so in our own words. For the whole process, since `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


class Raster:
    """An open GeoTIFF of a project's own. Give each thread its own.

    A terrain factor's file may hold no values, but say how to derive them. It is read like any other.
    """

    derivation: DerivedFactor | None = None
    _options: ClassVar[dict[str, str]] = {}

    def __init__(self, path: Path) -> None:
        self.path = require_file(path)
        with self.read_errors():
            self.dataset = self._open()

    def _open(self) -> rasterio.DatasetReader:
        """Blind to sidecars, since one of those, like a tag for overviews, could name any file on this machine."""
        with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"):
            dataset = rasterio.open(self.path, driver="GTiff", **self._options)
        if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):
            dataset.close()
            raise RasterioError("it names another file")
        if tag := dataset.get_tag_item(TAG):
            try:
                self.derivation = DerivedFactor.parse(tag, self.path, _grid_of(dataset), read_source)
            except (ValueError, RecursionError) as error:
                dataset.close()
                raise RasterioError("it is not derived as any factor is") from error
        return dataset

    def _remedy(self) -> str:
        return tr("Restore it from a backup, or make or import it again.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.dataset.close()

    @property
    def grid(self) -> Grid:
        """The grid of a raster that belongs to a project, and so is north-up with square cells."""
        return _grid_of(self.dataset)

    def read(
        self,
        block: Block | None = None,
        band: int = 1,
        *,
        shape: tuple[int, int] | None = None,
        smooth: bool = False,
        out: np.ndarray | None = None,
    ) -> np.ndarray:
        """Read float32 values, into `out` if given; `shape` thins them out to that size."""
        if self.derivation:
            return self.derivation.terrain.read(
                [self.derivation.factor], block, shape, None if out is None else [out]
            )[0]
        dataset = self.dataset
        window = Window.from_slices(*block, *dataset.shape) if block else None
        resampling = Resampling.bilinear if smooth else Resampling.nearest
        where = {"window": window, "resampling": resampling}
        with self.read_errors():
            if out is None:
                values = dataset.read(band, out_shape=shape, out_dtype="float32", **where)
            else:
                values = dataset.read(band, out=out, **where)
            flags, nodata = dataset.mask_flag_enums[band - 1], dataset.nodatavals[band - 1]
            if MaskFlags.per_dataset in flags:
                values[dataset.read_masks(band, window=window, out_shape=values.shape) == 0] = np.nan
            # GDAL itself heeds transparency only in bands of 8 or 16 bits.
            elif band < dataset.count and dataset.colorinterp[-1] == ColorInterp.alpha:
                values[dataset.read(dataset.count, window=window, out_shape=values.shape) == 0] = np.nan
        if nodata is not None and not np.isnan(nodata):
            # Tag and cells often differ in precision at the ends of the float range.
            values[np.abs(values) > 1e38 if abs(nodata) > 1e38 else values == np.float32(nodata)] = np.nan
        return values

    def view(
        self, bounds: Bounds, pixel: float, band: int = 1, *, smooth: bool = False
    ) -> tuple[np.ndarray, Bounds] | None:
        """What lies within `bounds`, no finer than `pixel` metres, with the bounds it really covers."""
        grid = self.grid
        block = grid.block_around(bounds, margin=1)
        part = grid.part(block)
        if not part.size:
            return None
        scale = min(1.0, grid.cell / pixel)
        shape = max(1, round(part.height * scale)), max(1, round(part.width * scale))
        return self.read(block, band, shape=shape, smooth=smooth), part.bounds

    def preview(self, band: int = 1, side: int = 1024) -> np.ndarray:
        """An even sample of the whole raster, at most `side` cells across."""
        height, width = self.dataset.shape
        step = -(-max(height, width) // side)
        return self.read(band=band, shape=(max(1, height // step), max(1, width // step)))

    def sample(self, x: np.ndarray, y: np.ndarray, band: int = 1) -> np.ndarray:
        """The value under each point, NaN outside. Reads only the blocks that hold a point."""
        grid = self.grid
        rows, columns = grid.cells(np.asarray(x), np.asarray(y))
        if self.derivation:
            return self.derivation.terrain.at([self.derivation.factor], rows, columns)[0]
        values = np.full(len(rows), np.nan, np.float32)
        for points, block in grid.blocks_holding(rows, columns, SAMPLE_BLOCK):
            values[points] = self.read(block, band)[
                rows[points] - block[0].start, columns[points] - block[1].start
            ]
        return values

    @contextmanager
    def read_errors(self) -> Iterator[None]:
        try:
            yield
        except RasterioError as error:
            cause = tr(
                "{path} cannot be read as a raster: it is damaged, incomplete or of another kind.",
                path=self.path,
            )
            raise InputError(cause, self._remedy(), field="file") from error


class UserRaster(Raster):
    """A file as a user brought it: in any of the allowed formats, with its sidecars."""

    def __init__(self, path: Path, variable: str | None = None) -> None:
        """`variable` names one of the several grids that a NetCDF or HDF file can hold."""
        self._variable = variable
        super().__init__(path)

    def _open(self) -> rasterio.DatasetReader:
        # What the main thread sets while it opens a project's file holds for every thread that sets nothing.
        with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="NO"):
            dataset = rasterio.open(self.path)
            if dataset.count or not dataset.subdatasets:
                return dataset
            with dataset:
                addresses = [
                    text for key, text in dataset.tags(ns="SUBDATASETS").items() if key.endswith("NAME")
                ]
            # A sidecar can add entries that name other files.
            variables = {
                address.rpartition(":")[2].lstrip("/"): address
                for address in addresses
                if f'"{self.path}"' in address
            }
            if self._variable in variables:
                return rasterio.open(variables[self._variable])
        raise InputError(
            tr("{path} holds several variables.", path=self.path)
            if self._variable is None
            else tr("{path} has no variable '{name}'.", path=self.path, name=self._variable),
            tr("Choose one of: {choices}.", choices=", ".join(variables)),
            field="layer",
            choices=tuple(variables),
        )

    def _remedy(self) -> str:
        if self.path.suffix.lower() == ".zip":
            return tr("Unpack it, and choose the raster inside.")
        return tr("Copy it again, or choose a GeoTIFF, ASCII grid, IMG, HGT, SAGA grid or VRT file.")


class _Cells(Raster):
    """Without its place on Earth, which takes most of the time to open it."""

    _options: ClassVar[dict[str, str]] = {"GEOREF_SOURCES": "NONE"}


def _grid_of(dataset: rasterio.DatasetReader) -> Grid:
    transform, crs, (height, width) = dataset.transform, dataset.crs, dataset.shape
    return Grid(transform.c, transform.f, transform.a, width, height, crs.to_wkt() if crs else None)


def read_source(path: Path, shape: tuple[int, int], block: Block) -> np.ndarray:
    """A block of a raster from which factors are derived."""
    return read_dem(path, shape, block) if path.name == DEM_FILE else _read_stored(path, shape, block)


def read_dem(path: Path, shape: tuple[int, int], block: Block) -> np.ndarray:
    """A step reads the DEM many times over, in blocks that overlap. So the latest tiles are kept in memory."""
    (rows, columns), status = block, require_file(path).stat()
    heights = np.empty((rows.stop - rows.start, columns.stop - columns.start), np.float32)
    for top, left in product(
        *(range(span.start // KEPT_TILE * KEPT_TILE, span.stop, KEPT_TILE) for span in block)
    ):
        tile = _dem_tile(path, shape, top, left, (status.st_mtime_ns, status.st_size))
        part = tile[
            max(rows.start - top, 0) : rows.stop - top, max(columns.start - left, 0) : columns.stop - left
        ]
        heights[max(top - rows.start, 0) :, max(left - columns.start, 0) :][: len(part), : part.shape[1]] = (
            part
        )
    return heights


@lru_cache(KEPT_TILES)
def _dem_tile(
    path: Path, shape: tuple[int, int], top: int, left: int, version: tuple[int, int]
) -> np.ndarray:
    return _read_stored(
        path, shape, np.s_[top : min(top + KEPT_TILE, shape[0]), left : min(left + KEPT_TILE, shape[1])]
    )


def _read_stored(path: Path, shape: tuple[int, int], block: Block) -> np.ndarray:
    with _Cells(path) as raster, raster.read_errors():
        if raster.derivation or raster.dataset.shape != shape:
            raise RasterioError("no factor is derived from such a file")
        return raster.read(block)


def read_raster(path: Path, block: Block | None = None, band: int = 1) -> np.ndarray:
    with _Cells(path) as cells:
        if not cells.derivation:
            return cells.read(block, band)
    with Raster(path) as raster:
        return raster.read(block)


def read_codes(path: Path, block: Block, dtype: type = np.uint8) -> np.ndarray:
    """Whole numbers as they are stored, several times faster than values. Empty cells keep their `NODATA`."""
    with _Cells(path) as cells, cells.read_errors():
        window = Window.from_slices(*block, *cells.dataset.shape)
        return cells.dataset.read(1, window=window, out_dtype=dtype)


def read_whole_codes(path: Path, grid: Grid, progress: Progress, dtype: type = np.uint8) -> np.ndarray:
    codes: np.ndarray = np.empty(grid.shape, dtype)

    def read(block: Block) -> None:
        codes[block] = read_codes(path, block, dtype)

    list(in_threads(read, grid.blocks(KEPT_TILE, 8 * KEPT_TILE), progress.quiet()))
    return codes


def read_whole(path: Path, progress: Progress) -> np.ndarray:
    """For a raster that may take seconds to read."""
    with Raster(path) as raster:
        grid = raster.grid
    values = np.empty(grid.shape, np.float32)
    is_kept = path.name == DEM_FILE and len(grid.blocks(KEPT_TILE, KEPT_TILE)) <= KEPT_TILES

    def read(block: Block) -> None:
        values[block] = read_dem(path, grid.shape, block) if is_kept else read_raster(path, block)

    list(in_threads(read, grid.blocks(KEPT_TILE, 4 * KEPT_TILE), progress))
    return values


def sample_raster(path: Path, x: np.ndarray, y: np.ndarray, band: int = 1) -> np.ndarray:
    with Raster(path) as raster:
        return raster.sample(x, y, band)
