"""Write an imported raster, and learn on the way what it holds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.grid import Block, Grid
from engine.io.raster_source import SourceCells, value_range
from engine.io.raster_writer import RasterWriter, rounded
from engine.parallel import in_threads, thread_count
from engine.progress import Progress
from engine.text import tr

SAMPLE_CELLS = 200_000


@dataclass(frozen=True)
class StoredCells:
    cells: int
    low: float
    high: float
    sample: np.ndarray


def write_cells(
    path: Path,
    grid: Grid,
    source: SourceCells,
    name: str,
    progress: Progress,
    dtype: str = "float32",
    bits: int | None = None,
) -> StoredCells:
    """`bits` rounds the values, as `rounded` does."""

    def prepared(block: Block) -> tuple[np.ndarray, StoredCells]:
        values = rounded(source.read(block), bits) if bits else source.read(block)
        has_gaps = np.isnan(values.min())
        present = values[~np.isnan(values)] if has_gaps else values.ravel()
        found = StoredCells(
            present.size, *value_range(present), present[:: grid.size // SAMPLE_CELLS + 1].copy()
        )
        return values if has_gaps else values.astype(dtype, copy=False), found

    parts, options = [], {"predictor": 2 if bits else 1, "num_threads": thread_count()}
    with RasterWriter(path, grid, dtype, overviews=True, progress=progress, **options) as writer:
        for block, (values, found) in zip(
            source.blocks, in_threads(prepared, source.blocks, progress), strict=True
        ):
            writer.write(values, block)
            parts.append(found)
    if not (cells := sum(part.cells for part in parts)):
        raise InputError(
            tr("{name} has no values within the study area.", name=name),
            tr("Check that it is the right file and band."),
            field="file",
        )
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    return StoredCells(cells, low, high, np.concatenate([part.sample for part in parts]))
