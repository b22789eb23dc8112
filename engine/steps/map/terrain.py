"""Terrain for a model from elsewhere whose settings are not this project's. It is kept with the map."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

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


def write_own_terrain(project: Project, description: ModelSpec, folder: Path, progress: Progress) -> None:
    from engine.training.terrain import write_terrain  # loads numba

    names = {factor.terrain for factor in description.factors if factor.terrain}
    paths = {
        name: folder / terrain_file(name) for name in (*names, "catchment_area", "height_above_drainage")
    }
    write_terrain(project, TerrainSettings.parse(description.terrain), paths, progress)
