"""Import a continuous or a categorical factor, from a raster or from polygons."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from engine.errors import InputError, LimitError
from engine.figures.palette import class_colour
from engine.grid import Block
from engine.imports.cells import write_cells
from engine.imports.request import Request
from engine.io.file_kinds import is_vector
from engine.io.raster import read_raster
from engine.io.raster_source import RasterSource, SourceCells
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
        from engine.imports.polygon_factors import measured_cells  # loads geopandas

        store_factor(request, *measured_cells(request))
    else:
        with _open_raster(request, are_classes=False) as source:
            store_factor(request, source.onto(request.grid, "bilinear"), CleaningRecord())


def import_category(request: Request) -> None:
    if is_vector(request.paths[0]):
        from engine.imports.polygon_factors import class_cells  # loads geopandas

        _store_category(request, *class_cells(request))
    else:
        with _open_raster(request, are_classes=True) as source:
            in_bytes = source.dtype in BYTE_FILLS and not source.is_scaled
            cells = source.onto(request.grid, "nearest")
            _store_category(request, cells, CleaningRecord(), {}, "int16" if in_bytes else "int32")


def store_factor(
    request: Request, cells: SourceCells, cleaning: CleaningRecord, unit: str = "", bits: int | None = None
) -> None:
    draft, cells = request.draft, _on_terrain(request, cells)
    written = write_cells(
        draft.path(FILE), request.grid, cells, request.file_name, request.progress.part(0.3, 1), bits=bits
    )
    low, high = map(float, np.percentile(written.sample, (2, 98)))
    draft.layers = [Layer(file=FILE, style=Style(kind="ramp", low=low, high=high, unit=unit), opacity=0.7)]
    draft.record = ImportedFactorRecord(
        low=written.low, high=written.high, coverage=_coverage(request, written.cells), **dict(cleaning)
    )


def _store_category(
    request: Request,
    cells: SourceCells,
    cleaning: CleaningRecord,
    labels: dict[int, str],
    dtype: str = "int32",
) -> None:
    draft, codes = request.draft, set[int]()
    cells = _noting_codes(request, _on_terrain(request, cells), codes)
    written = write_cells(
        draft.path(FILE), request.grid, cells, request.file_name, request.progress.part(0.3, 1), dtype
    )
    if len(codes) > MANY_CLASSES:
        request.progress.notice(words.MANY_CLASSES(name=request.file_name))
    labels = {code: labels.get(code, str(code)) for code in sorted(codes)}
    classes = tuple(
        Category(value=code, label=label, colour=class_colour(index))
        for index, (code, label) in enumerate(labels.items())
    )
    draft.layers = [Layer(file=FILE, style=Style(kind="classes", classes=classes), opacity=0.7)]
    draft.record = CategoryRecord(
        classes=labels, coverage=_coverage(request, written.cells), **dict(cleaning)
    )


@contextmanager
def _open_raster(request: Request, *, are_classes: bool) -> Iterator[RasterSource]:
    with request.placer.raster(request.paths, request.options.band) as source:
        cells = source.cells_under(request.grid)
        # ArcGIS fills 8-bit rasters with these. Beside a single other value, they are a mask's yes.
        fill = BYTE_FILLS.get(source.dtype)
        if fill and source.dataset.nodata is None and len(_distinct(cells)) > 2:
            source.fill_values.append(fill)
            cells[cells == fill] = np.nan
        if are_classes and _are_measurements(cells):
            raise InputError(
                tr(
                    "{name} has many values that change gradually from cell to cell, like heights or rainfall.",
                    name=source.name,
                ),
                str(AS_MEASURED),
                field="file",
            )
        if not source.matches(request.grid):
            resampled = words.CLASSES_RESAMPLED if are_classes else words.INTERPOLATED
            request.progress.notice(resampled(name=source.name))
        yield source


def _distinct(values: np.ndarray) -> np.ndarray:
    cells = values.ravel()
    # Classes lie in patches. So do empty cells, which are equal only bit by bit.
    bits = cells.view(np.int32)
    found = np.unique(np.append(cells[:1], cells[1:][bits[1:] != bits[:-1]]))
    return found[~np.isnan(found)]


def _are_measurements(cells: np.ndarray) -> bool:
    """Classes lie in patches, though strata may meet in order. Measurements change at most cells, or are many."""
    values = _distinct(cells)
    if len(values) <= FEW_CLASSES or (values % 1).any():  # Fractions are refused in other words.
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


def _on_terrain(request: Request, cells: SourceCells) -> SourceCells:
    dem = request.project.path(request.project["dem"])

    def read(block: Block) -> np.ndarray:
        values = cells.read(block)
        values[np.isnan(read_raster(dem, block))] = np.nan
        return values

    return cells if request.dem.cells == request.grid.size else SourceCells(cells.blocks, read)


def _noting_codes(request: Request, cells: SourceCells, codes: set[int]) -> SourceCells:
    def read(block: Block) -> np.ndarray:
        values = cells.read(block)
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
        return values

    return SourceCells(cells.blocks, read)


def _coverage(request: Request, cells: int) -> float:
    share = cells / request.dem.cells
    if share < 0.995:
        request.progress.notice(words.PART_COVERED(name=request.file_name, share=share))
    return share
