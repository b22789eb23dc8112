"""Put users' files on a project's grid, whatever their coordinate system and datum."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pyproj import CRS

from engine.grid import Bounds, Grid
from engine.imports.options import AddOptions
from engine.io.crs import locate, parse_crs, require_local_metres
from engine.io.datums import parse_shift
from engine.io.raster_source import RasterSource, open_source
from engine.progress import Progress


@dataclass
class Placer:
    grid: Grid
    """It gains a datum shift where the user states the project's."""
    options: AddOptions
    progress: Progress

    def locate(
        self, name: str, bounds: Bounds, own: CRS | None, stated: CRS | None, margin: float = 0
    ) -> CRS | None:
        """The CRS from which a file's coordinates are moved into `shifted_crs(self.grid)`."""
        found = locate(name, bounds, own, stated, self.grid, parse_shift(self.options.datum_shift), margin)
        self.grid = found.grid
        for notice in found.notices:
            self.progress.notice(notice)
        return found.crs

    @contextmanager
    def raster(self, paths: list[Path], band: int | None) -> Iterator[RasterSource]:
        with open_source(paths, band, variable=self.options.layer) as source:
            require_local_metres(source.name, source.stated_crs, stated := parse_crs(self.options.crs))
            source.crs = self.locate(source.name, source.bounds, source.crs, stated)
            yield source
            source.notice_fills(self.progress)
