"""Terrain factors from their settings, and their files: the same for a project and for a model from elsewhere."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.grid import Grid
from engine.io.raster_writer import RasterWriter
from engine.progress import Progress
from engine.terrain.catalogue import CONTEXT
from engine.terrain.factors import TerrainBlock, terrain_factors
from engine.training.terrain_settings import TerrainSettings

EXACT = ("elevation", "slope", "aspect")


def terrain_blocks(
    dem: np.ndarray, grid: Grid, settings: TerrainSettings, progress: Progress
) -> Iterator[TerrainBlock]:
    stream_area = settings.stream_area and settings.stream_area * 1e6
    return terrain_factors(dem, grid, settings.windows, stream_area, progress)


def factor_writer(path: Path, grid: Grid, name: str) -> RasterWriter:
    if name == "streams":
        return RasterWriter(path, grid, "uint8")
    # Digits that no DEM can vouch for would double the size of a project.
    bits = None if name in EXACT else 7 if name in CONTEXT else 10
    return RasterWriter(path, grid, bits=bits)
