"""A point and what the rasters hold there, in words."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from engine.figures.map_layers import layer_label
from engine.grid import Grid
from engine.io.raster import Raster
from engine.north import compass_of
from engine.progress import Progress
from engine.project import Item, Layer, Project, Style
from engine.text import quantity, tr

MOST_TURN = 45


def place_text(grid: Grid, x: float, y: float) -> str:
    if _axes_run_east_and_north(grid):
        return tr("E {x:,.0f}, N {y:,.0f}", x=x, y=y)
    return tr("X {x:,.0f}, Y {y:,.0f}", x=x, y=y)


@lru_cache(1)
def _axes_run_east_and_north(grid: Grid) -> bool:
    compass = compass_of(grid)
    return bool(abs(compass.north_angle) < MOST_TURN and not compass.mirrored)


def raster_values(
    project: Project, layers: Iterable[tuple[Item, Layer]], x: float, y: float, progress: Progress
) -> list[tuple[str, str]]:
    """A label and a value for each layer that has one there."""
    found = []
    for item, layer in layers:
        progress.check()
        with Raster(project.path(item, layer.file)) as raster:
            bands = layer.style.bands or (1,)
            values = [float(raster.sample(np.array([x]), np.array([y]), band)[0]) for band in bands]
        if not math.isnan(values[0]) and (layer.style.kind != "hatch" or values[0] > 0):
            found.append(
                (layer_label(item, layer), ", ".join(_in_words(value, layer.style) for value in values))
            )
    return found


def _in_words(value: float, style: Style) -> str:
    if style.kind == "hatch":
        return tr("yes")
    if style.kind == "classes":
        return next(
            (str(category.label) for category in style.classes if float(category.value) == value), tr("no")
        )
    return quantity(value, style.unit)
