"""What depends on ground at any distance. It is worked out once for the whole DEM, and kept."""

from collections.abc import Callable

import numpy as np

from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.terrain.flow import drain, drainage_level
from engine.terrain.frame import Rows
from engine.terrain.landmasses import Landmasses
from engine.terrain.streams import distance_to_streams, find_streams
from engine.text import tr


def route(
    read_dem: Callable[[], np.ndarray],
    grid: Grid,
    keep: Callable[[str, Rows], None],
    stream_area: float | None = None,
    progress: Progress = SILENT,
) -> float:
    """Hand the `ROUTED` layers and the other sources of `catalogue` to `keep`, each as soon as it is known.

    They are NaN at the DEM's empty cells.
    Returns the catchment, in m², at which a stream starts. Without a `stream_area`, one is chosen to suit the DEM.
    The DEM is read twice, since routing needs its room.
    """
    drainage = drain(read_dem(), progress.part(0, 0.7, tr("Routing water")), in_strips=True)
    cells, channel_cells, steepest = drainage.cells, drainage.channel_cells, drainage.steepest
    del drainage
    dem, tracing = read_dem(), progress.part(0.7, 1, tr("Tracing streams"))

    def on_ground(values: np.ndarray, unit: float = 1) -> Rows:
        return lambda rows: values[rows] * np.float32(unit) + (dem[rows] - dem[rows])

    keep("catchment_area", on_ground(cells, grid.cell**2))
    del cells
    streams, area = find_streams(dem, grid.cell, channel_cells, stream_area, tracing)
    land = Landmasses.of(dem, tracing)
    keep("streams", on_ground(streams))
    del channel_cells
    keep("drainage_level", on_ground(drainage_level(streams, dem, steepest, tracing.part(0, 0.4))))
    del steepest
    if land.are_several:
        keep("landmasses", lambda rows: land.labels(rows, grid.width))
    keep("stream_distance", on_ground(distance_to_streams(streams, land, grid.cell, tracing.part(0.4, 1))))
    return area
