"""Factors that cover only part of the ground.

Gaps often follow the landslides, or the lack of them, so a model never learns from ground that has one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.io.raster import read_raster
from engine.modelling.study_area import Landslides
from engine.progress import Progress
from engine.project import Item, Project
from engine.text import Phrase
from engine.text.phrases import training as words
from engine.workflow.kinds.terrain import FactorRecord

LEAST_KEPT = 0.5
"""Of the ground and of the landslides. A factor that would leave less is used only if it is asked for."""


@dataclass(frozen=True)
class Coverage:
    name: str
    share: float
    lost: int
    landslides: int
    used: bool

    @property
    def phrase(self) -> Phrase:
        said = (words.GAPS_COST if self.lost else words.GAPS_FREE) if self.used else words.GAPS_TOO_LARGE
        return said(name=self.name, share=min(self.share, 0.999), count=self.lost, total=self.landslides)


def cells_with_values(project: Project, item: Item, progress: Progress) -> np.ndarray:
    cells = np.empty(project.grid.shape, bool)
    for block in progress.each(project.grid.blocks(1024)):
        cells[block] = ~np.isnan(read_raster(project.path(item), block))
    return cells


def keep_to_factors(
    project: Project,
    items: Sequence[Item],
    usable: np.ndarray,
    landslides: Landslides,
    progress: Progress,
    *,
    insist: bool,
) -> tuple[np.ndarray, Landslides, list[Coverage]]:
    """What is left of the ground and the landslides, and what each partial factor costs on its own."""
    shares = {item.name: item.read(FactorRecord).coverage for item in items}
    partial = [item for item in items if shares[item.name] < 1]
    surveyed, kept, found = np.count_nonzero(usable), landslides, []
    left = usable
    for item in progress.each(sorted(partial, key=lambda item: -shares[item.name])):
        cells = cells_with_values(project, item, progress.quiet())
        cells &= usable
        share = np.count_nonzero(cells) / surveyed
        if share == 1:
            continue
        lost = len(landslides) - len(landslides.kept_on(cells, project.grid, progress))
        cells &= left
        remaining = kept.kept_on(cells, project.grid, progress)
        used = (
            insist
            or min(np.count_nonzero(cells) / surveyed, len(remaining) / (len(landslides) or 1)) >= LEAST_KEPT
        )
        found.append(Coverage(item.name, share, lost, len(landslides), bool(used)))
        if used:
            left, kept = cells, remaining
    return left, kept, found
