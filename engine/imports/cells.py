"""Write an imported raster, and learn on the way what it holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.grid import Block, Grid
from engine.io.raster_writer import RasterWriter, rounded
from engine.parallel import in_background
from engine.progress import Progress
from engine.text import tr

SAMPLE_CELLS = 200_000
Blocks = Iterable[tuple[Block, np.ndarray]]


@dataclass(frozen=True)
class Written:
    cells: int
    low: float
    high: float
    sample: np.ndarray


def write_blocks(
    path: Path,
    grid: Grid,
    blocks: Blocks,
    name: str,
    progress: Progress,
    dtype: str = "float32",
    bits: int | None = None,
) -> Written:
    """`bits` rounds the values, as `rounded` does."""
    cells, low, high, samples = 0, np.inf, -np.inf, []
    with (
        RasterWriter(
            path, grid, dtype, overviews=True, progress=progress, predictor=2 if bits else 1
        ) as writer,
        in_background() as start,
    ):
        for block, exact in blocks:
            values = rounded(exact, bits) if bits else exact
            start(partial(writer.write, values, block))
            present = values[~np.isnan(values)] if np.isnan(values.min()) else values.ravel()
            if present.size:
                cells, low, high = cells + present.size, min(low, present.min()), max(high, present.max())
                samples.append(present[:: grid.size // SAMPLE_CELLS + 1].copy())
    if not cells:
        raise InputError(
            tr("{name} has no values within the study area.", name=name),
            tr("Check that it is the right file and band."),
            field="file",
        )
    return Written(cells, float(low), float(high), np.concatenate(samples))
