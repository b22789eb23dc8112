"""Import a continuous or a categorical factor, from a raster or from polygons."""

from collections.abc import Iterator

import numpy as np

from engine.errors import InputError, LimitError
from engine.figures.palette import class_colour
from engine.grid import Block
from engine.imports.cells import Blocks, write_blocks
from engine.imports.request import Request
from engine.io.file_kinds import is_vector
from engine.io.raster import Raster
from engine.limits import MAX_CLASSES
from engine.project import Category, Layer, Style
from engine.text import msg, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.shapes import CleaningRecord
from engine.workflow.kinds.terrain import CategoryRecord, ImportedFactorRecord

FILE = "factor.tif"
FEW_CLASSES, MANY_CLASSES = 12, 100
BYTE_FILLS = {"uint8": 255, "int8": -128}
AS_MEASURED = msg("If it contains measurements and not classes, add it as a measured factor.")


def import_factor(request: Request) -> None:
    if is_vector(request.paths[0]):
        from engine.imports.polygon_factors import measured_blocks  # loads geopandas

        store_factor(request, *measured_blocks(request))
    else:
        store_factor(request, _raster_blocks(request, "bilinear"), CleaningRecord())


def import_category(request: Request) -> None:
    labels: dict[int, str] = {}
    blocks: Blocks
    if is_vector(request.paths[0]):
        from engine.imports.polygon_factors import class_blocks  # loads geopandas

        labels, blocks, cleaning = class_blocks(request)
    else:
        blocks, cleaning = _raster_blocks(request, "nearest"), CleaningRecord()
    codes: set[int] = set()
    draft = request.draft
    checked = _noting_codes(request, _on_terrain(request, blocks), codes)
    written = write_blocks(
        draft.path(FILE), request.grid, checked, request.file_name, request.progress, "int32"
    )
    if len(codes) > MANY_CLASSES:
        request.progress.notice(words.MANY_CLASSES(name=request.file_name))
    classes = tuple(
        Category(value=code, label=labels.get(code, str(code)), colour=class_colour(index))
        for index, code in enumerate(sorted(codes))
    )
    draft.layers = [Layer(file=FILE, style=Style(kind="classes", classes=classes), opacity=0.7)]
    draft.record = CategoryRecord(
        classes={code: labels.get(code, str(code)) for code in sorted(codes)},
        coverage=_coverage(request, written.cells),
        **dict(cleaning),
    )


def store_factor(
    request: Request, blocks: Blocks, cleaning: CleaningRecord, unit: str = "", bits: int | None = None
) -> None:
    draft = request.draft
    blocks = _on_terrain(request, blocks)
    written = write_blocks(
        draft.path(FILE), request.grid, blocks, request.file_name, request.progress, bits=bits
    )
    low, high = map(float, np.percentile(written.sample, (2, 98)))
    draft.layers = [Layer(file=FILE, style=Style(kind="ramp", low=low, high=high, unit=unit), opacity=0.7)]
    draft.record = ImportedFactorRecord(
        low=written.low, high=written.high, coverage=_coverage(request, written.cells), **dict(cleaning)
    )


def _raster_blocks(request: Request, interpolation: str) -> Blocks:
    with request.placer.raster(request.paths, request.options.band) as source:
        cells = source.cells_under(request.grid)
        # ArcGIS fills 8-bit rasters with these. Beside a single other value, they are a mask's yes.
        fill = BYTE_FILLS.get(source.dataset.dtypes[source.band - 1])
        if fill and source.dataset.nodata is None and len(_distinct(cells)) > 2:
            source.fill_values.append(fill)
            cells[cells == fill] = np.nan
        if interpolation == "nearest" and not (cells % 1 > 0).any() and _are_measurements(cells):
            raise InputError(
                tr(
                    "{name} has many values that change gradually from cell to cell, like heights or rainfall.",
                    name=source.name,
                ),
                str(AS_MEASURED),
                field="file",
            )
        if not source.matches(request.grid):
            resampled = words.CLASSES_RESAMPLED if interpolation == "nearest" else words.INTERPOLATED
            request.progress.notice(resampled(name=source.name))
        yield from source.onto(request.grid, request.progress, interpolation=interpolation)


def _distinct(values: np.ndarray) -> np.ndarray:
    cells = values.ravel()
    found = np.unique(np.append(cells[:1], cells[1:][cells[1:] != cells[:-1]]))  # classes lie in patches
    return found[~np.isnan(found)]


def _are_measurements(cells: np.ndarray) -> bool:
    """Classes lie in patches, though strata may meet in order. Measurements change at most cells, or are many."""
    values = _distinct(cells)
    if len(values) <= FEW_CLASSES:
        return False
    ranks = np.where(np.isnan(cells), np.nan, np.searchsorted(values, cells))
    steps = np.concatenate([np.abs(np.diff(ranks, axis=axis)).ravel() for axis in (0, 1)])
    changes, pairs = steps[steps > 0], np.count_nonzero(~np.isnan(steps))
    if not changes.size:
        return False
    changing = changes.size / pairs
    # Between values in no order, the mean step would be a third of their number.
    gradual = changes.mean() < len(values) / 5
    endless = len(values) > MANY_CLASSES and (changing > 0.5 or np.mean(changes <= 2) > 0.9)
    return bool((changing > 0.75 and gradual) or endless)


def _on_terrain(request: Request, blocks: Blocks) -> Iterator[tuple[Block, np.ndarray]]:
    if request.dem.cells == request.grid.size:
        yield from blocks
        return
    with Raster(request.project.path(request.project["dem"])) as dem:
        for block, values in blocks:
            values[np.isnan(dem.read(block))] = np.nan
            yield block, values


def _noting_codes(request: Request, blocks: Blocks, codes: set[int]) -> Iterator[tuple[Block, np.ndarray]]:
    for block, values in blocks:
        found = _distinct(values)
        if not np.array_equal(found, np.round(found)) or np.abs(found).max(initial=0) >= 2**24:
            raise InputError(
                tr(
                    "{name} contains values that are not whole numbers under {limit:,}.",
                    name=request.file_name,
                    limit=2**24,
                ),
                str(AS_MEASURED),
                field="file",
            )
        codes.update(found.astype(int).tolist())
        if len(codes) > MAX_CLASSES:
            raise LimitError(
                tr("{name} has more than {limit:,} classes.", name=request.file_name, limit=MAX_CLASSES),
                str(AS_MEASURED),
                field="file",
            )
        yield block, values


def _coverage(request: Request, cells: int) -> float:
    share = cells / request.dem.cells
    if share < 0.995:
        request.progress.notice(words.PART_COVERED(name=request.file_name, share=share))
    return share
