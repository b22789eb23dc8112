"""A project's DEM, as the steps that measure single landslides read it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from engine.project import Project

if TYPE_CHECKING:
    from engine.separation.survey import Ground


def ground_of(project: Project) -> Ground:
    from engine.io.raster import read_raster
    from engine.separation.survey import Ground  # loads numba

    return Ground(project.grid, partial(read_raster, project.path(project["dem"])))
