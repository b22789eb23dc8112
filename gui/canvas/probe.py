"""What the rasters hold at a point, in words."""

import math
from collections.abc import Iterable

import numpy as np

from engine.figures.map_layers import layer_label
from engine.io.raster import Raster
from engine.progress import Progress
from engine.project import Item, Layer, Project, Style
from gui.canvas.furniture import number_text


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
        return "yes"
    if style.kind == "classes":
        return next(
            (str(category.label) for category in style.classes if float(category.value) == value), "no"
        )
    return f"{number_text(value)} {style.unit}".strip().replace(" °", "°")
