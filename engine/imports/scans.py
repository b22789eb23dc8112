"""Bring in a scanned map, placed by its control points."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from affine import Affine

from engine.errors import InputError
from engine.georeferencing import ControlFit, ControlPoint, fit_placement
from engine.grid import Grid
from engine.imports.naming import import_name
from engine.imports.placer import Placer
from engine.imports.shapes import read_shapes
from engine.io.raster_writer import RasterWriter
from engine.io.scans import read_scan, scan_on
from engine.north import compass_of
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.project import Item, Layer, Project, Style
from engine.text import tr
from engine.workflow.kinds.drawings import SCAN, SCAN_FILE, ScanRecord

LAYER = Layer(file=SCAN_FILE, style=Style(kind="image", bands=(1, 2, 3), high=255), opacity=0.85)
SHEET_REACH = 150_000
"""Metres. The corners of a sheet at 1:250,000 can lie this far from the DEM."""
PIXEL_HEADINGS = ("column", "col", "pixel"), ("row", "line")


def read_control_points(path: Path, placer: Placer) -> list[ControlPoint]:
    """A table of coordinates in any form that an import takes, with a column and a row for each."""
    table = read_shapes(path, placer, SHEET_REACH)
    headings = {str(heading).casefold(): heading for heading in table.columns}
    found = [next((headings[word] for word in words if word in headings), None) for words in PIXEL_HEADINGS]
    if None in found:
        raise InputError(
            tr("{path} does not say where the points are on the scan.", path=path),
            tr("Add the columns 'column' and 'row', in pixels from the upper left corner."),
            field="points",
        )
    shapes = table.geometry.to_numpy()
    pixels = [pd.to_numeric(table[heading], errors="coerce").astype(float) for heading in found]
    values = np.column_stack([*pixels, shapely.get_x(shapes), shapely.get_y(shapes)])
    for row in table.index[~np.isfinite(values).all(axis=1)]:
        raise InputError(
            tr("Row {row} of {path} is not a whole control point.", row=row, path=path),
            tr("Give it a column, a row and both coordinates, or remove it."),
            field="points",
        )
    return [ControlPoint(*point) for point in values.tolist()]


def placement_on(grid: Grid, points: Sequence[ControlPoint]) -> ControlFit:
    return fit_placement(points, mirrored_grid=bool(compass_of(grid).mirrored))


def scan_record(placement: ControlFit, points: Sequence[ControlPoint], original: str = "") -> ScanRecord:
    return ScanRecord(
        original=original,
        points=tuple(points),
        errors_m=placement.errors,
        error_m=placement.error,
        residual_m=placement.residual,
        stretch=placement.stretch,
        cell=math.sqrt(abs(placement.transform.determinant)),
    )


def original_of(project: Project, item: Item) -> Path:
    return project.path(item, SCAN.read(item).original)


def place_scan(
    project: Project,
    path: Path,
    points: Sequence[ControlPoint],
    name: str | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = SILENT,
) -> Item:
    name = import_name(project, SCAN.name, name, path.stem, replace=overwrite)
    picture = read_scan(path)
    for number, point in enumerate(points, 1):
        if not (0 <= point.column <= picture.width and 0 <= point.row <= picture.height):
            raise InputError(
                tr(
                    "Control point {number} lies outside the scan, which has {width:,} columns and {height:,} rows.",
                    number=number,
                    width=picture.width,
                    height=picture.height,
                ),
                tr("Count columns from the left and rows from the top."),
                field="points",
            )
    placement = placement_on(project.grid, points)
    record = scan_record(placement, points, "original.scan")
    grid = _grid_under(placement.transform, picture.size, record.cell, project.grid)
    before = project.get(name)
    origin = before.origin if before and path.parent == project.item_folder(before) else path.name
    with project.change(progress) as change:
        draft = change.draft(name, SCAN.name, origin=origin, layers=[LAYER], record=record)
        shutil.copyfile(path, draft.path(record.original))
        blocks = grid.blocks(1024, 1024)
        parts = in_threads(
            lambda block: scan_on(picture, placement.transform, grid.part(block)), blocks, progress
        )
        with RasterWriter(
            draft.path(SCAN_FILE),
            grid,
            "uint8",
            bands=3,
            overviews=True,
            progress=progress,
            nodata=0,
            predictor=2,
        ) as writer:
            for block, colours in zip(blocks, parts, strict=True):
                for band in range(3):  # Empty cells are 0, so black ink becomes 1.
                    writer.write(np.maximum(colours[..., band], 1) * (colours[..., 3] > 0), block, band + 1)
    return project[name]


def _grid_under(to_ground: Affine, size: tuple[int, int], cell: float, dem: Grid) -> Grid:
    """The part of the scan that lies on the DEM, at the scan's own resolution."""
    width, height = size
    sheet = shapely.Polygon([to_ground @ corner for corner in ((0, 0), (width, 0), size, (0, height))])
    if not (shared := sheet & shapely.box(*dem.bounds)).area:
        raise InputError(
            tr("These control points place the map outside the DEM."),
            tr("Check their coordinates and their coordinate system."),
            field="points",
        )
    left, bottom, right, top = shared.bounds
    columns, rows = math.ceil((right - left) / cell), math.ceil((top - bottom) / cell)
    return replace(dem, left=left, top=top, cell=cell, width=columns, height=rows)
