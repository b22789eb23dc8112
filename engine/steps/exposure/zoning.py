"""The zones of a susceptibility map or a reach, and which of them count as exposed."""

import math
from dataclasses import dataclass

import numpy as np

from engine.io.raster import Raster
from engine.progress import Progress
from engine.project import Item, Project
from engine.reach.exposure import UNMAPPED
from engine.reach.rule import GRADES

NOT_MAPPED = "Not mapped"


@dataclass(frozen=True)
class Zoning:
    cells: np.ndarray
    labels: dict[int, str]
    """The worst zone first."""
    exposed_from: int
    highly_from: int

    def level(self, zones: np.ndarray) -> np.ndarray:
        """2 where highly exposed, 1 where exposed, 0 where neither, and `UNMAPPED`."""
        return np.where(
            zones == UNMAPPED, UNMAPPED, 1 * (zones >= self.exposed_from) + (zones >= self.highly_from)
        )

    def named_from(self, zone: int) -> list[str]:
        return [label for value, label in self.labels.items() if value >= zone]


def read_zoning(project: Project, item: Item, progress: Progress) -> Zoning:
    layer = next(layer for layer in item.layers if layer.file == "zones.tif")
    labels = dict(sorted(((int(zone.value), str(zone.label)) for zone in layer.style.classes), reverse=True))
    cells = np.empty(project.grid.shape, np.int8)
    with Raster(project.path(item, layer.file)) as raster:
        for block in progress.each(project.grid.blocks()):
            # `fmax` passes over NaN.
            cells[block] = np.fmax(raster.read(block), UNMAPPED)
    if item.kind == "reach":
        return Zoning(cells, labels | {0: "Out of reach", UNMAPPED: NOT_MAPPED}, min(GRADES), max(GRADES))
    exposed, highly = (list(labels)[math.ceil(len(labels) * fifths / 5) - 1] for fifths in (2, 1))
    return Zoning(cells, labels | {UNMAPPED: NOT_MAPPED}, exposed, highly)
