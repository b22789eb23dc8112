"""Import an aerial or satellite image, at its own resolution, in the project's CRS."""

import math
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import shapely
from pyproj import CRS

from engine.detection.bands import identify_bands
from engine.detection.cloud_bands import CloudBandKind, cloud_band_kind, cloud_cover
from engine.errors import InputError, LimitError
from engine.grid import Block, Bounds, Grid
from engine.imports.image_bands import image_layer, with_band_order
from engine.imports.request import Request
from engine.io.crs import ground_lengths, move_bounds, same_crs
from engine.io.datums import shifted_crs
from engine.io.raster import Raster, UserRaster
from engine.io.raster_source import RasterSource, require_georeferencing
from engine.io.raster_writer import RasterWriter
from engine.limits import MAX_CELLS
from engine.parallel import in_threads
from engine.text import tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.terrain import ImageRecord

FILE = "image.tif"
MAX_IMAGE_CELLS = 10 * MAX_CELLS
SAMPLE_CELLS = 100_000


def import_image(request: Request) -> None:
    with ExitStack() as stack:
        bands, labels = _open_bands(request, stack)
        grid = _own_grid(min(bands, key=lambda band: _cell(band, request.grid)), request)
        masks = [cloud_band_kind(label) for label in labels]
        if all(masks):
            raise InputError(
                tr("{name} is only a cloud mask.", name=request.file_name),
                tr("Add it together with the bands of its image."),
                field="file",
            )
        samples = _copy(request, bands, masks, grid)
    image = ImageRecord(
        bands=len(bands),
        colours=identify_bands(labels, samples, request.paths[0].stem),
        cell=grid.cell,
        cloud_band=next((number for number, mask in enumerate(masks, 1) if mask), None),
    )
    if order := request.options.band_order:
        image = with_band_order(image, order.lower().replace(",", " ").split())
    request.draft.layers, request.draft.record = [image_layer(image)], image


def _open_bands(request: Request, stack: ExitStack) -> tuple[list[RasterSource], list[str]]:
    """Every band but transparency, with what its file calls it. Files side by side are tiles."""
    files = [stack.enter_context(UserRaster(path, request.options.layer)) for path in request.paths]
    for file in files:
        require_georeferencing(file)
    first, *others = (shapely.box(*move_bounds(*_place(file), _place(files[0])[1])) for file in files)
    tiled = any((first & other).area < 0.8 * min(first.area, other.area) for other in others)
    if tiled and len({file.dataset.count for file in files}) > 1:
        raise InputError(
            tr("{names} cover different areas and have different numbers of bands.", names=request.file_name),
            tr("Add the bands of one image, or its tiles."),
            field="file",
        )
    bands, labels = [], []
    for file in files[:1] if tiled else files:
        for index in [request.options.band] if request.options.band else _data_bands(file):
            paths = request.paths if tiled else [file.path]
            bands.append(stack.enter_context(request.placer.raster(paths, index)))
            stem = file.path.stem if file.dataset.count == 1 else ""
            labels.append(f"{stem} {file.dataset.descriptions[index - 1] or ''}".strip())
    return bands, labels


def _place(file: Raster) -> tuple[Bounds, CRS | None]:
    source = RasterSource(file, 1, file.path.name)
    return source.bounds, source.crs


def _data_bands(file: Raster) -> list[int]:
    """Programs label the fourth band of an 8-bit image as transparency even when it is near-infrared."""
    return [
        index
        for index, kind in enumerate(file.dataset.colorinterp, 1)
        if kind.name != "alpha" or np.mean((values := file.preview(index, 256)) % np.nanmax(values) > 0) > 0.2
    ]


def _cell(band: RasterSource, project: Grid) -> float:
    left, bottom, right, top = band.bounds
    if band.crs is None or same_crs(band.crs, shifted_crs(project)):
        return min(band.dataset.res)
    return float(
        f"{min(ground_lengths(band.crs, (left + right) / 2, (bottom + top) / 2, *band.dataset.res)):.3g}"
    )


def _own_grid(band: RasterSource, request: Request) -> Grid:
    """The part of the image that lies on the DEM; its very cells, where they are square and upright."""
    left, bottom, right, top = move_bounds(band.bounds, band.crs, shifted_crs(request.grid))
    cell = _cell(band, request.grid)
    width, height = round((right - left) / cell), round((top - bottom) / cell)
    whole = replace(request.grid, left=left, top=top, cell=cell, width=width, height=height)
    grid = whole.part(whole.block_around(request.grid.bounds))
    if grid.size > MAX_IMAGE_CELLS:
        raise LimitError(
            tr(
                "{name} has {cells:,} cells on the DEM; the limit is {limit:,}.",
                name=request.file_name,
                cells=grid.size,
                limit=MAX_IMAGE_CELLS,
            ),
            tr("Use a coarser copy: cells of 1 or 2 m are enough to find landslides."),
            field="file",
        )
    if not band.matches(grid):
        request.progress.notice(words.IMAGE_RESAMPLED(name=band.name, cell=cell))
    return grid


def _copy(
    request: Request, bands: list[RasterSource], masks: list[CloudBandKind | None], grid: Grid
) -> list[np.ndarray]:
    """Write the bands, and return an even sample of each."""
    light = [index for index, mask in enumerate(masks) if not mask]
    plain = not any(bands[i].is_scaled for i in light)
    dtype = np.result_type(*(bands[i].dtype for i in light)).name
    dtype = dtype if plain and dtype in ("uint8", "uint16") else "float32"
    # Whole numbers keep their size on disk. Empty cells are 0, so that 255 stays white.
    options = {} if dtype == "float32" else {"nodata": 0, "predictor": 2}
    step, samples = math.isqrt(grid.size // SAMPLE_CELLS) + 1, []

    def read(block: Block) -> tuple[np.ndarray, np.ndarray]:
        part = grid.part(block)
        values = np.empty((len(bands), *part.shape), "float32")
        for plane, band, mask in zip(values, bands, masks, strict=True):
            cells = band.onto(part, "nearest" if mask else "bilinear")
            for piece in request.progress.quiet().each(cells.blocks):
                plane[piece] = cloud_cover(cells.read(piece), mask) if mask else cells.read(piece)
        # The black margin around a scene is seldom declared empty.
        if len(bands) > 1 or dtype == "uint16":
            values[:, ~values[light].any(axis=0)] = np.nan
        sample = values[:, ::step, ::step].reshape(len(bands), -1).copy()
        if options:
            np.maximum(np.rint(values, out=values), 1, out=values)
        return values, sample

    blocks, progress = grid.blocks(1024, 2048), request.progress
    with RasterWriter(
        request.draft.path(FILE), grid, dtype, bands=len(bands), overviews=True, progress=progress, **options
    ) as writer:
        for block, (values, sample) in zip(blocks, in_threads(read, blocks, progress), strict=True):
            samples.append(sample)
            for index, plane in enumerate(values, 1):
                writer.write(plane, block, index)
    sample = np.concatenate(samples, axis=1)
    if not np.isfinite(sample).all(axis=0).any():
        raise InputError(
            tr("{name} is empty within the study area.", name=request.file_name),
            tr("Check that it is the right image."),
            field="file",
        )
    return list(sample)
