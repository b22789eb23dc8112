"""The zones of a susceptibility map or a reach, and which of them count as exposed."""

from dataclasses import dataclass

import numpy as np

from engine.io.raster import Raster
from engine.modelling.zone_rules import first_high_zone, first_highest_zone
from engine.progress import Progress
from engine.project import Item, Project
from engine.reach.exposure import UNMAPPED
from engine.reach.rule import HIGH, LOW
from engine.text import Stored
from engine.text.phrases.maps import NOT_MAPPED, OUT_OF_REACH
from engine.workflow.kinds import MAP, REACH
from engine.workflow.kinds.maps import ZONES_FILE
from engine.workflow.kinds.runout import REACH_FILE


@dataclass(frozen=True)
class GradedCells:
    cells: np.ndarray
    labels: dict[int, Stored]
    """The worst zone first."""
    exposed_from: int
    highly_from: int

    def level(self, zones: np.ndarray) -> np.ndarray:
        """2 where highly exposed, 1 where exposed, 0 where neither, and `UNMAPPED`."""
        return np.where(
            zones == UNMAPPED, UNMAPPED, 1 * (zones >= self.exposed_from) + (zones >= self.highly_from)
        )

    def named_from(self, zone: int) -> tuple[Stored, ...]:
        return tuple(label for value, label in self.labels.items() if value >= zone)


def read_zones(project: Project, item: Item, progress: Progress) -> GradedCells:
    layer = next(
        layer for layer in item.layers if layer.file == (REACH_FILE if REACH.holds(item) else ZONES_FILE)
    )
    labels = {
        int(zone.value): zone.label for zone in sorted(layer.style.classes, key=lambda zone: -int(zone.value))
    }
    cells = np.empty(project.grid.shape, np.int8)
    with Raster(project.path(item, layer.file)) as raster:
        for block in progress.each(project.grid.blocks()):
            # `fmax` passes over NaN.
            cells[block] = np.fmax(raster.read(block), UNMAPPED)
    if REACH.holds(item):
        return GradedCells(cells, labels | {0: OUT_OF_REACH, UNMAPPED: NOT_MAPPED}, LOW, HIGH)
    count = len(MAP.read(item).zones)
    return GradedCells(
        cells, labels | {UNMAPPED: NOT_MAPPED}, first_high_zone(count), first_highest_zone(count)
    )
