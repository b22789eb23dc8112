"""What the importer of each role is handed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.grid import Grid
from engine.imports.options import AddOptions
from engine.io.crs import locate, parse_crs, require_local_metres
from engine.io.raster_source import RasterSource, open_source
from engine.progress import Progress
from engine.project import Draft, Project
from engine.workflow.kinds.terrain import DEM, DemRecord


@dataclass(frozen=True)
class Request:
    project: Project
    paths: list[Path]
    options: AddOptions
    draft: Draft
    progress: Progress

    @property
    def grid(self) -> Grid:
        return self.project.grid

    @property
    def dem(self) -> DemRecord:
        return DEM.read(self.project["dem"])

    @property
    def file_name(self) -> str:
        return str(self.draft.origin)


@contextmanager
def placed_raster(
    paths: list[Path], options: AddOptions, grid: Grid, progress: Progress
) -> Iterator[RasterSource]:
    """Open a user's raster, in the CRS that puts it on the grid."""
    with open_source(paths, options.band) as source:
        require_local_metres(source.name, source.stated_crs, stated := parse_crs(options.crs))
        source.crs = locate(source.name, source.bounds, source.crs, stated, grid, progress.notice)
        yield source
