"""The study's ten-class maps, which leave level ground and water empty. The factors are coded once for all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.forest import Bins, Forest
from engine.grid import Block, Grid
from engine.io.raster_writer import NODATA, TILE, RasterWriter
from engine.maps.ground import read_falls
from engine.modelling.level_ground import can_fail
from engine.modelling.samples import Factor
from engine.modelling.sampling import cells_of
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project.safe_writes import flush
from engine.training.data import TrainingData
from engine.training.stack import FactorStack

CLASSES = 10
BLOCK_SIDE = 5 * TILE


@dataclass(frozen=True, eq=False)
class CodedSlopes:
    grid: Grid
    folder: Path
    blocks: list[Block]
    landslide_cells: tuple[np.ndarray, np.ndarray]

    @classmethod
    def write(
        cls, data: TrainingData, factors: Sequence[Factor], bins: Bins, folder: Path, progress: Progress
    ) -> CodedSlopes:
        grid, stack = data.ground.grid, FactorStack.named(data.project, factors)
        blocks = grid.blocks(BLOCK_SIDE, BLOCK_SIDE)
        slopes = can_fail(read_falls(data.project, progress.quiet()), data.surveyed.least_slope)

        def code(number: int) -> None:
            mapped = slopes[blocks[number]]
            codes = bins.apply(stack.read(blocks[number], mapped), 1, progress.quiet())
            np.save(folder / f"cells-{number}.npy", mapped)
            np.save(folder / f"codes-{number}.npy", codes)

        list(in_threads(code, range(len(blocks)), progress))
        places = cells_of(data.landslides, grid, data.ground.usable, progress.quiet())
        return cls(grid, folder, blocks, grid.cells(places.x, places.y))

    def draw(self, forest: Forest, path: Path, progress: Progress) -> tuple[tuple[float, ...], ...]:
        """Write a forest's map. Returns each class's share of the slopes, and of the landslides' area."""
        class_of_count = np.minimum(np.arange(len(forest) + 1) * CLASSES // len(forest) + 1, CLASSES)
        area, slid = np.zeros((2, CLASSES + 1))
        with RasterWriter(path, self.grid, "uint8", overviews=True, progress=progress) as writer:
            for number, block in enumerate(progress.each(self.blocks)):
                mapped, codes = (np.load(self.folder / f"{name}-{number}.npy") for name in ("cells", "codes"))
                (counts,) = forest.counts(codes, [len(forest)], 1, progress.quiet())
                classes = np.full(mapped.shape, NODATA["uint8"], np.uint8)
                classes[mapped] = class_of_count.astype(np.uint8)[counts]
                writer.write(classes, block)
                area += np.bincount(
                    class_of_count, np.bincount(counts, minlength=len(forest) + 1), CLASSES + 1
                )
                rows, columns = (
                    at - side.start for at, side in zip(self.landslide_cells, block, strict=True)
                )
                inside = self.grid.part(block).holds(rows, columns)
                slid += np.bincount(classes[rows[inside], columns[inside]], minlength=len(slid))[: len(slid)]
        flush(path)
        return tuple(tuple((cells[1:] / cells.sum()).tolist()) for cells in (area, slid))
