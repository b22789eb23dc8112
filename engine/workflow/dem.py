"""A project's DEM, as the steps that measure single landslides read it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from engine.project import Project

if TYPE_CHECKING:
    from engine.terrain.dem_reader import DemReader


def dem_reader(project: Project) -> DemReader:
    from engine.io.raster import read_dem
    from engine.terrain.dem_reader import DemReader  # loads numba

    return DemReader(project.grid, partial(read_dem, project.path(project["dem"]), project.grid.shape))
