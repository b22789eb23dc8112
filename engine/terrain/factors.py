"""Every terrain factor of a DEM, a block at a time, so that they need never be in memory together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.grid import Block, Grid
from engine.north import compass_over
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.catalogue import WINDOWS, window_radii
from engine.terrain.context import context_by_landmass
from engine.terrain.flow import drain, height_above
from engine.terrain.frame import framed
from engine.terrain.landmasses import Landmasses
from engine.terrain.streams import distance_to_streams, find_streams
from engine.terrain.surface import derivatives, facing
from engine.text import tr

BLOCK = 512
LEAST_GRADIENT = 0.001
"""Stands in for the gradient of level ground, where the wetness index would be infinite."""


@dataclass(frozen=True)
class TerrainBlock:
    block: Block
    layers: dict[str, np.ndarray]
    """The factors of `catalogue`, and `streams`: 1 on a stream, 0 elsewhere."""
    stream_area: float
    """The catchment, in m², at which a stream starts."""


def terrain_factors(
    dem: np.ndarray,
    grid: Grid,
    windows: Sequence[float] = WINDOWS,
    stream_area: float | None = None,
    progress: Progress = SILENT,
) -> Iterator[TerrainBlock]:
    """`windows` are three widths in metres. Without a `stream_area`, one is chosen to suit the DEM."""
    dem, cell = np.asarray(dem, np.float32), grid.cell
    drainage = drain(dem, progress.part(0, 0.25, tr("Routing water")))
    tracing = progress.part(0.25, 0.32, tr("Tracing streams"))
    streams, area = find_streams(dem, cell, drainage.channel_cells, stream_area, tracing)
    above_drainage = height_above(streams, dem, drainage, tracing.part(0, 0.4))
    catchment = drainage.cells
    del drainage
    land = Landmasses.of(dem, tracing)
    stream_distance = distance_to_streams(streams, land, cell, tracing.part(0.4, 1))
    radii = window_radii(windows, cell)
    margin = max(radii) + 1

    def compute(block: Block) -> TerrainBlock:
        heights = framed(dem, block, margin)
        surface = derivatives(heights, cell)
        layers = {name: values[margin:-margin, margin:-margin] for name, values in vars(surface).items()}
        layers |= facing(*compass_over(grid.part(block)).fall(layers["eastness"], layers["northness"]))
        layers |= context_by_landmass(
            heights[1:-1, 1:-1], surface.slope[1:-1, 1:-1], radii, land.around(block, margin - 1)
        )
        empty = dem[block] - dem[block]
        specific_area = catchment[block] * np.float32(cell) + empty
        # Heights in whole metres turn a gentle slope into steps, whose treads would show as wet stripes.
        slope = np.where(layers["slope"] == 0, layers["mean_slope_medium"], layers["slope"])
        gradient = np.tan(slope * np.float32(np.pi / 180))
        layers |= {
            "elevation": dem[block],
            "catchment_area": specific_area * np.float32(cell),
            "twi": np.log(specific_area / np.maximum(gradient, LEAST_GRADIENT)),
            "spi": specific_area * gradient,
            "stream_distance": stream_distance[block] + empty,
            "height_above_drainage": above_drainage[block],
            "streams": streams[block] + empty,
        }
        return TerrainBlock(block, layers, area)

    side = BLOCK if margin < BLOCK / 4 else 2 * BLOCK
    yield from in_threads(
        compute, grid.blocks(side, side), progress.part(0.32, 1, tr("Measuring the terrain"))
    )
