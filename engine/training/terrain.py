"""The files of terrain factors: the same for a project and for a model from elsewhere."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import get_args

from engine.io.derived import DerivedFactor, DerivedTerrain
from engine.io.raster import read_source, read_whole
from engine.io.raster_writer import TILE, RasterWriter, write_derived
from engine.parallel import in_background
from engine.progress import Progress
from engine.project import Project
from engine.terrain.catalogue import ROUTED, Source, window_radii
from engine.terrain.frame import Rows
from engine.terrain.routing import route
from engine.training.terrain_settings import TerrainSettings


def write_terrain(
    project: Project, settings: TerrainSettings, paths: Mapping[str, Path], progress: Progress
) -> tuple[float, DerivedTerrain]:
    """Write each layer to its path. Returns the catchment in m² at which a stream starts, and the terrain.

    The catchment area and the height above drainage must be among them, as the other sources lie beside those.
    """
    grid, dem = project.grid, project.path(project["dem"])
    files = {
        **paths,
        "drainage_level": paths["height_above_drainage"].with_name("drainage-level.tif"),
        "landmasses": paths["catchment_area"].with_name("landmasses.tif"),
    }
    written = []

    def write(name: str, rows: Rows) -> None:
        with RasterWriter(files[name], grid, "uint8" if name == "streams" else "float32") as writer:
            for block in progress.quiet().each(grid.blocks(TILE)):
                writer.write(rows(block[0]), block)

    # Much of the routing runs on one thread, so each layer is written while the next is worked out.
    with in_background() as start:

        def keep(name: str, rows: Rows) -> None:
            if name in files:
                start(partial(write, name, rows))
                written.append(name)

        wanted = settings.stream_area and settings.stream_area * 1e6
        stream_area = route(lambda: read_whole(dem, progress.quiet()), grid, keep, wanted, progress)
    sources: set[tuple[Source, Path]] = {
        ("dem", dem),
        *((name, files[name]) for name in get_args(Source) if name in written),
    }
    terrain = DerivedTerrain(
        grid, tuple(window_radii(settings.windows, grid.cell)), frozenset(sources), read_source
    )
    for name in paths.keys() - ROUTED:
        write_derived(paths[name], grid, DerivedFactor(name, terrain).tag(paths[name]))
    return stream_area, terrain
