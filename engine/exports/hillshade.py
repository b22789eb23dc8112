"""The hillshade as a GeoTIFF on the DEM's cells."""

from pathlib import Path

import numpy as np

from engine.exports.options import ExportOptions
from engine.figures.painting import light_levels
from engine.grid import Block
from engine.io.raster_writer import TILE, RasterWriter
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Project
from engine.terrain.shading import Lighting


def write_hillshade(project: Project, path: Path, options: ExportOptions, progress: Progress) -> None:
    grid, dem = project.grid, project.path(project["dem"])
    lighting = Lighting(options.azimuth, options.exaggeration, options.several_directions)

    def shade(block: Block) -> np.ndarray:
        return light_levels(dem, grid.part(block), lighting)

    blocks = grid.blocks(TILE)
    with RasterWriter(
        path, grid, "uint8", overviews=True, progress=progress, nodata=0, compress="deflate", zlevel=1
    ) as writer:
        for block, levels in zip(blocks, in_threads(shade, blocks, progress), strict=True):
            writer.write(levels, block)
