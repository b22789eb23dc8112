"""Terrain for a model from elsewhere whose settings are not this project's. It is kept with the map."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from engine.io.raster import read_whole
from engine.progress import Progress
from engine.project import Project
from engine.training.terrain_settings import TerrainSettings

if TYPE_CHECKING:
    from engine.training.saved import ModelSpec


def needs_own_terrain(project: Project, description: ModelSpec) -> bool:
    """Remaking the project's terrain would put every result that rests on it out of date."""
    here = [item.recipe.settings for item in project.items if item.recipe and item.recipe.step == "terrain"]
    return bool(description.terrain) and description.terrain not in (here or [TerrainSettings().model_dump()])


def terrain_file(name: str) -> str:
    return f"terrain-{name}.tif"


def write_terrain(project: Project, description: ModelSpec, folder: Path, progress: Progress) -> None:
    from engine.training.terrain import factor_writer, terrain_blocks  # loads numba

    grid, dem = project.grid, read_whole(project.path(project["dem"]), progress.quiet())
    with ExitStack() as files:
        writers = {
            name: files.enter_context(factor_writer(folder / terrain_file(name), grid, name))
            for name in {factor.terrain for factor in description.factors if factor.terrain}
        }
        for found in terrain_blocks(dem, grid, TerrainSettings.parse(description.terrain), progress):
            for name, writer in writers.items():
                writer.write(found.layers[name], found.block)
