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

LEAST_KEPT = 0.5
"""Of the ground and of the landslides. A factor that would leave less is used only if it is asked for."""


@dataclass(frozen=True)
class Coverage:
    name: str
    share: float
    lost: int
    landslides: int
    used: bool

    def __str__(self) -> str:
        share = f"{min(self.share, 0.999):.1%}" if self.share > 0.99 else f"{self.share:.0%}"
        outcome = (
            "Training keeps to the ground it covers, so they are lost."
            if self.lost
            else "Training keeps to the ground it covers."
        )
        if not self.used:
            outcome = (
                "It is left out, since too much would be lost; name it among the factors to use it anyway."
            )
        return (
            f"The factor '{self.name}' covers {share} of the surveyed area, and {self.lost:,} of the "
            f"{self.landslides:,} landslides lie in its gaps. {outcome}"
        )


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
    partial = [item for item in items if item.summary.get("coverage", 1) < 1]
    surveyed, kept, found = np.count_nonzero(usable), landslides, []
    left = usable
    for item in progress.each(sorted(partial, key=lambda item: -item.summary["coverage"])):
        cells = cells_with_values(project, item, progress.quiet())
        cells &= usable
        share = np.count_nonzero(cells) / surveyed
        if share == 1:
            continue
        lost = len(landslides) - len(landslides.kept_on(cells, project.grid, progress))
        cells &= left
        remaining = kept.kept_on(cells, project.grid, progress)
        used = (
            insist or min(np.count_nonzero(cells) / surveyed, len(remaining) / len(landslides)) >= LEAST_KEPT
        )
        found.append(Coverage(item.name, share, lost, len(landslides), bool(used)))
        if used:
            left, kept = cells, remaining
    return left, kept, found
