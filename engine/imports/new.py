"""Start a project from a DEM."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.grid import Grid
from engine.imports.cells import write_cells
from engine.imports.options import AddOptions, DemOptions
from engine.imports.placer import Placer
from engine.io.crs import crs_name
from engine.io.datums import FIELD, parse_shift, shifted
from engine.io.dem import BAND_NAMES, choose_grid, settle_crs, settle_heights
from engine.io.raster_source import open_source
from engine.limits import require_room
from engine.progress import SILENT, Progress
from engine.project import Layer, Project, Style
from engine.text import Phrase, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.terrain import DemRecord

CLIP_MARGIN = 500.0
MIN_SIDE = 3


def create_project(
    folder: Path,
    dem: Path | Sequence[Path],
    options: DemOptions | None = None,
    progress: Progress = SILENT,
    *,
    title: str | None = None,
    synthetic: bool = False,
) -> Project:
    """Return the new project, open for writing. Several DEM files are tiles, and are joined."""
    paths = [dem] if isinstance(dem, Path) else list(dem)
    options = options or DemOptions()
    notices: list[Phrase] = []
    reading = replace(progress.part(0, 1, tr("Importing the DEM")), on_notice=notices.append)
    with open_source(paths, options.band, BAND_NAMES, options.layer) as source:
        settle_crs(source, options.crs, reading.notice)
        grid = choose_grid(source, options.cell_size, parse_shift(options.datum_shift), reading.notice)
        if options.clip:
            clipped = _clipped(grid, Path(options.clip), options.clip_datum_shift, reading)
            if source.crs and clipped.datum_shift != grid.datum_shift:
                source.crs = shifted(source.crs, clipped.datum_shift)
            grid = clipped
        if min(grid.shape) < MIN_SIDE:
            raise InputError(
                tr(
                    "{name} makes only {width} by {height} cells of {cell:g} m.",
                    name=source.name,
                    width=grid.width,
                    height=grid.height,
                    cell=grid.cell,
                ),
                tr("Choose smaller cells or a larger DEM."),
                field="cell_size",
            )
        require_room(source.name, grid, Path(folder))
        settle_heights(source, options.height_unit, reading.notice)
        title = title or Path(folder).absolute().name
        with Project.create(folder, grid, title=title, synthetic=synthetic) as (project, change):
            draft = change.draft("dem", "dem", origin=", ".join(path.name for path in paths))
            heights = source.onto(grid, "cubic")
            written = write_cells(draft.path("dem.tif"), grid, heights, source.name, reading)
            source.notice_fills(reading)
            low, high = (float(np.round(value)) for value in (written.low, written.high))
            area = written.cells * grid.cell**2 / 1e6
            draft.layers = [
                Layer(
                    file="dem.tif",
                    style=Style(kind="ramp", ramp="gist_earth", low=low, high=high, unit="m"),
                    opacity=0.5,
                )
            ]
            name = crs_name(grid.crs) if grid.crs else None
            draft.record = DemRecord(cells=written.cells, area_km2=area, low=low, high=high, crs=name)
            draft.notices = notices
    for notice in notices:
        progress.notice(notice)
    return project


def _clipped(grid: Grid, path: Path, shift: str | None, progress: Progress) -> Grid:
    from engine.imports.shapes import read_shapes  # loads geopandas, which a plain DEM does not need

    placer = Placer(grid, AddOptions(layer="*", datum_shift=shift), progress)
    try:
        shapes, grid = read_shapes(path, placer), placer.grid
    except InputError as error:
        error.field = "clip_datum_shift" if error.field == FIELD else error.field
        raise
    progress.notice(words.DEM_CLIPPED(name=path.name, margin=CLIP_MARGIN))
    return grid.part(grid.block_around(tuple(shapes.total_bounds), round(CLIP_MARGIN / grid.cell)))
