"""Terrain factors that are not stored, but derived as they are read.

The file of such a factor is a GeoTIFF without values. Its tag names the factor, the radii of the windows and the
rasters from which it follows: each a bare file name, beside the file or in the folder of another item.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.grid import Block, Grid
from engine.io.files import ITEMS
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.catalogue import FACTORS, LARGEST_RADIUS, ROUTED, SCALES, Source, sources_of

TAG = "SCARPLINE_DERIVED"
TILE = 512
_SOURCE = re.compile(r"([a-z]+-[0-9a-f]{8}/)?[a-z][a-z_-]*\.tif")

SourceReader = Callable[[Path, tuple[int, int], Block], np.ndarray]
"""Reads a block of a stored raster, which must have this shape."""


@dataclass(frozen=True)
class DerivedTerrain:
    """Any thread may read it."""

    grid: Grid
    radii: tuple[int, ...]
    sources: frozenset[tuple[Source, Path]]
    read_source: SourceReader

    def suits(self, other: DerivedTerrain) -> bool:
        """Whether the factors of both can be derived together."""
        both = self.sources | other.sources
        return (self.grid, self.radii) == (other.grid, other.radii) and len(dict(both)) == len(both)

    def joined(self, other: DerivedTerrain) -> DerivedTerrain:
        return replace(self, sources=self.sources | other.sources)

    def tile(self, names: Sequence[str], block: Block, rows: np.ndarray | None = None) -> list[np.ndarray]:
        """The factors for a block, or for these rising `rows` of it, in one piece of work."""
        from engine.terrain.factors import derive  # loads numba

        sources = {name: partial(self.read_source, path, self.grid.shape) for name, path in self.sources}
        layers = derive(names, self.grid, self.radii, sources, block, rows)
        return [layers[name] for name in names]

    def read(
        self,
        names: Sequence[str],
        block: Block | None = None,
        shape: tuple[int, int] | None = None,
        out: Sequence[np.ndarray] | None = None,
        progress: Progress = SILENT,
    ) -> Sequence[np.ndarray]:
        """As `Raster.read`, for several factors. Thinning takes the cell under the middle of each pixel."""
        spans = [
            np.arange(size)[span] for size, span in zip(self.grid.shape, block or np.s_[:, :], strict=True)
        ]
        shape = out[0].shape if out else shape or (len(spans[0]), len(spans[1]))
        found = out or [np.empty(shape, np.float32) for _ in names]
        down, across = (
            _by_tile(span[(2 * np.arange(size) + 1) * len(span) // (2 * size)], self.side) if size else []
            for span, size in zip(spans, shape, strict=True)
        )

        def fill(tile: tuple[_Run, _Run]) -> None:
            rows, columns = tile
            distinct, repeats = (
                (None, slice(None)) if rows.picks is None else np.unique(rows.picks, return_inverse=True)
            )
            for values, target in zip(
                self.tile(names, (rows.cells, columns.cells), distinct), found, strict=True
            ):
                picked = values if columns.picks is None else values.take(columns.picks, axis=1)
                target[rows.pixels, columns.pixels] = picked[repeats]

        # Whoever reads block by block has threads of their own.
        is_thinned = shape != (len(spans[0]), len(spans[1]))
        list(in_threads(fill, [(r, c) for r in down for c in across], progress, None if is_thinned else 1))
        return found

    def at(
        self, names: Sequence[str], rows: np.ndarray, columns: np.ndarray, progress: Progress = SILENT
    ) -> np.ndarray:
        """As (factors, cells), with NaN outside the grid."""
        found = np.full((len(names), len(rows)), np.nan, np.float32)

        def fill(tile: tuple[np.ndarray, Block]) -> None:
            own, block = tile
            distinct, row = np.unique(rows[own] - block[0].start, return_inverse=True)
            column = columns[own] - block[1].start
            found[:, own] = [values[row, column] for values in self.tile(names, block, distinct)]

        list(in_threads(fill, self.grid.blocks_holding(rows, columns, self.side), progress))
        return found

    @property
    def side(self) -> int:
        """Of a tile. Wide windows need larger ones, or their margins would be most of the work."""
        return TILE if 4 * max(self.radii) < TILE else 2 * TILE


class DerivedFactor(NamedTuple):
    factor: str
    terrain: DerivedTerrain

    def tag(self, path: Path) -> str:
        sources = {
            name: source.name if source.parent == path.parent else f"{source.parent.name}/{source.name}"
            for name, source in self.terrain.sources
            if name in sources_of(self.factor)
        }
        return json.dumps(
            {"factor": self.factor, "radii": self.terrain.radii, "sources": sources}, sort_keys=True
        )

    @classmethod
    def parse(cls, tag: str, path: Path, grid: Grid, read_source: SourceReader) -> DerivedFactor:
        """Raises `ValueError` unless the tag is sound, and leads to nothing outside the project."""
        match json.loads(tag):
            case {"factor": str(factor), "radii": [*radii], "sources": {**files}} if (
                factor in FACTORS.keys() - ROUTED
                and [type(radius) for radius in radii] == [int] * len(SCALES)
                and all(a < b for a, b in pairwise((0, *radii, LARGEST_RADIUS + len(SCALES))))
                and files.keys() - {"landmasses"} == {*sources_of(factor)} - {"landmasses"}
            ):
                sources = frozenset(
                    (name, _source(path, str(files[name]))) for name in sources_of(factor) if name in files
                )
                return cls(factor, DerivedTerrain(grid, tuple(radii), sources, read_source))
        raise ValueError(tag)


def _source(path: Path, file: str) -> Path:
    # An unfinished result lies one folder deeper than an item.
    project = (
        path.parent.parent.parent if path.parent.parent.name == ITEMS else path.parent.parent.parent.parent
    )
    source = project / ITEMS / file if "/" in file else path.with_name(file)
    if not _SOURCE.fullmatch(file) or not source.resolve().is_relative_to(project.resolve()):
        raise ValueError(file)
    return source


class _Run(NamedTuple):
    """The rows or columns of a result that fall into one tile."""

    pixels: slice
    cells: slice
    picks: np.ndarray | None
    """Which of the cells, unless each once."""


def _by_tile(cells: np.ndarray, side: int) -> list[_Run]:
    runs = []
    for start, stop in pairwise([0, *np.flatnonzero(np.diff(cells // side)) + 1, len(cells)]):
        own = cells[start:stop]
        picks = None if (np.diff(own) == 1).all() else own - own[0]
        runs.append(_Run(slice(start, stop), slice(int(own[0]), int(own[-1]) + 1), picks))
    return runs
